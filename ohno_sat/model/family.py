"""The interface that a family of puzzles implements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from random import Random
from typing import TYPE_CHECKING, ClassVar

from ohno_sat.base.errors import InputError, excerpt
from ohno_sat.base.grid import Board, Cell, Clue, Grid, Line, Shape, Violation, entries, grid_text
from ohno_sat.model.reasoning import Reasoner

if TYPE_CHECKING:
    from ohno_sat.base.deadline import Deadline
    from ohno_sat.cnf.formula import Formula
    from ohno_sat.kernel.solution_sets import Counter

Sampler = Callable[[Shape, Random, float | None], Grid]
"""Draws a legal grid from a shape, a generator and, optionally, a density."""

RivalSearch = Callable[[Sequence[int]], Grid | bool]
"""From the positions of the clues kept: another solution, False for none, or True for unsure."""

Policy = Callable[[list[Clue], Random], list[Clue]]
"""Turns a shuffled list of every clue into the order in which they are revealed."""


@dataclass(frozen=True)
class Family(ABC):
    """The rules of a puzzle. A subclass is a frozen dataclass whose fields are its switches.

    Only ``board``, ``violations`` and ``encode_rules`` are required; see docs/extending.md.
    """

    presets: ClassVar[Mapping[str, Mapping[str, bool]]] = {}
    """Names for settings of the switches. Without any, the class name serves."""

    blanks: ClassVar[frozenset[str]] = frozenset({".", "-", "_", "·", ""})
    """What native text may put in an empty cell."""

    @abstractmethod
    def board(self, shape: Shape) -> Board:
        """The values and symbols for this shape. Raise ``ValueError`` if it does not fit."""

    @abstractmethod
    def violations(self, grid: Grid) -> Iterator[Violation]:
        """Every rule that a full grid breaks, found without SAT."""

    @abstractmethod
    def encode_rules(self, f: Formula) -> None:
        """Add the clauses that hold whatever the clues are."""

    def obeys(self, grid: Grid) -> bool:
        return next(iter(self.violations(grid)), None) is None

    # Clues. The core handles a clue's value; a family handles its numbers and line sites.

    def clues_of(self, grid: Grid) -> tuple[Clue, ...]:
        """Every clue that a solved grid offers."""
        return tuple(Clue(cell, value) for cell, value in entries(grid))

    def clue_sites(self, board: Board) -> int:
        """The denominator of the clue ratio."""
        return board.size

    def validate_clue(self, clue: Clue) -> None:
        """Raise ``ValueError`` for a clue that has no meaning in this family."""
        if clue.numbers or isinstance(clue.site, Line):
            raise InputError(f"a {self} clue is a cell and its value")

    def clue_violations(self, grid: Grid, clues: Sequence[Clue]) -> Iterator[Violation]:
        """Every clue whose numbers the grid does not meet, found without SAT."""
        return iter(())

    def encode_clue(self, f: Formula, clue: Clue) -> None:
        """Add the clauses for a clue's numbers."""
        return None

    def settle(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> dict[Cell, int]:
        """Cells that the clues plainly force. They shrink the formula, and may be left out."""
        return {}

    def counter(
        self, board: Board, clues: Sequence[Clue], deadline: Deadline, memory: int
    ) -> Counter | None:
        """A counter that beats the generic ones, within ``memory`` bytes."""
        return None

    def rival_search(
        self, grid: Grid, clues: Sequence[Clue], deadline: Deadline
    ) -> RivalSearch | None:
        """A test of uniqueness that beats the SAT solver."""
        return None

    def sight(self, grid: Grid, clues: Sequence[Clue]) -> set[Cell] | None:
        """The cells that the numbers see in a solution, where that has a meaning."""
        return None

    def reasoner(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> Reasoner:
        """A fresh position, with the techniques that grade and explain it."""
        return Reasoner(board, clues, deadline)

    def setter_clues(self, grid: Grid) -> tuple[Clue, ...]:
        """The clues from which a generator chooses."""
        return self.clues_of(grid)

    @property
    def calibration_key(self) -> str:
        """The rules whose measured band boundaries apply."""
        return self.spec

    def fewest_clues(self, board: Board) -> int:
        """A proved lower bound on the clues of a unique puzzle."""
        return 0

    # Text

    @property
    def instructions(self) -> str:
        """The rules in a player's words, for pages and sheets. By default, the class docstring."""
        text = " ".join((type(self).__doc__ or "").split())
        return "" if text.startswith(f"{type(self).__name__}(") else text  # a dataclass's stand-in

    def read_cell(self, board: Board, cell: Cell, token: str) -> Clue:
        """The clue that a token of native text stands for."""
        for symbol in (token, token.upper(), token.lower()):
            if symbol in board.symbols:
                return Clue(cell, board.values[board.symbols.index(symbol)])
        raise InputError(f"unknown cell {excerpt(token)}; expected . {' '.join(board.symbols)}")

    def text(self, board: Board, clues: Sequence[Clue]) -> str:
        """A puzzle as native text."""
        tokens = [["."] * board.shape[1] for _ in range(board.shape[0])]
        for site, value, numbers in clues:
            assert not isinstance(site, Line), "a family with line clues writes its own text"
            tokens[site[0]][site[1]] = str(numbers[0]) if numbers else board.symbol(value)
        return grid_text(tokens)

    # Experiments

    @property
    def samplers(self) -> Mapping[str, Sampler]:
        """Ways to draw a solved grid, the default first. ``uniform`` is always on offer too."""
        return {}

    @property
    def policies(self) -> Mapping[str, Policy]:
        """Which clues a sweep reveals, besides the default ``all``."""
        return {}

    @property
    def spec(self) -> str:
        """The shortest rule spec that names these rules."""
        switches = {field.name: getattr(self, field.name) for field in fields(self)}
        defaults = {field.name: field.default for field in fields(self)}
        # A subclass has other rules than its parent, so it never answers to the parent's names.
        presets = vars(type(self)).get("presets") or {type(self).__name__.lower(): {}}
        changes = {
            name: [
                f"{'+' if on else '-'}{switch}"
                for switch, on in switches.items()
                if on != preset.get(switch, defaults[switch])
            ]
            for name, preset in presets.items()
        }
        nearest = min(changes, key=lambda name: len(changes[name]))
        return nearest + "".join(changes[nearest])

    def __str__(self) -> str:
        return self.spec
