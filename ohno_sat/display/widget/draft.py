"""The puzzle in the editor, and the actions that the front end can take on it."""

from __future__ import annotations

import base64
import io
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ohno_sat.base.errors import InputError, at_least
from ohno_sat.base.grid import Clue, Grid
from ohno_sat.base.limits import MAX_PLAYED_CELLS
from ohno_sat.display.widget import edits
from ohno_sat.families import PRESETS, family, family_in
from ohno_sat.formats.reading import records_in
from ohno_sat.formats.source import Record
from ohno_sat.formats.writing import encode
from ohno_sat.generation.pictures import painted
from ohno_sat.generation.setter import cell_clues, with_clue
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.model.rule_files import read_table


@dataclass
class Draft:
    """The puzzle being edited, its history, and what is known of it so far."""

    puzzle: Puzzle
    picture: Grid | None = None  # what the line clues were drawn from
    grids: list[Grid] = field(default_factory=list)  # of this puzzle or a recent one
    advice: Clue | None = None
    revision: int = 0
    _past: list[tuple[Puzzle, Grid | None]] = field(default_factory=list)
    _own: dict[str, Family] = field(default_factory=dict)  # rules that no spec brings back

    @property
    def choices(self) -> list[str]:
        """The rules on offer: the presets, the user's own that were in use, and the present."""
        return [*dict.fromkeys([*PRESETS, *self._own, label_of(self.puzzle.rules)])]

    def become(self, puzzle: Puzzle, picture: Grid | None = None) -> None:
        if puzzle.board.size > MAX_PLAYED_CELLS:
            raise InputError(f"the widget has a limit of {MAX_PLAYED_CELLS:,} cells")
        if puzzle.rules.has_line_clues and picture is None and not puzzle.clues:
            picture = edits.cropped((), puzzle.shape)
        self._past = [*self._past[-500:], (self.puzzle, self.picture)]
        self.puzzle, self.picture, self.advice = puzzle, picture, None
        self.revision += 1
        if _is_own(puzzle.rules):
            self._own[label_of(puzzle.rules)] = puzzle.rules

    def _begin(self, puzzle: Puzzle, picture: Grid = ()) -> None:
        if not puzzle.rules.has_line_clues:
            return self.become(puzzle)
        picture = edits.cropped(picture, puzzle.shape)
        self.become(edits.pictured(puzzle, picture), picture)

    def clue(self, index: int, value: int | None = None, number: int | None = None) -> None:
        cell = self.puzzle.board.cells[index]
        numbers = () if number is None else (at_least(number, 0, "a clue's number"),)
        clue = None if value is None and not numbers else Clue(cell, value, numbers)
        self.become(with_clue(self.puzzle, cell, clue), self.picture)

    def reveal(self, index: int, solution: int) -> None:
        known = [*self.grids[solution:], *self.grids]
        for grid in filter(None, [*known, self.picture] if solution else [self.picture, *known]):
            if (len(grid), len(grid[0])) == self.puzzle.shape and self._accepts(grid):
                clue = cell_clues(self.puzzle, grid)[index]
                return self.become(with_clue(self.puzzle, clue.site, clue), self.picture and grid)
        raise InputError("no solution is known to take the clue from")

    def _accepts(self, grid: Grid) -> bool:
        values = self.puzzle.board.values
        return all(value in values for row in grid for value in row) and self.puzzle.accepts(grid)

    def accept(self, revision: int) -> None:
        if revision == self.revision and self.advice is not None:
            self.become(with_clue(self.puzzle, self.advice.site, self.advice))

    def paint(self, index: int, value: int) -> None:
        if self.picture is None:
            raise InputError("the picture is not known; wait for a solution, or press Clear")
        self._begin(self.puzzle, painted(self.picture, [(self.puzzle.board.cells[index], value)]))

    def resize(self, height: int | None = None, width: int | None = None) -> None:
        self._begin(edits.resized(self.puzzle, height, width), self.picture or ())

    def rules(self, spec: str) -> None:
        self.adopt(self._own.get(spec) or family_in(None, spec))

    def adopt(self, rules: Family) -> None:
        puzzle = edits.under(self.puzzle, rules)
        if puzzle.clues:
            self.become(puzzle, self.picture)
        else:
            self._begin(puzzle)

    def switch(self, name: str, on: bool) -> None:
        before = self.puzzle.rules
        switched = self.puzzle.with_rules(before.with_switch(name, on))
        self._own.pop(label_of(before), None)
        self.become(switched, self.picture)

    def clear(self) -> None:
        self._begin(self.puzzle.with_clues(()))

    def undo(self) -> None:
        if self._past:
            self.become(*self._past.pop())
            self._past.pop()

    def open(self, name: str, content: str) -> str:
        """Read a rule file, or a file's first puzzle.

        The current rules serve where a puzzle's file names none.
        """
        if is_rule_file(name):
            self.adopt(_uploaded_rules(name, base64.b64decode(content)))
            return f"Loaded the rules {self.puzzle.rules}."

        def read(rules: Family | None, format: str | None = None) -> tuple[Puzzle, bool]:
            stream: Any = io.BufferedReader(io.BytesIO(base64.b64decode(content)))
            with warnings.catch_warnings(action="ignore"):  # the reply names the rules
                found = records_in(name, stream, rules, format)
                return next(found).unwrap(), next(found, None) is not None

        try:
            puzzle, more = read(None)
        except InputError:
            puzzle, more = read(self.puzzle.rules)
        if puzzle.rules == family("ohno"):
            with suppress(InputError):
                puzzle, more = read(self.puzzle.rules)
        elif self.puzzle.rules != family("ohno"):  # a plain grid of numbers can pass for a Sudoku
            with suppress(InputError):
                plain = read(self.puzzle.rules, "grid")
                if plain[0].shape == puzzle.shape:
                    puzzle, more = plain
        self.become(puzzle)
        return f"Loaded {'the first puzzle ' * more}as {puzzle.rules}."

    def write(self, format: str) -> str:
        content = b"".join(encode([Record(self.puzzle, "puzzle", named=False)], format))
        return base64.b64encode(content).decode()


def is_rule_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def label_of(rules: Family) -> str:
    """A rule file may have a preset's name."""
    return f"{rules.spec} (own)" if _is_own(rules) else rules.spec


def _is_own(rules: Family) -> bool:
    with suppress(InputError):
        return rules.definition is not None or family_in(None, rules.spec) != rules
    return True


def _uploaded_rules(name: str, content: bytes) -> Family:
    """An upload has no folder, so it can extend a preset but not another file."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "rules.toml")).write_bytes(content)
        try:
            unnamed = {"name": re.sub(r"[^\w.-]+", "-", Path(name).stem)}
            return family_in(None, unnamed | read_table(path))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None


ACTIONS = "clue reveal accept paint resize rules switch clear undo open write".split()
