"""What a count can prove. No result converts to ``int``: read its kind first."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import ClassVar, Literal

__all__ = ["AtLeast", "Count", "Estimate", "Exact", "Interrupted", "Verdict", "digits"]


class Verdict(StrEnum):
    NONE = "none"
    UNIQUE = "unique"
    MULTIPLE = "multiple"
    UNKNOWN = "unknown"


def digits(number: int) -> str:
    """Decimal text of any length; ``str`` refuses integers past 4300 digits.

    >>> len(digits(10**5000))
    5001
    """
    return str(Decimal(number))


@dataclass(frozen=True, slots=True, repr=False)
class Exact:
    """The number of solutions.

    >>> Exact(1).verdict.name
    'UNIQUE'
    """

    kind: ClassVar[str] = "exact"
    value: int
    method: str = field(default="", compare=False)

    @property
    def verdict(self) -> Verdict:
        return (Verdict.NONE, Verdict.UNIQUE, Verdict.MULTIPLE)[min(self.value, 2)]

    def __repr__(self) -> str:
        return f"Exact(value={digits(self.value)}, method={self.method!r})"

    def __str__(self) -> str:
        return f"{digits(self.value)} solution{'s' * (self.value != 1)}"


@dataclass(frozen=True, slots=True)
class AtLeast:
    """Solutions proved to exist before the search stopped; there may be more.

    >>> AtLeast(found=1, stopped_by="timeout").verdict.name
    'UNKNOWN'
    """

    kind: ClassVar[str] = "at_least"
    found: int
    stopped_by: Literal["limit", "timeout", "interrupt", "memory"]
    method: str = field(default="", compare=False)

    @property
    def verdict(self) -> Verdict:
        return Verdict.MULTIPLE if self.found > 1 else Verdict.UNKNOWN

    def __str__(self) -> str:
        return f"at least {Exact(self.found)} (stopped by {self.stopped_by})"


@dataclass(frozen=True, slots=True)
class Estimate:
    """A statistical estimate: off by at most ``epsilon * about``, with confidence ``1 - delta``.

    >>> Estimate(about=1000, epsilon=0.1, delta=0.05).verdict.name
    'UNKNOWN'
    """

    kind: ClassVar[str] = "estimate"
    about: int
    epsilon: float
    delta: float
    method: str = field(default="", compare=False)

    @property
    def verdict(self) -> Verdict:
        return Verdict.UNKNOWN

    def __str__(self) -> str:
        return (
            f"an estimated {Decimal(self.about):.4g} solutions "
            f"(within {self.epsilon:.1%}, at {1 - self.delta:.0%} confidence)"
        )


Count = Exact | AtLeast | Estimate


def stated_number(result: Count) -> int:
    """The number in a result, for tables that show its ``kind`` beside it."""
    if isinstance(result, Exact):
        return result.value
    return result.found if isinstance(result, AtLeast) else result.about


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a count. ``result`` holds what was proved until then."""

    def __init__(self, result: AtLeast) -> None:
        super().__init__(result)
        self.result = result
