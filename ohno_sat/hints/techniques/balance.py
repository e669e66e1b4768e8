"""How a player solves a binary puzzle."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Board, Clue, Line
from ohno_sat.base.states import OPEN, line_states
from ohno_sat.hints.reasoning import Deduction, Reasoner, Technique
from ohno_sat.hints.techniques.balanced_lines import forced_in_line

_MOST_OPEN = 8  # in a line whose endings a player would compare with finished lines


class BinaryReasoner(Reasoner):
    def __init__(
        self, board: Board, clues: Sequence[Clue], deadline: Deadline, distinct: bool
    ) -> None:
        super().__init__(board, clues, deadline)
        self._distinct = distinct

    def _open_lines(self) -> Iterator[tuple[Line, range, tuple[int, ...]]]:
        for line in self.board.lines:
            if OPEN in (states := line_states(self.board, self.states, line)):
                yield line, self.board.indices(line), states

    def two_alike(self, offsets: tuple[int, ...]) -> Iterator[Deduction]:
        """Two equal cells in a stretch of three, whose open cell is at one of ``offsets``."""
        for _, indices, states in self._open_lines():
            for state in (1, 2):
                for offset in offsets:
                    pattern = bytes(OPEN if k == offset else state for k in range(3))
                    start = -1
                    while (start := bytes(states).find(pattern, start + 1)) >= 0:
                        alike = [indices[start + k] for k in range(3) if k != offset]
                        reason = (
                            f"{self.names(alike)} are {self.value_name(state)} "
                            "and three alike may not stand in a row"
                        )
                        yield self.because(
                            reason, [(indices[start + offset], OPEN - state)], (), alike
                        )

    def balance(self) -> Iterator[Deduction]:
        for line, indices, states in self._open_lines():
            for state in (1, 2):
                if 2 * states.count(state) == len(states):
                    rest = [(i, OPEN - state) for i, s in zip(indices, states) if s == OPEN]
                    full = [i for i, s in zip(indices, states) if s == state]
                    yield self.because(
                        f"{line} has all its {self.value_name(state)}s", rest, (), full
                    )

    def line_completion(self) -> Iterator[Deduction]:
        for line, indices, states in self._open_lines():
            if changes := forced_in_line(states):
                reason = f"All balanced ways to finish {line} without three alike agree here"
                yield self.because(reason, [(indices[k], s) for k, s in changes], (), indices)

    def distinct_lines(self) -> Iterator[Deduction]:
        if not self._distinct:
            return
        board = self.board
        finished = {
            (line.axis, line_states(board, self.states, line)): line for line in board.lines
        }
        for line, indices, states in self._open_lines():
            gaps = [k for k, state in enumerate(states) if state == OPEN]
            ones = len(states) // 2 - states.count(2)
            if len(gaps) > _MOST_OPEN or ones < 0:
                continue
            endings = [
                tuple((2 if k in chosen else 1) if s == OPEN else s for k, s in enumerate(states))
                for chosen in combinations(gaps, ones)
            ]
            twins = [finished[line.axis, e] for e in endings if (line.axis, e) in finished]
            if not twins:
                continue
            left = [
                e for e in endings if (line.axis, e) not in finished and forced_in_line(e) == ()
            ]
            if agreed := [(indices[k], left[0][k]) for k in gaps if len({e[k] for e in left}) == 1]:
                cells = [index for other in (line, *twins) for index in board.indices(other)]
                yield self.because(
                    f"{line} must differ from {self.names(twins)}", agreed, (), cells
                )

    def contradiction(self) -> Iterator[Deduction]:
        yield from self.probe_lines(lambda line, states: forced_in_line(states), rounds=3)

    techniques = (
        Technique("pair", 1, partial(two_alike, offsets=(0, 2))),
        Technique("gap", 1, partial(two_alike, offsets=(1,))),
        Technique("balance", 1, balance),
        Technique("line completion", 2, line_completion),
        Technique("distinct lines", 3, distinct_lines),
        Technique("contradiction", 4, contradiction),
    )
