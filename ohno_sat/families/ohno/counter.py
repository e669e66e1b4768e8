"""Drive the kernel: sweep each part, or branch on a cell where that promises less work."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from ohno_sat import kernel
from ohno_sat.deadline import Deadline
from ohno_sat.grid import Grid, rows_of
from ohno_sat.kernel.budget import OverMemory, OverSteps
from ohno_sat.spaces import Product, Space, Union

Triple = tuple[int, int, int]

# Work is measured in the kernel's state steps, so that choices do not depend on the clock.
_QUICK = 3e6
_QUICK_PER_CELL = 3000
_ALWAYS_SWEEP = 3e4
_BRANCH_COST_PER_CELL = 100
_BYTES_PER_STATE = 130
_MAX_DEPTH = 120
import os

_GAIN = float(os.environ.get("GAIN", 0.8))
_ALWAYS_SWEEP = float(os.environ.get("AS", 3e4))
_EFF = float(os.environ.get("EFF", 0.01))
_EFF2 = float(os.environ.get("EFF2", 0.05))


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
                    self._counts[part] = plan.count(math.inf, self._memory)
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

    def _plan(self, part: Any, share: float, plan: Any = None) -> Any:
        """A plan on which about ``share`` of the sweep's own cost has been spent."""
        plan = plan or part.plan(_ALWAYS_SWEEP / 4)
        effort = _ALWAYS_SWEEP / 4
        while (wanted := min(plan.expected_steps * share, self._steps_left, 1e8)) > 2 * effort:
            effort = min(wanted, 16 * effort)
            self._spend(effort / 2)
            plan = min(plan, part.plan(effort), key=lambda plan: plan.expected_steps)
        return plan

    def _solve(self, part: Any, cap: int | None = None, depth: int = 0, plan: Any = None) -> Any:
        plan = plan or part.plan(_ALWAYS_SWEEP / 4)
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
        can_branch = depth < _MAX_DEPTH and part.numbers > 0
        if cap is not None and can_branch and cap < plan.expected_steps:
            return self._branch(part, self._engine.choose(part), cap, depth, {})
        if can_branch:
            plan = self._plan(part, _EFF, plan)
            cell, plans = self._engine.choose(part), {}
            mark = self._engine.mark()
            for colour in (0, 1):
                try:
                    for piece in self._engine.assume(part, cell, colour) or ():
                        if piece.size > 12 and (key := piece.key()) not in self._cache:
                            plans[key] = self._plan(piece, _EFF)
                finally:
                    self._engine.undo(mark)
            if sum(p.expected_steps for p in plans.values()) < _GAIN * plan.expected_steps:
                return self._branch(part, cell, cap, depth, plans)
        plan = self._plan(part, _EFF2, plan)
        try:
            return self._sweep(plan)
        except OverMemory:
            if not can_branch or self._recording:
                raise
        return self._branch(part, cell, cap, depth, plans)

    def _sweep(self, plan: Any) -> Any:
        if self._recording:
            found = plan.diagram(self._steps_left, self._memory)
            self._memory -= found.size_in_bytes
        else:
            found = _Tally(plan.count(self._steps_left, self._memory))
        self._spend(plan.steps)
        return found

    def _branch(
        self, part: Any, cell: int, cap: int | None, depth: int, plans: dict[object, Any]
    ) -> Any:
        engine, cases = self._engine, []
        mark = engine.mark()
        for colour in (1, 0):
            self._spend(_BRANCH_COST_PER_CELL * part.size)
            try:
                pieces = engine.assume(part, cell, colour)
                if pieces is None:
                    continue
                spaces, total = [], 1
                for piece in sorted(pieces, key=lambda piece: piece.size):
                    plan = plans.get(piece.key()) if plans else None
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
