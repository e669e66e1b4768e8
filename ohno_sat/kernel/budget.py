"""How a sweep says that it gave up."""

from ohno_sat.base.errors import Declined


class OverSteps(Exception):
    """The work allowed is used up."""


class OverMemory(Declined):
    def __str__(self) -> str:
        return "the frontier would exceed its memory budget; raise --memory, or try --method approx"
