"""The five difficulty bands. docs/difficulty.md says how they are calibrated."""

import json
import math
from bisect import bisect_right
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ohno_sat.base.grid import Board
from ohno_sat.model.family import Family

BANDS = ("beginner", "easy", "medium", "hard", "expert")
_TOP_TIERS = (1, 1, 2, 3, 4)
_ADVANCED_STEPS = (0, 0, 1, 2, 4)
_SUDOKU_BOUNDS = (66, 108, 210, 440)  # on 81 cells


class Band(NamedTuple):
    """The scores from ``low`` up to but excluding ``high``, and what a generator also demands."""

    low: float
    high: float
    top_tier: int
    advanced_steps: int


@cache
def _calibration() -> dict[str, list[float]]:
    return dict(json.loads(files("ohno_sat.hints").joinpath("bands.json").read_text()))


def _bounds(rules: Family, board: Board) -> list[int]:
    """Sudoku's bounds, moved to the score of this family's hardest simple puzzles."""
    beginner, easy, medium, hard = _SUDOKU_BOUNDS
    per_cell, per_side = _calibration().get(rules.calibration_key, (easy / 81, 0))
    simple, scale = per_cell * board.size + per_side * board.size**0.5, max(1, board.size / 100)
    # Where clues are on lines, every cell is open, and costs at least one in the first round.
    floor = min(simple, board.size + 6) if rules.clue_sites(board) != board.size else 0
    above = (simple + (bound - easy) * scale for bound in (easy, medium, hard))
    return [round(bound) for bound in (floor + (simple - floor) * beginner / easy, *above)]


def band_named(name: str, rules: Family, board: Board) -> Band:
    rank, bounds = BANDS.index(name), [0, *_bounds(rules, board), math.inf]
    return Band(bounds[rank], bounds[rank + 1], _TOP_TIERS[rank], _ADVANCED_STEPS[rank])


def band_of(score: float, rules: Family, board: Board) -> str:
    return BANDS[bisect_right(_bounds(rules, board), score)]
