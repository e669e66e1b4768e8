"""The binary family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import ClassVar

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.errors import InputError
from ohno_sat.base.grid import (
    Board,
    Cell,
    Clue,
    Grid,
    Line,
    Shape,
    Violation,
    shape_text,
    site_names,
)
from ohno_sat.base.states import known_cells, settle_lines, start_states
from ohno_sat.cnf.formula import FALSE, TRUE, Formula
from ohno_sat.families.samplers.walk import walk
from ohno_sat.families.techniques.balance import BinaryReasoner
from ohno_sat.families.techniques.balanced_lines import forced_in_line
from ohno_sat.model.family import Family, Sampler
from ohno_sat.model.reasoning import Reasoner


@dataclass(frozen=True)
class Binary(Family):
    """Each row and column holds as many 0s as 1s, and never three alike side by side."""

    distinct_lines: bool = True

    presets: ClassVar[Mapping[str, Mapping[str, bool]]] = {"binary": {}}

    def board(self, shape: Shape) -> Board:
        if shape[0] % 2 or shape[1] % 2:
            raise InputError(f"a binary puzzle needs even sides, not {shape_text(shape)}")
        return Board(shape, (0, 1), ("0", "1"))

    @property
    def instructions(self) -> str:
        distinct = " No two rows are alike, and no two columns."
        return super().instructions + distinct * self.distinct_lines

    def violations(self, grid: Grid) -> Iterator[Violation]:
        board = self.board((len(grid), len(grid[0])))
        first_like: dict[tuple[str, tuple[int, ...]], Line] = {}
        for line, values in zip(board.lines, (*grid, *zip(*grid))):
            cells = board.cells_of(line)
            if 2 * sum(values) != len(values):
                tally = f"{values.count(0)} zeros and {values.count(1)} ones"
                yield Violation("balance", cells, f"{line} has {tally}")
            for i in range(len(values) - 2):
                if values[i] == values[i + 1] == values[i + 2]:
                    three = cells[i : i + 3]
                    yield Violation("no_three", three, f"{site_names(three)} are all {values[i]}")
            twin = first_like.setdefault((line.axis, values), line)
            if self.distinct_lines and twin != line:
                both = board.cells_of(twin) + cells
                yield Violation("distinct_lines", both, f"{twin} and {line} are alike")

    def encode_rules(self, f: Formula) -> None:
        rows = [
            [f.holds(cell, 1) for cell in f.board.cells_of(line)]
            for line in f.board.lines[: f.board.shape[0]]
        ]
        for lines in (rows, list(zip(*rows))):
            for ones in lines:
                f.exactly(ones, len(ones) // 2)
                for three in zip(ones, ones[1:], ones[2:]):
                    f.add(three)
                    f.add([-one for one in three])
            if self.distinct_lines:
                for first, second in combinations(lines, 2):
                    _encode_differ(f, first, second)

    def settle(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> dict[Cell, int]:
        if type(self) is not Binary:
            return {}
        states = start_states(board, clues)
        settle_lines(board, states, lambda line, own: forced_in_line(own), deadline)
        return known_cells(board, states)

    def reasoner(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> Reasoner:
        return BinaryReasoner(board, clues, deadline, self.distinct_lines)

    @property
    def samplers(self) -> Mapping[str, Sampler]:
        return {"walk": partial(walk, self.distinct_lines)}


def _encode_differ(f: Formula, first: Sequence[int], second: Sequence[int]) -> None:
    """Both lines are balanced, so they differ exactly if the first has a 1 over a 0."""
    f.deadline.check()
    if not any(a == -b and a in (TRUE, FALSE) for a, b in zip(first, second)):
        f.add([f.both(a, -b) for a, b in zip(first, second)])
