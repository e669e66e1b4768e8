"""Sets of solutions held in compact form, and the interface of a family's own counter."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Protocol

Colouring = list[tuple[int, int]]  # cell indices, each with its value's position


class Space(Protocol):
    """All solutions over some cells of a two-valued board."""

    @property
    def total(self) -> int: ...

    def blue_counts(self) -> dict[int, int]:
        """For each cell's index, the solutions in which it holds the second value."""

    def solution(self, rank: int) -> Colouring:
        """The solution at a position from 0 to ``total - 1``."""


class Product:
    """Fixed cells, and parts that combine freely."""

    def __init__(self, fixed: Colouring, parts: Sequence[Space]) -> None:
        self._fixed, self._parts = fixed, parts
        self.total = math.prod(part.total for part in parts)

    def blue_counts(self) -> dict[int, int]:
        counts = {index: colour and self.total for index, colour in self._fixed}
        for part in self._parts:
            others = self.total and self.total // part.total
            counts.update((index, n * others) for index, n in part.blue_counts().items())
        return counts

    def solution(self, rank: int) -> Colouring:
        colouring = list(self._fixed)
        for part in self._parts:
            rank, own = divmod(rank, part.total)
            colouring += part.solution(own)
        return colouring


class Union:
    """Cases that exclude each other, over the same cells."""

    def __init__(self, cases: Sequence[Space]) -> None:
        self._cases = cases
        self.total = sum(case.total for case in cases)

    def blue_counts(self) -> dict[int, int]:
        counts: dict[int, int] = {}
        for case in self._cases:
            for index, number in case.blue_counts().items():
                counts[index] = counts.get(index, 0) + number
        return counts

    def solution(self, rank: int) -> Colouring:
        for case in self._cases:
            if rank < case.total:
                return case.solution(rank)
            rank -= case.total
        raise IndexError(rank)


class Counter(Protocol):
    """A family's fast counter for one puzzle. Methods may raise ``Declined`` or ``OutOfTime``."""

    method: str  # what did the work of the last count
    proved: int  # the product of the parts counted so far: a lower bound, if there is a solution

    def count(
        self,
        cap: int | None = None,
        *,
        quickly: bool = False,
        fallback: Callable[[list[int]], int] | None = None,
    ) -> int | None:
        """The number of solutions, or any number from ``cap`` up if there are that many.

        None means that it was not done ``quickly``. ``fallback`` counts the colourings of
        an independent part that this counter cannot take.
        """

    def space(self) -> Space:
        """All solutions."""

    def regions(self) -> list[tuple[list[int], int]]:
        """The cells and the count of each independent part."""

    def estimate(self, effort: int, rng: Random) -> int:
        """An unbiased estimate of the count, which more effort makes less noisy."""
