"""The puzzle in the editor, and the actions that the front end can take on it."""

from __future__ import annotations

import base64
import io
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ohno_sat.base.errors import InputError, at_least
from ohno_sat.base.grid import Clue, Grid
from ohno_sat.base.limits import MAX_PLAYED_CELLS
from ohno_sat.display.widget import edits
from ohno_sat.families import family
from ohno_sat.formats.reading import records_in
from ohno_sat.formats.source import Record
from ohno_sat.formats.writing import encode
from ohno_sat.generation.pictures import painted
from ohno_sat.generation.setter import cell_clues, with_clue
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle


@dataclass
class Draft:
    """The puzzle being edited, its history, and what is known of it so far."""

    puzzle: Puzzle
    picture: Grid | None = None  # what a nonogram's clues were drawn from
    grids: list[Grid] = field(default_factory=list)  # of this puzzle or a recent one
    advice: Clue | None = None
    revision: int = 0
    _past: list[tuple[Puzzle, Grid | None]] = field(default_factory=list)

    def become(self, puzzle: Puzzle, picture: Grid | None = None) -> None:
        if puzzle.board.size > MAX_PLAYED_CELLS:
            raise InputError(f"the widget has a limit of {MAX_PLAYED_CELLS:,} cells")
        if puzzle.board.look == "shading" and picture is None and not puzzle.clues:
            picture = edits.cropped((), puzzle.shape)
        self._past = [*self._past[-500:], (self.puzzle, self.picture)]
        self.puzzle, self.picture, self.advice = puzzle, picture, None
        self.revision += 1

    def _begin(self, puzzle: Puzzle, picture: Grid = ()) -> None:
        if puzzle.board.look != "shading":
            return self.become(puzzle)
        picture = edits.cropped(picture, puzzle.shape)
        self.become(edits.pictured(puzzle, picture), picture)

    def clue(self, index: int, value: int | None = None, number: int | None = None) -> None:
        cell = self.puzzle.board.cells[index]
        numbers = () if number is None else (at_least(number, 0, "a clue's number"),)
        clue = None if value is None else Clue(cell, value, numbers)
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
        self._begin(edits.under(self.puzzle, family(spec)))

    def switch(self, name: str, on: bool) -> None:
        self.become(self.puzzle.with_rules(replace(self.puzzle.rules, **{name: on})), self.picture)

    def clear(self) -> None:
        self._begin(self.puzzle.with_clues(()))

    def undo(self) -> None:
        if self._past:
            self.become(*self._past.pop())
            self._past.pop()

    def open(self, name: str, content: str) -> str:
        """Read a file's first puzzle. The current rules serve where the file names none."""

        def read(rules: Family | None) -> tuple[Puzzle, bool]:
            stream: Any = io.BufferedReader(io.BytesIO(base64.b64decode(content)))
            with warnings.catch_warnings(action="ignore"):  # the reply names the rules
                found = records_in(name, stream, rules)
                return next(found).unwrap(), next(found, None) is not None

        try:
            puzzle, more = read(None)
        except InputError:
            puzzle, more = read(self.puzzle.rules)
        if puzzle.rules == family("ohno"):
            with suppress(InputError):
                puzzle, more = read(self.puzzle.rules)
        self.become(puzzle)
        return f"Loaded {'the first puzzle ' * more}as {puzzle.rules}."

    def write(self, format: str) -> str:
        content = b"".join(encode([Record(self.puzzle, "puzzle", named=False)], format))
        return base64.b64encode(content).decode()


ACTIONS = "clue reveal accept paint resize rules switch clear undo open write".split()
