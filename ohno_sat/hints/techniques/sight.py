"""How a player solves 0h n0 and Kuromasu."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Self

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Board, Clue
from ohno_sat.base.states import OPEN, Change
from ohno_sat.constraints.cut_cells import cuts_and_strays
from ohno_sat.hints.reasoning import Deduction, Reasoner, Technique
from ohno_sat.hints.techniques.sight_propagation import IS_BLUE, IS_RED, Propagator

_DIRECTIONS = ("left", "right", "up", "down")
_SHORT = 4  # rounds of consequences that a player follows in the head


class OhNoReasoner(Reasoner):
    def __init__(
        self,
        board: Board,
        clues: Sequence[Clue],
        deadline: Deadline,
        rules: Propagator,
        counts_self: bool,
        connected: bool,
    ) -> None:
        super().__init__(board, clues, deadline)
        self.rules, self._counts_self, self._connected = rules, counts_self, connected
        self._stale = dict.fromkeys(rules.needs)
        self._hints: dict[int, list[tuple[str, Deduction]]] = {}
        self._unsettled = dict.fromkeys(range(board.size))  # where a local rule might apply

    def copy(self) -> Self:
        twin = super().copy()
        twin._stale, twin._hints = dict(self._stale), dict(self._hints)
        twin._unsettled = dict(self._unsettled)
        return twin

    def place(self, index: int, state: int) -> None:
        super().place(index, state)
        self._stale.update(dict.fromkeys(self.rules.watchers.get(index, ())))
        self._unsettled.update(dict.fromkeys((index, *self.rules.neighbours[index])))

    def _number(self, number: int) -> str:
        return f"the {self.rules.needs[number] + self._counts_self} at {self.names([number])}"

    def game_hint(self, name: str) -> Iterator[Deduction]:
        for number in self._stale:
            self._hints.pop(number, None)
            if found := list(self._game_hints(number)):
                self._hints[number] = found
        self._stale.clear()
        return (step for hints in self._hints.values() for kind, step in hints if kind == name)

    def _game_hints(self, number: int) -> Iterator[tuple[str, Deduction]]:
        """The game's four hints about a number, counting all that it already sees."""
        states, need = self.states, self.rules.needs[number]
        seen: list[int] = []
        open_arms = []  # direction, cells from the first open one, and blues just behind it
        for direction, ray in zip(_DIRECTIONS, self.rules.rays[number]):
            arm = [states[index] for index in ray[: need + 1]] + [IS_RED]
            sure = 0
            while arm[sure] == IS_BLUE:
                sure += 1
            seen += ray[:sure]
            if arm[sure] == OPEN:
                behind = 0
                while arm[sure + 1 + behind] == IS_BLUE:
                    behind += 1
                open_arms.append((direction, ray[sure : arm.index(IS_RED)], behind))
        missing, room = need - len(seen), sum(len(rest) for _, rest, _ in open_arms)
        if not open_arms or not 0 <= missing <= room:
            return

        def hint(name: str, reason: str, placements: list[Change]) -> tuple[str, Deduction]:
            return name, self.because(
                f"{self._number(number)} {reason}", placements, [number], seen
            )

        if not missing:
            ends = [(rest[0], IS_RED) for _, rest, _ in open_arms]
            yield hint("number complete", "already sees all it needs", ends)
            return
        for direction, rest, behind in open_arms:
            shortfall = missing - (room - len(rest))
            if 1 + behind > missing:
                reason = f"would see too many through {self.names(rest[:1])}"
                yield hint("would exceed", reason, [(rest[0], IS_RED)])
            elif shortfall > 0:
                blues = [(index, IS_BLUE) for index in rest[:shortfall] if states[index] == OPEN]
                if len(open_arms) == 1:
                    reason = f"needs {missing} more and can only look {direction}"
                    yield hint("one direction left", reason, blues)
                else:
                    reason = f"needs {missing} more, and at least {shortfall} must be {direction}"
                    yield hint(
                        "direction required",
                        reason + " of it" * (direction in ("left", "right")),
                        blues,
                    )

    def local_rule(self, state: int) -> Iterator[Deduction]:
        """What the rules about neighbours force around the cells that are in ``state``."""
        for index in [index for index in self._unsettled if self.states[index] == state]:
            if not (placements := self.rules.by_neighbours(self.states, index)):
                del self._unsettled[index]
                continue
            name = self.names([index])
            reason = {
                OPEN: f"A blue at {name} would see no other blue",
                IS_BLUE: f"The blue at {name} needs a blue neighbour and has one choice left",
                IS_RED: f"No red may touch the red at {name}",
            }[state]
            cells = self.rules.neighbours[index] if state == OPEN else [index]
            yield self.because(reason, placements, (), cells)

    def cut_cell(self) -> Iterator[Deduction]:
        if not self._connected:
            return
        cuts, strays = cuts_and_strays(self.states, self.rules.neighbours)
        for index, blue in cuts.items():
            here, there = self.names([index]), self.names([blue])
            reason = f"A red at {here} would cut {there} off from other blues"
            yield self.because(reason, [(index, IS_BLUE)], (), [blue])
        if reds := [(index, IS_RED) for index in strays if self.states[index] == OPEN]:
            yield self.because("Reds wall this area off from the blues", reds, (), strays)

    def _undecided(self) -> list[int]:
        return sorted({n for index in self.open for n in self.rules.watchers.get(index, ())})

    def whole_clue(self) -> Iterator[Deduction]:
        for number in self._undecided():
            if placements := self.rules.by_number(self.states, number):
                reason = f"All the ways to give {self._number(number)} its count agree here"
                yield self.because(reason, placements, [number], [number])

    def two_clues(self) -> Iterator[Deduction]:
        watchers = self.rules.watchers
        for index, state in self._assumptions():
            for first in watchers.get(index, ()):
                trial = list(self.states)
                trial[index] = state
                changes = self.rules.by_number(trial, first) or []
                for changed, colour in changes:
                    trial[changed] = colour
                others = {other for changed, _ in changes for other in watchers[changed]}
                for second in sorted(others - {first}):
                    if not self._both_can_be_met(list(trial), second, first):
                        reason = (
                            f"If {self.names([index])} were {self.value_name(state)}, "
                            f"{self._number(first)} and {self._number(second)} "
                            "could not both be met"
                        )
                        cells = [changed for changed, _ in changes]
                        yield self.because(reason, [(index, OPEN - state)], [first, second], cells)

    def _both_can_be_met(self, trial: list[int], number: int, other: int) -> bool:
        while changes := self.rules.by_number(trial, number):
            for index, state in changes:
                trial[index] = state
            number, other = other, number
        return changes is not None

    def _assumptions(self) -> Iterator[Change]:
        for index in self.open:
            self.deadline.check()
            yield from ((index, IS_RED), (index, IS_BLUE))

    def contradiction(self) -> Iterator[Deduction]:
        for index, state in self._assumptions():
            if found := self._refute(index, state):
                fault, numbers, cells = found
                via = f"following {self.names(sorted(numbers))}, " if numbers else ""
                reason = (
                    f"If {self.names([index])} were {self.value_name(state)}, then, {via}{fault}"
                )
                yield self.because(reason, [(index, OPEN - state)], sorted(numbers), cells)

    def _refute(self, start: int, state: int) -> tuple[str, set[int], list[int]] | None:
        """Follow an assumption a short way: what breaks, by which numbers and which cells."""
        rules, trial = self.rules, list(self.states)
        trial[start] = state
        causes: dict[int, set[int]] = {start: set()}  # the numbers behind each forced cell
        changed = [start]
        for _ in range(_SHORT):
            numbers = sorted({n for index in changed for n in rules.watchers.get(index, ())})
            around = sorted({i for index in changed for i in (index, *rules.neighbours[index])})
            changed = []
            for is_number, at in [(False, i) for i in around] + [(True, n) for n in numbers]:
                changes = (
                    rules.by_number(trial, at) if is_number else rules.by_neighbours(trial, at)
                )
                if changes == []:
                    continue
                if is_number:
                    inputs = [i for i in causes if at in rules.watchers.get(i, ())]
                else:
                    inputs = [i for i in (at, *rules.neighbours[at]) if i in causes]
                cause = set([at] * is_number).union(*(causes[i] for i in inputs))
                if changes is None:
                    if is_number:
                        return f"{self._number(at)} could not be met", cause, list(causes)
                    fault = "touch another red" if trial[at] == IS_RED else "be a lone blue"
                    return f"{self.names([at])} would {fault}", cause, list(causes)
                for index, colour in changes:
                    trial[index], causes[index] = colour, cause
                    changed.append(index)
        if self._connected and any(trial[index] == IS_RED for index in causes):
            for stray in cuts_and_strays(trial, rules.neighbours)[1]:
                if trial[stray] == IS_BLUE:
                    return "the blues would fall apart", set().union(*causes.values()), list(causes)
        return None

    techniques = (
        Technique("number complete", 1, partial(game_hint, name="number complete")),
        Technique("beside a red", 1, partial(local_rule, state=IS_RED)),
        Technique("one direction left", 1, partial(game_hint, name="one direction left")),
        Technique("would exceed", 1, partial(game_hint, name="would exceed")),
        Technique("direction required", 1, partial(game_hint, name="direction required")),
        Technique("enclosed", 1, partial(local_rule, state=OPEN)),
        Technique("last neighbour", 1, partial(local_rule, state=IS_BLUE)),
        Technique("cut cell", 1, cut_cell),
        Technique("whole clue", 2, whole_clue),
        Technique("two clues", 3, two_clues),
        Technique("contradiction", 4, contradiction),
    )
