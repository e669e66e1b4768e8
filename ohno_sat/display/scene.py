"""Describe the drawing of a board, for any renderer."""

from dataclasses import dataclass
from typing import NamedTuple

from ohno_sat.base.grid import Board, Line, PartialGrid
from ohno_sat.model.puzzle import Puzzle

# This red and blue differ in lightness too, and a red disc also carries a bar.
RED, BLUE, EMPTY, INK, PAPER, MARK = (
    "#c8324b",
    "#1cb4dc",
    "#ececec",
    "#22262b",
    "#ffffff",
    "#e69f00",
)


class Tile(NamedTuple):
    value: int | None
    label: str
    given: bool


@dataclass(frozen=True)
class Scene:
    board: Board
    tiles: list[Tile]  # in reading order
    margins: dict[Line, list[str]]  # the numbers beside each line that has a clue

    @property
    def margin_size(self) -> tuple[int, int]:
        """How many numbers stand above the tallest column and left of the longest row."""
        above, left = (
            max((len(n) for line, n in self.margins.items() if line.axis == axis), default=0)
            for axis in ("column", "row")
        )
        return above, left


def scene_of(puzzle: Puzzle, grid: PartialGrid | None = None) -> Scene:
    """The puzzle, with the values of ``grid`` filled in."""
    board = puzzle.board

    def label(value: int | None) -> str:
        return board.symbol(value) if value is not None and board.look == "symbols" else ""

    values = [None] * board.size if grid is None else [value for row in grid for value in row]
    tiles = [Tile(value, label(value), False) for value in values]
    margins = {}
    for site, value, numbers in puzzle.clues:
        if isinstance(site, Line):
            margins[site] = [str(number) for number in numbers or (0,)]
        else:
            text = " ".join(map(str, numbers)) or label(value)
            tiles[board.index(site)] = Tile(value, text, True)
    return Scene(board, tiles, margins)
