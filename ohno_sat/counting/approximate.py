"""Turn an unbiased estimator into an estimate with an error bound."""

import math
from collections.abc import Callable
from statistics import NormalDist, stdev

from ohno_sat.base.deadline import OutOfTime
from ohno_sat.results import Estimate

_PILOT, _FEWEST = 10, 40
_STEADY = 0.3  # a relative deviation at which the mean of the runs is close to normal
_MARGIN = 0.7  # stopping once the interval looks narrow favours runs that look narrow by luck


def _deviation(runs: list[int]) -> float:
    total = sum(runs)
    return stdev(run * len(runs) / total for run in runs) if total else math.inf


def _half_width(runs: list[int], delta: float) -> float:
    """Student's t interval for the mean, relative to the mean."""
    z = NormalDist().inv_cdf(1 - delta / 2)
    t = z + (z**3 + z) / (4 * (len(runs) - 1)) + z**5 / (16 * (len(runs) - 1) ** 2)
    return t * _deviation(runs) / math.sqrt(len(runs))


def estimate(
    run: Callable[[int], int], effort: int, most_effort: int, epsilon: float, delta: float
) -> Estimate:
    """Raise the effort until pilot runs are steady; then average fresh runs.

    If time runs out, the runs so far give a wider bound, provided that they are enough.
    """
    runs: list[int] = []
    while effort < most_effort and _deviation([run(effort) for _ in range(_PILOT)]) > _STEADY:
        effort *= 3
    try:
        while len(runs) < _FEWEST or _half_width(runs, delta) > _MARGIN * epsilon:
            for _ in range(max(_PILOT, len(runs) // 4)):
                runs.append(run(effort))
    except OutOfTime:
        if len(runs) < _PILOT or not any(runs):
            raise
        epsilon = max(epsilon, _half_width(runs, delta) / _MARGIN)
    return Estimate(sum(runs) // len(runs), epsilon, delta, "approx")
