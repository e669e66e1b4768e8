"""The 0h n0 family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar

from ohno_sat import kernel
from ohno_sat.base.deadline import Deadline
from ohno_sat.base.errors import InputError, excerpt
from ohno_sat.base.grid import Board, Cell, Clue, Grid, Line, Shape, Violation, entries, site_name
from ohno_sat.base.limits import MAX_NUMBER
from ohno_sat.base.states import known_cells
from ohno_sat.cnf.formula import Formula
from ohno_sat.constraints import sight_checker as checker
from ohno_sat.constraints import sight_clauses as encoding
from ohno_sat.constraints.sight_checker import BLUE, RED, visibility
from ohno_sat.families.samplers import scatter as samplers
from ohno_sat.families.techniques.sight import OhNoReasoner
from ohno_sat.kernel.driver import Frontier, KernelRivals, Triple
from ohno_sat.kernel.propagation import Propagator
from ohno_sat.kernel.solution_sets import Counter
from ohno_sat.model.family import Family, Policy, RivalSearch, Sampler
from ohno_sat.model.reasoning import Reasoner


@lru_cache(maxsize=16)
def _board(shape: Shape) -> Board:
    return Board(shape, (RED, BLUE), ("#", "O"), names=("red", "blue"), look="discs")


@dataclass(frozen=True)
class OhNo(Family):
    """Cells are red (0) or blue (1). A number is a blue that sees so many blues in line."""

    counts_self: bool = False
    no_lone_blue: bool = True
    reds_apart: bool = False
    blues_connected: bool = False

    presets: ClassVar[Mapping[str, Mapping[str, bool]]] = {
        "ohno": {},
        "kuromasu": {
            "counts_self": True,
            "no_lone_blue": False,
            "reds_apart": True,
            "blues_connected": True,
        },
    }

    def board(self, shape: Shape) -> Board:
        return _board(shape)

    def violations(self, grid: Grid) -> Iterator[Violation]:
        if self.no_lone_blue:
            yield from checker.lone_blues(grid)
        if self.reds_apart:
            yield from checker.touching_reds(grid)
        if self.blues_connected:
            yield from checker.cut_off_blues(grid)

    def encode_rules(self, f: Formula) -> None:
        if self.no_lone_blue:
            encoding.encode_no_lone_blue(f)
        if self.reds_apart:
            encoding.encode_reds_apart(f)
        if self.blues_connected:
            f.connected(BLUE)

    def clues_of(self, grid: Grid) -> tuple[Clue, ...]:
        return tuple(
            Clue((r, c), BLUE, (seen + self.counts_self,)) if grid[r][c] else Clue((r, c), RED)
            for (r, c), seen in entries(visibility(grid))
        )

    def validate_clue(self, clue: Clue) -> None:
        if clue.numbers and (clue.value != BLUE or len(clue.numbers) > 1):
            raise InputError("a number belongs on a blue cell, one to a cell")
        if isinstance(clue.site, Line):
            raise InputError(f"{self} has no clues on lines")

    def clue_violations(self, grid: Grid, clues: Sequence[Clue]) -> Iterator[Violation]:
        seen = visibility(grid) if clues else []
        for site, _, numbers in clues:
            if numbers and not isinstance(site, Line) and grid[site[0]][site[1]] == BLUE:
                actual = seen[site[0]][site[1]] + self.counts_self
                if actual != numbers[0]:
                    message = f"the {numbers[0]} at {site_name(site)} sees {actual}"
                    yield Violation("number", (site,), message)

    def encode_clue(self, f: Formula, clue: Clue) -> None:
        assert not isinstance(clue.site, Line)
        encoding.encode_sees(f, clue.site, clue.numbers[0] - self.counts_self)

    # The shortcuts below know only the four switches, so a subclass does not inherit them.

    def counter(
        self, board: Board, clues: Sequence[Clue], deadline: Deadline, memory: int
    ) -> Counter | None:
        if type(self) is not OhNo:
            return None
        engine = kernel.Engine(board.shape, self._switches, self._triples(board, clues), deadline)
        return Frontier(engine, board.size, deadline, memory)

    def rival_search(
        self, grid: Grid, clues: Sequence[Clue], deadline: Deadline
    ) -> RivalSearch | None:
        if type(self) is not OhNo or not kernel.COMPILED or self.blues_connected > self.reds_apart:
            return None
        triples = self._triples(self.board((len(grid), len(grid[0]))), clues)
        return KernelRivals(grid, self._switches, triples, deadline)

    def propagator(self, board: Board, clues: Sequence[Clue]) -> Propagator:
        return Propagator(
            board.shape, self.no_lone_blue, self.reds_apart, self._triples(board, clues)
        )

    @property
    def _switches(self) -> tuple[bool, bool, bool]:
        return self.no_lone_blue, self.reds_apart, self.blues_connected

    def _triples(self, board: Board, clues: Sequence[Any]) -> list[Triple]:
        width, own = board.shape[1], self.counts_self
        beyond_reach = sum(board.shape)  # stands for a 0 that counts itself, which nothing meets
        return [
            (
                r * width + c,
                1 << value,
                (numbers[0] - own if numbers[0] >= own else beyond_reach) if numbers else -1,
            )
            for (r, c), value, numbers in clues
        ]

    def sight(self, grid: Grid, clues: Sequence[Clue]) -> set[Cell] | None:
        board, seen = self.board((len(grid), len(grid[0]))), set()
        for site, _, numbers in clues:
            if numbers and not isinstance(site, Line):
                for ray in board.rays(board.index(site)):
                    for r, c in map(board.cells.__getitem__, ray):
                        seen.add((r, c))
                        if grid[r][c] == RED:
                            break
        return seen

    def settle(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> dict[Cell, int]:
        if type(self) is not OhNo:
            return {}
        propagator = self.propagator(board, clues)
        cells = list(propagator.start)
        propagator.run(cells, deadline=deadline)  # the clauses will meet any contradiction too
        return known_cells(board, cells)

    @property
    def instructions(self) -> str:
        own = "itself included" if self.counts_self else "not counting itself"
        return " ".join(
            [
                "Make every cell red or blue. A number is a blue that sees that many blues in "
                f"its row and column, {own}. Reds block the view.",
                *["Every blue has a blue neighbour."] * self.no_lone_blue,
                *["No two reds share an edge."] * self.reds_apart,
                *["All the blues are connected."] * self.blues_connected,
                *[super().instructions] * (type(self) is not OhNo),
            ]
        )

    def read_cell(self, board: Board, cell: Cell, token: str) -> Clue:
        if token.isascii() and token.isdigit():
            if len(token) > 9 or int(token) > MAX_NUMBER:
                raise InputError(f"number {excerpt(token)} exceeds the limit of {MAX_NUMBER}")
            return Clue(cell, BLUE, (int(token),))
        if token in ("#", "O", "o", "?"):
            return Clue(cell, RED if token == "#" else BLUE)
        raise InputError(f"unknown cell {excerpt(token)}; expected . # O or a number")

    def reasoner(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> Reasoner:
        return OhNoReasoner(
            board,
            clues,
            deadline,
            self.propagator(board, clues),
            self.counts_self,
            self.blues_connected,
        )

    @property
    def calibration_key(self) -> str:
        return OhNo(False, *self._switches).spec

    def setter_clues(self, grid: Grid) -> tuple[Clue, ...]:
        """While reds keep apart, the numbers alone fix a grid, as in printed Kuromasu."""
        clues = self.clues_of(grid)
        return tuple(clue for clue in clues if clue.numbers or not self.reds_apart) or clues

    @property
    def samplers(self) -> Mapping[str, Sampler]:
        return {"scatter": partial(samplers.scatter, self)}

    @property
    def policies(self) -> Mapping[str, Policy]:
        return {"numbers": samplers.numbers_only, "forum": samplers.forum_order}
