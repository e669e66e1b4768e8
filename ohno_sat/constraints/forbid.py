"""A pattern that occurs nowhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ohno_sat.base.grid import Board, Violation, site_names
from ohno_sat.constraints.conditions.tally import Stencil
from ohno_sat.constraints.geometry import Step, around
from ohno_sat.constraints.kinds import Data, Rule, Value, mask_of, name_of
from ohno_sat.constraints.planes import marked, marks_of, plane_at

Figure = tuple[tuple[Step, Value], ...]


@dataclass(frozen=True)
class Forbid(Rule):
    pattern: tuple[tuple[Value | None, ...], ...]  # None is any value
    turned: bool = False

    @cached_property
    def figures(self) -> list[Figure]:
        """Each distinct image of the pattern, as steps from its first cell."""
        images = [self.pattern]
        if self.turned:
            images.append(tuple(zip(*self.pattern)))
            images += [rows[::-1] for rows in images]
            images += [tuple(row[::-1] for row in rows) for rows in images]
        figures = []
        for rows in images:
            cells = [
                (r, c, v) for r, row in enumerate(rows) for c, v in enumerate(row) if v is not None
            ]
            top, left, _ = cells[0]
            figures.append(tuple(((r - top, c - left), value) for r, c, value in cells))
        return list(dict.fromkeys(figures))

    def violations(self, board: Board, filling: bytes) -> Iterator[Violation]:
        for figure in self.figures:
            matches = -1
            for step, value in figure:
                matches &= plane_at(board, marks_of(filling, mask_of(board, value)), step)
            for first in marked(board, matches):
                cells = around(board, first, tuple(step for step, _ in figure))
                yield self.broken(board, cells, _what_they_hold(board, filling, cells))

    def lowered(self, board: Board) -> Iterator[Stencil]:
        anything = (1 << len(board.values)) - 1
        for figure in self.figures:
            escapes = tuple((step, anything ^ mask_of(board, value)) for step, value in figure)
            yield Stencil(escapes, least=1, most=len(figure), whole=True)

    def wording(self, board: Board) -> str:
        values = {value for _, value in self.figures[0]}
        height, width = len(self.pattern), len(self.pattern[0])
        if len(values) == 1 and len(self.figures[0]) == height * width > 1:
            either = f" or {width}x{height}" if self.turned and height != width else ""
            return f"No {height}x{width}{either} block is all {name_of(board, values.pop())}."
        rows = (
            " ".join("any" if value is None else name_of(board, value) for value in row)
            for row in self.pattern
        )
        anyhow = ", however it is turned or mirrored" if self.turned else ""
        return f"The pattern {' / '.join(rows)} occurs nowhere{anyhow}."

    def data(self) -> Data:
        rows = [["." if value is None else str(value) for value in row] for row in self.pattern]
        return {"forbid": rows} | ({"turned": True} if self.turned else {})


def _what_they_hold(board: Board, filling: bytes, cells: tuple[int, ...]) -> str:
    places = site_names(divmod(index, board.shape[1]) for index in cells)
    names = [board.name(board.values[filling[index]]) for index in cells]
    if len(set(names)) > 1:
        return f"{places} form the forbidden pattern {', '.join(names)}"
    verb = {1: "is", 2: "are both"}.get(len(cells), "are all")
    return f"{places} {verb} {names[0]}"
