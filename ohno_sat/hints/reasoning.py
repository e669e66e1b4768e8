"""How a player reasons: ranked techniques that each explain their deductions."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Board, Cell, Clue, Line, site_names
from ohno_sat.base.states import OPEN, Change, settle_lines, start_states


class Deduction(NamedTuple):
    """Cells are indices here. An elimination is an index and the bits that it loses."""

    placements: Sequence[Change]
    text: str
    clues: Sequence[int | Line] = ()
    cells: Sequence[int] = ()
    eliminations: Sequence[Change] = ()


class Technique(NamedTuple):
    """Tier 1 is a simple step; tiers 2 to 4 are what a stuck player tries."""

    name: str
    tier: int
    find: Callable[[Any], Iterable[Deduction]]
    hidden: bool = False  # takes a scan of a whole unit, which the ledger charges for
    salience: float = 1  # how readily players spot a simple step, for the effort


class Reasoner:
    """A puzzle being solved by hand. A family's subclass supplies the techniques."""

    techniques: ClassVar[Sequence[Technique]] = ()  # easiest first

    def __init__(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> None:
        self.board, self.deadline = board, deadline
        self.states = start_states(board, clues)
        self.open = {i: None for i, state in enumerate(self.states) if state & (state - 1)}

    def place(self, index: int, state: int) -> None:
        self.states[index] = state
        self.open.pop(index, None)

    def apply(self, deduction: Deduction) -> None:
        for index, lost in deduction.eliminations:
            self.states[index] &= ~lost
        for index, state in deduction.placements:
            self.place(index, state)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.states, twin.open = list(self.states), dict(self.open)
        return twin

    def site(self, where: int | Line) -> Cell | Line:
        return where if isinstance(where, Line) else self.board.cells[where]

    def names(self, places: Iterable[int | Line]) -> str:
        return site_names(map(self.site, places))

    def value_name(self, state: int) -> str:
        return self.board.name(self.board.values[state.bit_length() - 1])

    def outcome(self, placements: Sequence[Change]) -> str:
        """Such as "r1c2 and r1c3 are blue, and r1c4 is red"."""
        groups: dict[int, list[int]] = {}
        for index, state in placements:
            groups.setdefault(state, []).append(index)
        return ", and ".join(
            f"{self.names(cells)} {'is' if len(cells) == 1 else 'are'} {self.value_name(state)}"
            for state, cells in groups.items()
        )

    def because(
        self,
        reason: str,
        placements: Sequence[Change],
        clues: Sequence[int | Line] = (),
        cells: Sequence[int] = (),
    ) -> Deduction:
        text = f"{reason}, so {self.outcome(placements)}."
        if not text[1].isdigit():  # a cell's name keeps its small r
            text = text[0].upper() + text[1:]
        return Deduction(placements, text, clues, cells)

    def probe_lines(
        self, solve: Callable[[Line, tuple[int, ...]], Sequence[Change] | None], rounds: int
    ) -> Iterable[Deduction]:
        """Refute a value by solving crossing lines for a few rounds."""
        board = self.board
        for index in self.open:
            row, column = board.cells[index]
            own = (board.lines[row], board.lines[board.shape[0] + column])
            for state in (1, 2):
                trial = list(self.states)
                trial[index] = state
                broken = settle_lines(board, trial, solve, self.deadline, own, rounds)
                if broken is not None:
                    forced = [i for i in self.open if trial[i] != OPEN and i != index]
                    reason = (
                        f"If {self.names([index])} were {self.value_name(state)}, "
                        f"the cells that follow would leave no way to finish {broken}"
                    )
                    lines = list(dict.fromkeys((*own, broken)))
                    yield self.because(reason, [(index, OPEN - state)], lines, forced)
