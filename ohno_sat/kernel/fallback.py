"""The kernel in plain Python, for installs without a C compiler. See ``compiled.pyx``."""

from collections.abc import Iterable, Sequence

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Shape
from ohno_sat.base.states import OPEN
from ohno_sat.kernel.fallback_sweep import Plan
from ohno_sat.kernel.propagation import IS_BLUE, IS_RED, Propagator


class Engine:
    def __init__(
        self,
        shape: Shape,
        switches: tuple[bool, bool, bool],
        clues: Sequence[tuple[int, int, int]],
        deadline: Deadline,
    ) -> None:
        self.connected = switches[2]
        self.deadline = deadline
        self.propagator = Propagator(shape, switches[0], switches[1], clues)
        self._history = [list(self.propagator.start)]
        self._consistent = self.propagator.run(self.cells, deadline=deadline)

    @property
    def cells(self) -> list[int]:
        return self._history[-1]

    def start(self) -> "list[Part] | None":
        return self._split(range(len(self.cells))) if self._consistent else None

    def assume(self, part: "Part", index: int, colour: int) -> "list[Part] | None":
        self._history.append(list(self.cells))
        self.cells[index] = 1 << colour
        return self._split(part.cells) if self.propagator.run(self.cells, [index]) else None

    def candidates(self, part: "Part") -> list[int]:
        """The cells nearest to a number first: a red there ends a whole arm."""
        width = self.propagator.shape[1]

        def distance(index: int) -> int:
            gaps = (abs(index - number) for number in self.propagator.watchers.get(index, ()))
            return min((gap // width or gap for gap in gaps), default=len(self.cells))

        return sorted(part.cells, key=distance)

    def mark(self) -> int:
        return len(self._history)

    def undo(self, mark: int) -> None:
        del self._history[mark:]

    def fixed_since(self, mark: int) -> list[tuple[int, int]]:
        before = self._history[mark - 1] if mark else [OPEN] * len(self.cells)
        return [
            (i, now >> 1) for i, (then, now) in enumerate(zip(before, self.cells)) if then != now
        ]

    def _probe(self, scope: Iterable[int]) -> bool:
        cells, run = self.cells, self.propagator.run
        for index in scope:
            for state in (IS_RED, IS_BLUE):
                if cells[index] == OPEN and index in self.propagator.watchers:
                    trial = list(cells)
                    trial[index] = state
                    if not run(trial, [index], self.deadline):
                        cells[index] = OPEN - state
                        if not run(cells, [index]):
                            return False
        return True

    def _split(self, scope: Sequence[int]) -> "list[Part] | None":
        if not self._probe(scope):
            return None
        cells, propagator = self.cells, self.propagator
        if self.connected:  # one part, with the known blues in it
            return [Part(self, [index for index, state in enumerate(cells) if state != IS_RED])]
        group = {index: [index] for index in scope if cells[index] == OPEN}
        for tied in propagator.ties(cells, group):
            for index in tied[1:]:
                small, large = sorted((group[tied[0]], group[index]), key=len)
                if small is not large:
                    large += small
                    group.update(dict.fromkeys(small, large))
        return [Part(self, sorted(members)) for i, members in group.items() if i == members[0]]


class Part:
    def __init__(self, engine: Engine, cells: list[int]) -> None:
        self._engine = engine
        self._states = list(engine.cells) if engine.connected else engine.cells
        self.cells = cells
        self.size = len(cells)
        self._numbers = engine.propagator.undecided_numbers(self._states, cells)
        self.numbers = 0 if engine.connected else len(self._numbers)  # none: never branch

    def key(self) -> object:
        return self  # no two parts are taken to be equal

    def plan(self, effort: float, parent: Plan | None = None) -> Plan:
        engine = self._engine
        plans = (
            Plan(
                engine.propagator,
                self._states,
                order,
                self._numbers,
                engine.connected,
                engine.deadline,
            )
            for order in (
                self.cells,
                sorted(self.cells, key=lambda i: i % engine.propagator.shape[1]),
            )
        )
        return min(plans, key=lambda plan: plan.expected_steps)
