"""Families and rules that the package has never heard of."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product

from ohno_sat import family
from ohno_sat.base.grid import Board, Clue, Violation
from ohno_sat.constraints.forbid import Forbid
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


def squares(height, width):
    for r, c in product(range(height - 1), range(width - 1)):
        yield (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)


@dataclass(frozen=True)
class NoPools(type(family("ohno"))):
    """No 2x2 square is all blue."""

    def violations(self, grid):
        yield from super().violations(grid)
        for square in squares(len(grid), len(grid[0])):
            if all(grid[r][c] != 0 for r, c in square):
                yield Violation("no_pools", square, "a 2x2 square is all blue")

    def encode_rules(self, f):
        super().encode_rules(f)
        for square in squares(*f.board.shape):
            f.add([f.holds(cell, 0) for cell in square])


@dataclass(frozen=True)
class PoolSwitch(type(family("ohno"))):
    """A switch that is stated once, as a constraint."""

    no_pools: bool = True

    def constraints(self):
        yield from super().constraints()
        if self.no_pools:
            yield Forbid(((1, 1), (1, 1)), name="no_pools")


class OwnNumbers:
    """Numbers stated by methods: each is on a 1, and counts the ``lines`` that are all 1."""

    def number(self, grid, cell):
        lines = self.lines((len(grid), len(grid[0])), cell)
        return sum(all(grid[r][c] for r, c in line) for line in lines)

    def clues_of(self, grid):
        cells = product(range(len(grid)), range(len(grid[0])))
        return tuple(
            Clue((r, c), 1, (self.number(grid, (r, c)),)) if grid[r][c] else Clue((r, c), 0)
            for r, c in cells
        )

    def clue_violations(self, grid, clues):
        for cell, _, numbers in clues:
            if numbers and self.number(grid, cell) != numbers[0]:
                yield Violation("number", (cell,), "a number is wrong")

    def encode_clue(self, f, clue):
        lines = self.lines(f.board.shape, clue.site)
        literals = [reduce(f.both, [f.holds(cell, 1) for cell in line]) for line in lines]
        f.exactly(literals, clue.numbers[0])


@dataclass(frozen=True)
class Bishop(OwnNumbers, type(family("ohno"))):
    """A number sees along its diagonals."""

    def lines(self, shape, cell):
        for down, right in product((-1, 1), repeat=2):
            ray = [(cell[0] + k * down, cell[1] + k * right) for k in range(1, max(shape))]
            ray = [(r, c) for r, c in ray if 0 <= r < shape[0] and 0 <= c < shape[1]]
            yield from (ray[: k + 1] for k in range(len(ray)))


@dataclass(frozen=True)
class Crowds(OwnNumbers, Family):
    """A number is an O, and counts the Os beside it."""

    def board(self, shape):
        return Board(shape, values=(0, 1), symbols=("#", "O"))

    def lines(self, shape, cell):
        return [[other] for other in self.board(shape).neighbours(cell)]

    def violations(self, grid):
        return iter(())

    def encode_rules(self, f):
        pass

    def validate_clue(self, clue):
        if clue.numbers and clue.value != 1:
            raise ValueError("a number is an O")
