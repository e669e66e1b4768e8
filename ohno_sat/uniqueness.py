"""Which sets of a grid's clues leave it the only solution?"""

from collections.abc import Iterable, Sequence
from typing import Self

from ohno_sat.cnf.cardinality import DEFAULT_ENCODING
from ohno_sat.deadline import NEVER, Deadline
from ohno_sat.grid import Clue, Grid
from ohno_sat.incremental import Incremental
from ohno_sat.puzzle import Puzzle
from ohno_sat.rules import Family
from ohno_sat.sat import DEFAULT_SOLVER


class Rivals:
    """Finds solutions other than ``grid`` under subsets of ``clues``, on one solver."""

    def __init__(
        self,
        rules: Family,
        grid: Grid,
        clues: Sequence[Clue],
        *,
        encoding: str | None = None,
        solver: str | None = None,
        deadline: Deadline = NEVER,
    ) -> None:
        self._clues = clues
        self._engine = Incremental(
            Puzzle(rules, (len(grid), len(grid[0]))),
            encoding=encoding or DEFAULT_ENCODING,
            solver=solver or DEFAULT_SOLVER,
            deadline=deadline,
        )
        self._engine.exclude(grid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.close()

    def find(self, kept: Iterable[int]) -> Grid | None:
        """Another solution with the clues at these positions, or None if there is none."""
        return self._engine.solve(self._engine.selectors(self._clues[i] for i in kept))
