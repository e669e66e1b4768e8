"""What can be measured on a trial. Each measure returns table rows."""

import math
from collections.abc import Iterator
from typing import Any

from ohno_sat.counting.select import count
from ohno_sat.deadline import OutOfTime
from ohno_sat.results import AtLeast, Exact, digits
from ohno_sat.trials import Trial
from ohno_sat.uniqueness import Rivals

Row = dict[str, Any]


def threshold(trial: Trial) -> Row:
    """Bisect for the fewest leading clues that make the grid unique.

    ``ambiguous_through`` and ``unique_from`` are what was proved. They are adjacent unless
    time ran out; ``unique_from`` is None if even every clue leaves a rival.
    """
    offered, setting = len(trial.clues), trial.setting
    ambiguous, unique, timed_out = -1, offered + 1, False
    try:
        with Rivals(
            setting.rules, trial.grid, trial.clues, deadline=trial.deadline, **setting.sat_options
        ) as rivals:
            while unique - ambiguous > 1:
                middle = (ambiguous + unique + 1) // 2
                if rivals.find(range(middle)) is None:
                    unique = middle
                else:
                    ambiguous = middle
    except OutOfTime:
        timed_out = True
    return {
        "offered": offered,
        "ambiguous_through": ambiguous,
        "unique_from": unique if unique <= offered else None,
        "timed_out": timed_out,
    }


def counts(trial: Trial, points: int = 21) -> Iterator[Row]:
    """Count along the clue order. The dense end comes first, so that a timeout costs least."""
    for clues in trial.steps(points):
        result = count(
            trial.puzzle(clues), timeout=trial.deadline.remaining, **trial.setting.sat_options
        )
        assert isinstance(result, Exact | AtLeast)
        found = result.value if isinstance(result, Exact) else max(1, result.found)
        yield {
            "clues": clues,
            "ratio": clues / trial.setting.sites,
            "kind": result.kind,
            "count": digits(found),
            "log10_count": math.log10(found),
            "timed_out": isinstance(result, AtLeast),
        }
