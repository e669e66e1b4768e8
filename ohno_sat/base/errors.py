"""What can go wrong, and the messages that say so."""

import difflib
import importlib
from collections.abc import Collection
from types import ModuleType


class InputError(ValueError):
    """Malformed input. The message names the place and the cause."""


class Declined(RuntimeError):
    """A method cannot take this puzzle, or would exceed its memory budget."""


class MissingExtra(ImportError):
    """An optional dependency is absent. The message gives the install line."""


class Assumption(UserWarning):
    """Input could be read in two ways. The message says which was taken."""


def one_of(name: object, known: Collection[str], kind: str) -> str:
    """Return ``name`` if it is known; otherwise refuse it and suggest the nearest.

    >>> one_of("kuromas", ["ohno", "kuromasu"], "preset")
    Traceback (most recent call last):
    ohno_sat.base.errors.InputError: unknown preset 'kuromas'; did you mean 'kuromasu'?
    """
    if isinstance(name, str) and name in known:
        return name
    close = difflib.get_close_matches(str(name), list(known), n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"expected {', '.join(known) or 'none'}"
    raise InputError(f"unknown {kind} {excerpt(name)}; {advice}")


def at_least(value: object, lowest: int, name: str) -> int:
    """Return ``value`` if it is a whole number no smaller than ``lowest``."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < lowest:
        raise InputError(f"{name} must be a whole number, {lowest} or more, not {excerpt(value)}")
    return value.__index__()


def share(value: object, name: str) -> float:
    """Return ``value`` if it is a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f"{name} must lie between 0 and 1, not {excerpt(value)}")
    return float(value)


def excerpt(value: object) -> str:
    """Quote a user's value, cut to fit a one-line message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise MissingExtra(
            f'{module} is not installed; run: pip install "ohno-sat[{extra}]"'
        ) from None
