"""The Sudoku family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isqrt
from random import Random
from typing import ClassVar

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.errors import InputError
from ohno_sat.base.grid import Board, Cell, Clue, Grid, Shape, Violation, shape_text, site_names
from ohno_sat.base.states import known_cells, start_states
from ohno_sat.cnf.formula import Formula
from ohno_sat.families.samplers.shuffle import shuffled_grid
from ohno_sat.families.techniques.candidates import SudokuReasoner
from ohno_sat.families.techniques.units import fill_singles, units_of
from ohno_sat.model.family import Family, Sampler
from ohno_sat.model.reasoning import Reasoner


@dataclass(frozen=True)
class Sudoku(Family):
    """Each row, column and box holds every digit once."""

    tall_boxes: bool = False

    presets: ClassVar[Mapping[str, Mapping[str, bool]]] = {"sudoku": {}}
    blanks: ClassVar[frozenset[str]] = Family.blanks | {"0", "*", "x", "X"}

    def box(self, shape: Shape) -> Shape:
        """As square as the side allows."""
        side = shape[0]
        short = max(d for d in range(1, isqrt(side) + 1) if side % d == 0)
        if shape[1] != side or short == 1 or side > 25:
            raise InputError(
                "a Sudoku is a square of 4 to 25 cells a side that divides into boxes, "
                f"not {shape_text(shape)}"
            )
        return (side // short, short) if self.tall_boxes else (short, side // short)

    def board(self, shape: Shape) -> Board:
        digits = tuple(range(1, shape[0] + 1))
        return Board(shape, digits, tuple(map(str, digits)), box=self.box(shape))

    def violations(self, grid: Grid) -> Iterator[Violation]:
        height, width = self.box((len(grid), len(grid[0])))
        places: dict[tuple[str, int, int], list[Cell]] = {}
        for r, row in enumerate(grid):
            for c, digit in enumerate(row):
                box = r // height * height + c // width
                for kind, number in (("row", r), ("column", c), ("box", box)):
                    places.setdefault((kind, number, digit), []).append((r, c))
        for (kind, number, digit), cells in places.items():
            if len(cells) > 1:
                message = f"{kind} {number + 1} has {digit} at {site_names(cells)}"
                yield Violation(kind, tuple(cells), message)

    def encode_rules(self, f: Formula) -> None:
        for unit in units_of(self.box(f.board.shape)).cells:
            for digit in f.board.values:
                f.exactly([f.holds(f.board.cells[index], digit) for index in unit], 1)

    def settle(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> dict[Cell, int]:
        if type(self) is not Sudoku:
            return {}
        states = start_states(board, clues)
        given = [index for index, state in enumerate(states) if state.bit_count() == 1]
        fill_singles(units_of(self.box(board.shape)), states, given)
        return known_cells(board, states)

    def reasoner(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> Reasoner:
        return SudokuReasoner(board, clues, deadline)

    def fewest_clues(self, board: Board) -> int:
        """Two absent digits could be swapped. The 17 is McGuire, Tugemann and Civario's (2014)."""
        side = board.shape[0]
        return {4: 4, 9: 17}.get(side, side - 1) if type(self) is Sudoku else 0

    @property
    def samplers(self) -> Mapping[str, Sampler]:
        return {"shuffle": self._shuffle}

    def _shuffle(self, shape: Shape, rng: Random, density: float | None) -> Grid:
        return shuffled_grid(self.box(shape), rng)
