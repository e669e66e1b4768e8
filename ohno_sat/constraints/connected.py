"""The cells that hold a value form at most one piece."""

from collections.abc import Iterator
from dataclasses import dataclass

from ohno_sat.base.grid import Board, Violation, site_names
from ohno_sat.constraints.conditions.one_piece import OnePiece
from ohno_sat.constraints.geometry import border
from ohno_sat.constraints.kinds import Data, Rule, Value, cells_with, mask_of
from ohno_sat.constraints.planes import marks_of


@dataclass(frozen=True)
class Connected(Rule):
    value: Value
    through_border: bool = False

    def violations(self, board: Board, filling: bytes) -> Iterator[Violation]:
        """Every piece but the largest, or every piece that misses the border."""
        pieces = _pieces(board, bytearray(marks_of(filling, mask_of(board, self.value))))
        if self.through_border:
            edge, rest = set(border(board)), "the border"
            stray = [piece for piece in pieces if edge.isdisjoint(piece)]
        else:
            rest = f"the other {cells_with(board, self.value)}"
            stray = sorted(pieces, key=len, reverse=True)[1:]
        for piece in map(sorted, stray):
            sites = site_names(divmod(index, board.shape[1]) for index in piece)
            yield self.broken(board, piece, f"cut off from {rest}: {sites}")

    def lowered(self, board: Board) -> Iterator[OnePiece]:
        if mask := mask_of(board, self.value):
            yield OnePiece(board, mask, self.through_border)

    def wording(self, board: Board) -> str:
        cells = cells_with(board, self.value)
        if self.through_border:
            return f"Each group of {cells} touches the border."
        return f"The {cells} are all connected, side to side."

    def data(self) -> Data:
        return {"connected": self.value} | ({"through_border": True} if self.through_border else {})


def _pieces(board: Board, unvisited: bytearray) -> list[list[int]]:
    width, size, wrap = board.shape[1], board.size, board.wrap
    pieces, start = [], 0
    while (start := unvisited.find(1, start)) >= 0:
        unvisited[start] = 0
        pieces.append(piece := [start])
        for index in piece:
            column = index % width
            left = index - 1 if column else index + wrap * (width - 1)
            right = index + 1 if column < width - 1 else index - wrap * (width - 1)
            up = index - width if index >= width else index + wrap * (size - width)
            down = index + width if index < size - width else index - wrap * (size - width)
            for other in (left, right, up, down):  # at an edge that is the cell itself
                if unvisited[other]:
                    unvisited[other] = 0
                    piece.append(other)
    return pieces
