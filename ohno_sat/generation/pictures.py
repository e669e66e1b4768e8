"""Generate by changing the grid itself: for line clues, which all stay, and for capped numbers."""

from collections.abc import Iterable, Iterator
from random import Random

from ohno_sat.base.grid import Cell, Grid, entries
from ohno_sat.generation.digging import Candidate
from ohno_sat.generation.targets import Target
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.model.shortcuts import settle
from ohno_sat.solving.enumeration import solutions

UNUSABLE = 1e9  # a candidate that misses by this much is never returned


def painted(grid: Grid, values: Iterable[tuple[Cell, int]], mirror: bool = False) -> Grid:
    rows = [list(row) for row in grid]
    for (r, c), value in values:
        rows[r][c] = value
        if mirror:
            rows[-1 - r][-1 - c] = value
    return tuple(map(tuple, rows))


def excess(target: Target, grid: Grid) -> int:
    """By how much the grid's numbers pass the cap, in all."""
    if (cap := target.max_number) is None:
        return 0
    return sum(n - cap for clue in target.rules.clues_of(grid) for n in clue.numbers if n > cap)


def capped(target: Target, grid: Grid, rng: Random, mirror: bool = False) -> Grid:
    """Break long runs with the board's first value, where the rules allow it."""
    board, cap = target.board, target.max_number
    if cap is None:
        return grid
    too_long: set[Cell] = set()
    for cell in rng.sample(board.cells, board.size):
        target.deadline.check()
        if not too_long:
            sites = [c.site for c in target.rules.clues_of(grid) if max(c.numbers, default=0) > cap]
            if not (too_long := {cell for site in sites for cell in board.cells_of(site)}):
                break
            before = excess(target, grid)
        if cell in too_long:
            trial = painted(grid, [(cell, board.values[0])], mirror)
            if target.rules.obeys(trial) and excess(target, trial) < before:
                grid, too_long = trial, set()
    return grid


def paint_towards(target: Target, grid: Grid, rng: Random) -> Iterator[Candidate]:
    """Hill-climb on the picture, changing cells that its clues leave undecided."""
    board, mirror = target.board, target.symmetric
    if target.band in (None, "beginner", "easy"):  # fuller pictures are easier, and oftener unique
        extra = rng.uniform(0.1, 0.7 if target.band == "beginner" else 0.3)
        grid = painted(grid, ((c, board.values[1]) for c in board.cells if rng.random() < extra))
    grid = capped(target, painted(grid, entries(grid), mirror), rng, mirror)
    miss, puzzle, loose = _judged(target, grid)
    for _ in range(60 + board.size):
        if not excess(target, grid):
            yield miss, puzzle
        cells = rng.sample(loose or board.cells, 1 + len(loose) // 40)
        flips = (
            ((r, c), board.values[grid[r][c] == board.values[0] or len(cells) > 1])
            for r, c in cells
        )
        trial = painted(grid, flips, mirror)
        if excess(target, trial) <= excess(target, grid):
            outcome = _judged(target, trial)
            if outcome[0] <= miss + 0.05 * rng.random():
                grid, (miss, puzzle, loose) = trial, outcome


def _judged(target: Target, grid: Grid) -> tuple[float, Puzzle, list[Cell]]:
    rules, board, deadline = target.rules, target.board, target.deadline
    puzzle = Puzzle(rules, target.shape, rules.clues_of(grid))
    known = settle(rules, board, puzzle.clues, deadline)
    loose = [cell for cell in board.cells if cell not in known]
    if len(loose) > 150:  # SAT might take very long
        return UNUSABLE + len(loose), puzzle, loose
    limit = 2 if target.solutions == 1 else 4 * target.solutions
    found = len(list(solutions(puzzle, limit=limit, timeout=deadline.remaining))) if loose else 1
    if target.solutions != 1:
        unknown = UNUSABLE * (found == limit)
        return target.count_miss(found) + unknown, puzzle, loose if found > target.solutions else []
    if found > 1:
        return UNUSABLE + len(loose), puzzle, loose
    return target.band_miss(target.ledger(puzzle)) if target.band else 0, puzzle, []
