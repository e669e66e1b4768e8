"""The measures of the atlas: bits of ambiguity, and how well the clues watch each cell."""

from collections import Counter
from collections.abc import Iterator
from math import log2

import ohno_sat as oh
from ohno_sat.results import AtLeast, Estimate, stated_number
from ohno_sat.studies.trials import Trial

LOOSE_EPSILON = 3  # a factor of four is 0.005 bits per cell at 20x20


def bits(trial: Trial, ratios: list[float], seconds: float) -> Iterator[dict]:
    """Bits of ambiguity per cell, between ``low`` and ``high``. Each count gets ``seconds``."""
    cells = trial.setting.sites
    options = {"epsilon": LOOSE_EPSILON, "timeout": seconds, "seed": trial.index, "progress": False}
    for clues in trial.clue_numbers(ratios):
        found = oh.count(trial.puzzle(clues), method="approx", **options)
        about = low = high = stated_number(found)
        stopped = False
        if isinstance(found, Estimate):
            low, high, stopped = found.low, found.high, found.epsilon > LOOSE_EPSILON
        if isinstance(found, AtLeast):
            high, stopped = 2**cells, True
        counts = {"bits": about, "low": low, "high": high}
        per_cell = {name: round(log2(max(1, n)) / cells, 4) for name, n in counts.items()}
        yield {"clues": clues, "kind": found.kind, "timed_out": stopped, **per_cell}


def flips(trial: Trial, cells: int) -> dict:
    """Flip some random cells, one at a time, and count the clues that each flip would change.

    ``watched_by`` lists ``clues:flips`` for the flips that leave a legal grid.
    """
    rules, (height, width) = trial.setting.rules, trial.setting.shape
    clues, watchers = set(trial.clues), Counter()
    for index in trial.rng.sample(range(height * width), cells):
        rows = [list(row) for row in trial.grid]
        rows[index // width][index % width] ^= 1
        if rules.obeys(flipped := tuple(map(tuple, rows))):
            watchers[len(clues.difference(rules.clues_of(flipped)))] += 1
    return {
        "tried": cells,
        "watched_by": " ".join(f"{number}:{times}" for number, times in sorted(watchers.items())),
        "reds": sum(row.count(0) for row in trial.grid) / (height * width),
    }
