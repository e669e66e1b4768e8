"""Drive the kernel: sweep each part, or branch on a cell where that promises less work."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from ohno_sat import kernel
from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Grid, rows_of
from ohno_sat.kernel.budget import OverMemory, OverSteps
from ohno_sat.kernel.solution_sets import Product, Space, Union

Triple = tuple[int, int, int]

# Work is measured in the kernel's state steps, so that no choice depends on the clock.
_QUICK = 3e6
_QUICK_PER_CELL = 3000
_ALWAYS_SWEEP = 3e4
_BRANCH_COST_PER_CELL = 100
_WORTH_BRANCHING = 0.95  # the two sides together, as a share of the whole
_MOST_CANDIDATES = 12
_MOST_PLANNING = 2e6
_MAX_DEPTH = 120
# Shares of a part's expected cost that go into its first order, a branch, and its final order.
_FIRST_ORDER, _CHOOSING, _FINAL_ORDER = 0.007, 0.03, 0.05
_HOPELESS = 0.5  # expected states for each byte of memory: about sixty times what fits


class _Tally(NamedTuple):
    """A space of which only the size is kept."""

    total: int


class Frontier:
    """The ``Counter`` of the 0h n0 family."""

    def __init__(self, engine: Any, cells: int, deadline: Deadline, memory: int) -> None:
        self._engine, self._cells, self._deadline, self._memory = engine, cells, deadline, memory
        self._parts = engine.start()
        if self._parts:
            self._parts.sort(key=lambda part: part.size)
        self._counts: dict[Any, int] = {}  # of the top-level parts
        self._plans: dict[Any, Any] = {}
        self._cache: dict[object, Any] = {}
        self._recording = False
        self._steps_left = math.inf
        self.method = "frontier" if self._parts else "propagation"
        self.proved = 0

    def count(
        self,
        cap: int | None = None,
        *,
        quickly: bool = False,
        fallback: Callable[[list[int]], int] | None = None,
    ) -> int | None:
        if self._parts is None:
            return 0
        self._steps_left = _QUICK + _QUICK_PER_CELL * self._cells if quickly else math.inf
        self.proved = 1
        for part in self._parts:
            if part not in self._counts:
                try:
                    self._counts[part] = self._solve(part, cap and -(-cap // self.proved)).total
                except (OverSteps, OverMemory):
                    if quickly:
                        return None
                    if fallback is None:
                        raise
                    self._counts[part] = fallback(part.cells)
                    self.method = "frontier+ganak"
            self.proved *= self._counts[part]
            if not self.proved:
                break
        return self.proved

    def regions(self) -> list[tuple[list[int], int]]:
        return [(part.cells, self._counts[part]) for part in self._parts] if self.count() else []

    def space(self) -> Space:
        if self._parts is None:
            return Union([])
        self._recording, self._cache, self._steps_left = True, {}, math.inf
        return Product(self._engine.fixed_since(0), [self._solve(part) for part in self._parts])

    def estimate(self, effort: int, rng: Random) -> int:
        if self._parts is None:
            return 0
        product = Fraction(1)
        for part in self._parts:
            if part not in self._counts and part not in self._plans:
                self._plans[part] = plan = part.plan(_QUICK)
                if plan.expected_steps < _QUICK:
                    with suppress(OverSteps, OverMemory):
                        self._counts[part] = plan.count(10 * _QUICK, self._memory)
            if part in self._counts:
                product *= self._counts[part]
            else:
                scaled, exponent = self._plans[part].estimate(
                    effort, rng.getrandbits(64), self._memory
                )
                product *= Fraction(scaled) * Fraction(2) ** exponent
        return round(product)

    def _spend(self, steps: float) -> None:
        self._deadline.check()
        self._steps_left -= steps
        if self._steps_left < 0:
            raise OverSteps

    def _improved(self, part: Any, plan: Any, share: float) -> Any:
        """A plan on which about ``share`` of the sweep's own cost has been spent."""
        effort = min(plan.expected_steps * share, self._steps_left / 4, _MOST_PLANNING)
        self._spend(effort)
        return part.plan(effort, plan)

    def _solve(self, part: Any, cap: int | None = None, depth: int = 0, parent: Any = None) -> Any:
        plan = part.plan(_ALWAYS_SWEEP / 4, parent)
        if plan.expected_steps <= _ALWAYS_SWEEP:
            return self._sweep(plan)
        key = part.key()
        if key not in self._cache:
            found = self._solve_large(part, cap, depth, plan)
            if cap is not None and found.total >= cap:
                return found  # perhaps only a lower bound
            self._cache[key] = found
        return self._cache[key]

    def _solve_large(self, part: Any, cap: int | None, depth: int, plan: Any) -> Any:
        if depth == _MAX_DEPTH or not part.numbers:
            return self._sweep(self._improved(part, plan, _FINAL_ORDER))
        candidates = self._engine.candidates(part)
        if cap is not None and cap < plan.expected_steps:
            return self._branch(part, candidates[0], cap, depth, plan)
        plan = self._improved(part, plan, _FIRST_ORDER)
        tries = min(
            _MOST_CANDIDATES,
            1 + int(plan.expected_steps * _CHOOSING / (_BRANCH_COST_PER_CELL * part.size)),
        )
        cost, cell = min((self._cost_after(part, cell, plan), cell) for cell in candidates[:tries])
        if cost > _WORTH_BRANCHING * plan.expected_steps:
            plan = self._improved(part, plan, _FINAL_ORDER)
            try:
                return self._sweep(plan)
            except OverMemory:
                if self._recording:
                    raise
        return self._branch(part, cell, cap, depth, plan)

    def _cost_after(self, part: Any, cell: int, plan: Any) -> float:
        """The expected steps of both sides of a branch."""
        self._spend(_BRANCH_COST_PER_CELL * part.size)
        mark, cost = self._engine.mark(), 0.0
        for colour in (0, 1):
            try:
                for piece in self._engine.assume(part, cell, colour) or ():
                    if piece.size > 8 and piece.key() not in self._cache:
                        cost += piece.plan(0, plan).expected_steps
            finally:
                self._engine.undo(mark)
        return cost

    def _sweep(self, plan: Any) -> Any:
        if plan.expected_peak > _HOPELESS * self._memory:
            raise OverMemory
        if self._recording:
            found = plan.diagram(self._steps_left, self._memory)
            self._memory = max(0, self._memory - found.size_in_bytes)
        else:
            found = _Tally(plan.count(self._steps_left, self._memory))
        self._spend(plan.steps)
        return found

    def _branch(self, part: Any, cell: int, cap: int | None, depth: int, plan: Any) -> Any:
        engine = self._engine
        cases: list[Any] = []
        mark = engine.mark()
        for colour in (1, 0):
            self._spend(_BRANCH_COST_PER_CELL * part.size)
            try:
                pieces = engine.assume(part, cell, colour)
                if pieces is None:
                    continue
                spaces, total = [], 1
                for piece in sorted(pieces, key=lambda piece: piece.size):
                    spaces.append(self._solve(piece, cap and -(-cap // total), depth + 1, plan))
                    if not (total := total * spaces[-1].total):
                        break
                else:
                    cases.append(
                        Product(engine.fixed_since(mark), spaces)
                        if self._recording
                        else _Tally(total)
                    )
            finally:
                engine.undo(mark)
            if cap is not None and (cap := cap - total) <= 0:
                break
        return Union(cases) if self._recording else _Tally(sum(case.total for case in cases))


class KernelRivals:
    """The ``RivalSearch`` of the 0h n0 family."""

    def __init__(
        self, grid: Grid, switches: tuple[bool, bool, bool], clues: list[Triple], deadline: Deadline
    ) -> None:
        self._shape = (len(grid), len(grid[0]))
        self._colours = b"".join(map(bytes, grid))
        self._switches, self._clues, self._deadline = switches, clues, deadline

    def __call__(self, kept: Sequence[int]) -> Grid | bool:
        self._deadline.check()
        clues = [self._clues[position] for position in kept]
        engine = kernel.Engine(self._shape, self._switches, clues, self._deadline)
        try:
            rival = engine.rival(self._colours, 2000 + 4 * len(self._colours))
        except OverSteps:
            return True
        return rival is not None and rows_of(rival, self._shape[1])
