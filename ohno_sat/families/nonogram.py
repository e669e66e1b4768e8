"""The nonogram family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from random import Random
from typing import ClassVar

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.errors import InputError
from ohno_sat.base.grid import Board, Cell, Clue, Grid, Line, Shape, Violation
from ohno_sat.base.states import OPEN, known_cells, settle_lines, start_states
from ohno_sat.cnf.formula import FALSE, TRUE, Formula
from ohno_sat.constraints.run_placements import line_runs, placements, runs_text, solve_line
from ohno_sat.families.techniques.runs import NonogramReasoner
from ohno_sat.model.family import Family, Sampler
from ohno_sat.model.reasoning import Reasoner

EMPTY, FILLED = 0, 1


@dataclass(frozen=True)
class Nonogram(Family):
    """The numbers beside a row or column are its runs of filled cells, in order."""

    presets: ClassVar[Mapping[str, Mapping[str, bool]]] = {"nonogram": {}}

    def board(self, shape: Shape) -> Board:
        return Board(shape, (EMPTY, FILLED), (".", "#"), ("empty", "filled"), (5, 5), "shading")

    def violations(self, grid: Grid) -> Iterator[Violation]:
        return iter(())

    def encode_rules(self, f: Formula) -> None:
        """Any picture is legal."""

    def clues_of(self, grid: Grid) -> tuple[Clue, ...]:
        lines = self.board((len(grid), len(grid[0]))).lines
        return tuple(
            Clue(line, None, tuple(len(list(run)) for value, run in groupby(values) if value))
            for line, values in zip(lines, (*grid, *zip(*grid)))
        )

    def clue_sites(self, board: Board) -> int:
        return len(board.lines)

    def validate_clue(self, clue: Clue) -> None:
        if clue.numbers and not isinstance(clue.site, Line):
            raise InputError("a nonogram's numbers belong to lines")
        if 0 in clue.numbers:
            raise InputError("a run cannot have length 0")

    def clue_violations(self, grid: Grid, clues: Sequence[Clue]) -> Iterator[Violation]:
        board = self.board((len(grid), len(grid[0])))
        actual = {clue.site: clue.numbers for clue in self.clues_of(grid)}
        for site, _, wanted in clues:
            if isinstance(site, Line) and actual[site] != wanted:
                message = f"{site} has runs {runs_text(actual[site])}, not {runs_text(wanted)}"
                yield Violation("runs", board.cells_of(site), message)

    def encode_clue(self, f: Formula, clue: Clue) -> None:
        """Order encoding: one variable says "this run has started by that position".

        A cell is filled exactly when some run has started by it and has not yet ended.
        """
        cells = f.board.cells_of(clue.site)
        states = tuple(1 << f.known[cell] if cell in f.known else OPEN for cell in cells)
        found = placements(clue.numbers, states)
        if found is None:
            f.add([])
            return
        covers: list[list[int]] = [[] for _ in cells]
        previous, previous_run = [TRUE] * len(cells), -1
        for run, starts in zip(clue.numbers, found.starts):
            first, last = (starts & -starts).bit_length() - 1, starts.bit_length() - 1
            started = [FALSE] * first
            for position in range(first, last):
                started.append(f.new() if starts >> position & 1 else started[-1])
            started += [TRUE] * (len(cells) - last)
            for position in range(first, last + 1):
                if starts >> position & 1:
                    f.add([-started[position], previous[position - previous_run - 1]])
                    if position > first:
                        f.add([-started[position - 1], started[position]])
            for position in range(first, last + run):
                ended = started[position - run] if position >= run else FALSE
                covers[position].append(f.both(started[position], -ended))
            previous, previous_run = started, run
        for cell, covering in zip(cells, covers):
            f.add([f.holds(cell, EMPTY), *covering])
            for cover in covering:
                f.add([-cover, f.holds(cell, FILLED)])

    def settle(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> dict[Cell, int]:
        if type(self) is not Nonogram:
            return {}
        states = start_states(board, clues)
        settle_lines(board, states, partial(solve_line, line_runs(clues)), deadline)
        return known_cells(board, states)

    def reasoner(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> Reasoner:
        return NonogramReasoner(board, clues, deadline)

    def text(self, board: Board, clues: Sequence[Clue]) -> str:
        """The .non format, with ``?`` for a line without a clue and a key for given cells."""
        runs, height = line_runs(clues), board.shape[0]
        lines = [runs_text(runs[line]) if line in runs else "?" for line in board.lines]
        text = [f"width {board.shape[1]}", f"height {height}"]
        text += ["rows", *lines[:height], "columns", *lines[height:]]
        if len(runs) < len(clues):
            text.append(
                'givens "{}"'.format("".join(" 01?"[s] for s in start_states(board, clues)))
            )
        return "\n".join(text) + "\n"

    @property
    def samplers(self) -> Mapping[str, Sampler]:
        return {"scatter": _scatter, "uniform": _scatter}


def _scatter(shape: Shape, rng: Random, density: float | None) -> Grid:
    """Each cell is empty with probability ``density``; at the default 1/2 this is uniform."""
    empty = 0.5 if density is None else density
    return tuple(
        tuple(int(rng.random() >= empty) for _ in range(shape[1])) for _ in range(shape[0])
    )
