"""The changes that the editor can make. Each gives a new puzzle."""

from contextlib import suppress

from ohno_sat.base.errors import InputError
from ohno_sat.base.grid import Clue, Grid, Shape
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle


def pictured(puzzle: Puzzle, picture: Grid) -> Puzzle:
    """With the line clues of a picture, and those givens that still agree with it."""
    agreeing = [Clue((r, c), v) for (r, c), v in puzzle.givens.items() if picture[r][c] == v]
    return puzzle.with_clues([*puzzle.rules.clues_of(picture), *agreeing])


def cropped(picture: Grid, shape: Shape) -> Grid:
    """Cut or padded with empty cells at the bottom and the right."""
    rows = [*picture, *[()] * shape[0]][: shape[0]]
    return tuple((*row, *[0] * shape[1])[: shape[1]] for row in rows)


def resized(puzzle: Puzzle, height: int | None, width: int | None) -> Puzzle:
    """One side changed, with the clues that still fit. A family may want a square, or a leap."""
    old = puzzle.shape
    side, before = (height, old[0]) if height is not None else (width or 0, old[1])
    shapes = [(side, old[1]) if height is not None else (old[0], side), (side, side)]
    if abs(step := side - before) == 1:
        shapes += [(side + k * step,) * 2 for k in (1, 2)]
    empty = _first_fitting(puzzle.rules, shapes)
    cells, values = set(empty.board.cells), (None, *empty.board.values)
    return empty.with_clues(c for c in puzzle.clues if c.site in cells and c.value in values)


def under(puzzle: Puzzle, rules: Family) -> Puzzle:
    """The same clues, if they can be read under these rules; otherwise an empty board."""
    with suppress(InputError):
        if rules.board(puzzle.shape).symbols == puzzle.board.symbols:
            return puzzle.with_rules(rules)
    return _first_fitting(rules, [puzzle.shape, (6, 6), (9, 9)])


def _first_fitting(rules: Family, shapes: list[Shape]) -> Puzzle:
    for shape in shapes:
        with suppress(InputError):
            return Puzzle(rules, shape)
    return Puzzle(rules, shapes[0])  # raises, and says why
