"""No two rows are alike, and no two columns."""

from collections.abc import Iterator
from dataclasses import dataclass

from ohno_sat.base.grid import Board, Violation
from ohno_sat.constraints.conditions.no_twins import NoTwins
from ohno_sat.constraints.geometry import regions
from ohno_sat.constraints.kinds import Rule


@dataclass(frozen=True)
class DistinctLines(Rule):
    balanced: bool = False  # other rules split every even line equally, which halves the clauses

    def violations(self, board: Board, filling: bytes) -> Iterator[Violation]:
        for kind in ("rows", "columns"):
            first_like: dict[bytes, tuple[str, tuple[int, ...]]] = {}
            for place, cells in regions(board, kind):
                held = bytes(map(filling.__getitem__, cells))
                twin, twin_cells = first_like.setdefault(held, (place, cells))
                if twin != place:
                    yield self.broken(board, twin_cells + cells, f"{twin} and {place} are alike")

    def lowered(self, board: Board) -> Iterator[NoTwins]:
        for kind in ("rows", "columns"):
            lines = [cells for _, cells in regions(board, kind)]
            yield NoTwins(lines, self.balanced and len(lines[0]) % 2 == 0, f"the {kind}")

    def wording(self, board: Board) -> str:
        return "No two rows are alike, and no two columns."
