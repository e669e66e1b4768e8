"""The vocabulary: cells, lines, clues and boards.

Cells are ``(row, column)`` from zero and shapes are ``(height, width)``.
Text for people counts from one, as ``r1c1``.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple, TypeVar

from ohno_sat.base.errors import InputError, excerpt
from ohno_sat.base.limits import check_shape

Cell = tuple[int, int]
Shape = tuple[int, int]
Grid = tuple[tuple[int, ...], ...]
PartialGrid = Sequence[Sequence[int | None]]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Line:
    """A whole row or column, as the site of a clue."""

    axis: Literal["row", "column"]
    index: int

    def __str__(self) -> str:
        return f"{self.axis} {self.index + 1}"


class Clue(NamedTuple):
    """One removable piece of information: a cell's value, numbers as printed, or both.

    >>> Clue((0, 2), 1, (3,)).numbers  # a blue that sees three
    (3,)
    """

    site: Cell | Line
    value: int | None = None
    numbers: tuple[int, ...] = ()


class Violation(NamedTuple):
    """A broken rule, the cells that break it, and a sentence that says how."""

    rule: str
    cells: tuple[Cell, ...]
    message: str


@dataclass(frozen=True)
class Board:
    """A rectangle, the values its cells take, and how they are written and drawn.

    >>> Board((2, 3), values=(0, 1), symbols=("#", "O")).neighbours((0, 0))
    [(0, 1), (1, 0)]
    """

    shape: Shape
    values: tuple[int, ...]
    symbols: tuple[str, ...]
    names: tuple[str, ...] = ()
    box: Shape | None = None
    look: Literal["discs", "shading", "symbols"] = "symbols"
    wrap: bool = False  # opposite edges are joined

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell in reading order."""
        return tuple(product(range(self.shape[0]), range(self.shape[1])))

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The rows, then the columns."""
        height, width = self.shape
        rows = [Line("row", index) for index in range(height)]
        return (*rows, *(Line("column", index) for index in range(width)))

    def index(self, cell: Cell) -> int:
        return cell[0] * self.shape[1] + cell[1]

    def indices(self, line: Line) -> range:
        """The reading-order indices of a line's cells."""
        width = self.shape[1]
        if line.axis == "row":
            return range(line.index * width, (line.index + 1) * width)
        return range(line.index, self.size, width)

    def cells_of(self, site: Cell | Line) -> tuple[Cell, ...]:
        if isinstance(site, Line):
            return tuple(divmod(index, self.shape[1]) for index in self.indices(site))
        return (site,)

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that share an edge with ``cell``."""
        row, column = cell
        height, width = self.shape
        around = ((row, column - 1), (row, column + 1), (row - 1, column), (row + 1, column))
        if self.wrap:
            return list(dict.fromkeys((r % height, c % width) for r, c in around))
        return [(r, c) for r, c in around if 0 <= r < height and 0 <= c < width]

    def symbol(self, value: int | None) -> str:
        return "." if value is None else self.symbols[self.values.index(value)]

    def name(self, value: int) -> str:
        """What a player calls the value: "red", "filled", "7"."""
        return (self.names or self.symbols)[self.values.index(value)]


def rows_of(flat: Sequence[T], width: int) -> tuple[tuple[T, ...], ...]:
    return tuple(tuple(flat[start : start + width]) for start in range(0, len(flat), width))


def entries(grid: Sequence[Sequence[T]]) -> Iterator[tuple[Cell, T]]:
    """Each cell of a grid with what it holds."""
    for r, row in enumerate(grid):
        for c, value in enumerate(row):
            yield (r, c), value


def grid_text(tokens: Iterable[Sequence[str]]) -> str:
    """Native text: spaces appear only once some cell needs two characters."""
    rows = list(tokens)
    wide = any(len(token) > 1 for row in rows for token in row)
    if wide and len(rows[0]) == 1 and not plainly_one_column([row[0] for row in rows]):
        return "".join(f"{row[0]} |\n" for row in rows)  # without the bar, "12" is two cells
    return "".join((" " if wide else "").join(row) + "\n" for row in rows)


def plainly_one_column(lines: Sequence[str]) -> bool:
    """Whether unspaced lines such as "12", ".", "." are single cells, not ragged rows."""
    longer = [line for line in lines if len(line) > 1]
    return len(longer) < len(lines) and all(
        re.fullmatch(r"[1-9][0-9]{1,3}", line) and int(line) <= len(lines) for line in longer
    )


def site_name(site: Cell | Line) -> str:
    return str(site) if isinstance(site, Line) else f"r{site[0] + 1}c{site[1] + 1}"


def site_names(sites: Iterable[Cell | Line], most: int = 8) -> str:
    names = [site_name(site) for site in sites]
    if len(names) == 1:
        return names[0]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def as_shape(shape: Shape | int | str) -> Shape:
    """Read ``(6, 9)``, ``"6x9"``, or one number for a square.

    >>> as_shape("6x9"), as_shape(5)
    ((6, 9), (5, 5))
    """
    text = "x".join(map(str, shape)) if isinstance(shape, tuple | list) else str(shape)
    match = re.fullmatch(r"\s*([0-9]{1,12})\s*(?:[xX×]\s*([0-9]{1,12})\s*)?", text)
    if not match:
        raise InputError(f"shape {excerpt(shape)}: expected HEIGHTxWIDTH, such as 6x9")
    return check_shape(int(match[1]), int(match[2] or match[1]))


def shape_text(shape: Shape) -> str:
    return f"{shape[0]}x{shape[1]}"
