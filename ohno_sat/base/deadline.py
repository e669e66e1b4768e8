"""A time limit that long loops poll."""

import math
import time

from ohno_sat.base.errors import InputError


class OutOfTime(TimeoutError):
    """The time limit passed before there was an answer."""


class Deadline:
    """Expires ``seconds`` from now; never, if that is None."""

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not seconds >= 0:
            raise InputError(f"timeout must be zero or more seconds, not {seconds}")
        self._end = math.inf if seconds is None else time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise OutOfTime("no answer within the time limit")


NEVER = Deadline()
