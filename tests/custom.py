"""A family and a rule that the package has never heard of."""

from dataclasses import dataclass
from itertools import pairwise

from ohno_sat import family
from ohno_sat.base.grid import Board, Violation
from ohno_sat.model.family import Family


@dataclass(frozen=True)
class ThreeColours(Family):
    """No two neighbours share a letter."""

    def board(self, shape):
        return Board(shape, values=(5, 6, 7), symbols=("A", "B", "C"))

    def violations(self, grid):
        for line in (*grid, *zip(*grid)):
            if any(a == b for a, b in pairwise(line)):
                yield Violation("differ", (), "two neighbours are alike")

    def encode_rules(self, f):
        for cell in f.board.cells:
            for other in f.board.neighbours(cell):
                for value in f.board.values:
                    f.add([-f.holds(cell, value), -f.holds(other, value)])


@dataclass(frozen=True)
class RedCorner(type(family("ohno"))):
    """0h n0 in which the first cell is red."""

    def violations(self, grid):
        yield from super().violations(grid)
        if grid[0][0]:
            yield Violation("red_corner", ((0, 0),), "the corner is blue")

    def encode_rules(self, f):
        super().encode_rules(f)
        f.add([f.holds((0, 0), 0)])
