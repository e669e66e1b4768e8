"""Which sets of a grid's clues leave it the only solution?"""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from ohno_sat.base.deadline import NEVER, Deadline
from ohno_sat.base.grid import Clue, Grid
from ohno_sat.cnf.cardinality import DEFAULT_ENCODING
from ohno_sat.cnf.solvers import DEFAULT_SOLVER
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.solving.incremental import Incremental


class Rivals:
    """Finds solutions other than ``grid`` under subsets of ``clues``, all true of that grid.

    The family's own search answers first, unless an encoding or a solver is named.
    One SAT solver answers the rest.
    """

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
        self._rules, self._grid, self._clues, self._deadline = rules, grid, clues, deadline
        self._encoding, self._solver = encoding or DEFAULT_ENCODING, solver or DEFAULT_SOLVER
        self._search = None if encoding or solver else rules.rival_search(grid, clues, deadline)

    @cached_property
    def _engine(self) -> Incremental:
        empty = Puzzle(self._rules, (len(self._grid), len(self._grid[0])))
        engine = Incremental(
            empty, encoding=self._encoding, solver=self._solver, deadline=self._deadline
        )
        engine.exclude(self._grid)
        return engine

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_engine" in vars(self):
            self._engine.close()

    def find(self, kept: Sequence[int], patience: int | None = None) -> Grid | None:
        """Another solution with the clues at these positions, or None if there is none."""
        if self._search is not None and (found := self._search(kept)) is not True:
            return found or None
        return self._engine.solve(self._engine.selectors(self._clues[i] for i in kept), patience)
