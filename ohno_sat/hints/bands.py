"""The five difficulty bands. docs/difficulty.md says how they are calibrated."""

import json
import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from importlib.resources import files

from ohno_sat.base.grid import Board
from ohno_sat.hints.scoring import Ledger
from ohno_sat.model.family import Family

BANDS = ("beginner", "easy", "medium", "hard", "expert")
_TOP_TIERS = (1, 1, 2, 3, 4)
_ADVANCED_STEPS = (0, 0, 1, 2, 4)
_SUDOKU_BOUNDS = (66, 108, 210, 440)  # on 81 cells


@dataclass(frozen=True)
class Band(ABC):
    """What a generator demands of a solve that uses techniques up to ``top_tier``."""

    rank: int

    @property
    def top_tier(self) -> int:
        return _TOP_TIERS[self.rank]

    @abstractmethod
    def excess(self, ledger: Ledger) -> float:
        """How much too hard a finished solve was; zero if it was not."""

    @abstractmethod
    def shortfall(self, ledger: Ledger) -> float:
        """How much too easy it was."""


@dataclass(frozen=True)
class _ByScore(Band):
    low: float
    high: float  # the first score of the next band

    def excess(self, ledger: Ledger) -> float:
        return max(0, ledger.score - self.high + 1) / max(ledger.score, 1)

    def shortfall(self, ledger: Ledger) -> float:
        steps = max(0, _ADVANCED_STEPS[self.rank] - ledger.advanced_steps)
        return max(0, self.low - ledger.score) / max(self.low, 1) + steps


@dataclass(frozen=True)
class _ByTier(Band):
    board: Board

    def excess(self, ledger: Ledger) -> float:
        return max(0, _tier_rank(ledger, self.board) - self.rank)

    def shortfall(self, ledger: Ledger) -> float:
        return max(0, self.rank - _tier_rank(ledger, self.board))


def _tier_rank(ledger: Ledger, board: Board) -> int:
    """The hardest step decides. With simple steps alone, the number of rounds does."""
    if ledger.top_tier > 1:
        return min(ledger.top_tier, len(BANDS) - 1)
    return 0 if ledger.rounds <= max(2, math.isqrt(board.size) // 2) else 1


@cache
def _calibration() -> dict[str, list[float]]:
    return dict(json.loads(files("ohno_sat.hints").joinpath("bands.json").read_text()))


@lru_cache(maxsize=64)
def is_calibrated(rules: Family, board: Board) -> bool:
    """Whether scores were measured under these very rules. A variant of them is another game."""
    if not rules.is_declared or board.wrap or rules.calibration_key not in _calibration():
        return False
    root = rules.root_family
    with_presets = [kind for kind in type(root).__mro__ if vars(kind).get("presets")]
    if not with_presets:
        return False
    measured = with_presets[-1](**{f.name: getattr(root, f.name) for f in fields(with_presets[-1])})
    return (
        tuple(rules.constraints()) == tuple(measured.constraints())
        and rules.number_meaning == measured.number_meaning
    )


def _bounds(rules: Family, board: Board) -> list[int]:
    """Sudoku's bounds, moved to the score of this family's hardest simple puzzles."""
    beginner, easy, medium, hard = _SUDOKU_BOUNDS
    per_cell, per_side = _calibration()[rules.calibration_key]
    simple, scale = per_cell * board.size + per_side * board.size**0.5, max(1, board.size / 100)
    # Where clues are on lines, every cell is open, and costs at least one in the first round.
    floor = min(simple, board.size + 6) if rules.clue_sites(board) != board.size else 0
    above = (simple + (bound - easy) * scale for bound in (easy, medium, hard))
    return [round(bound) for bound in (floor + (simple - floor) * beginner / easy, *above)]


def band_named(name: str, rules: Family, board: Board) -> Band:
    rank = BANDS.index(name)
    if not is_calibrated(rules, board):
        return _ByTier(rank, board)
    bounds = [0, *_bounds(rules, board), math.inf]
    return _ByScore(rank, bounds[rank], bounds[rank + 1])


def band_of(ledger: Ledger, rules: Family, board: Board) -> str:
    if not is_calibrated(rules, board):
        return BANDS[_tier_rank(ledger, board)]
    return BANDS[bisect_right(_bounds(rules, board), ledger.score)]
