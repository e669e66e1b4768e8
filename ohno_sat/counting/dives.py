"""Random descents through the solutions of any family, each with its weight (Knuth 1975)."""

from random import Random

from ohno_sat.base.grid import Grid
from ohno_sat.solving.incremental import Incremental


def dive(engine: Incremental, start: Grid, rng: Random) -> tuple[Grid, int]:
    """Fix each cell in turn to one of the values that still have a solution.

    The weight is one over the chance of this outcome, so its mean is the number of solutions.
    """
    f, grid, weight = engine.formula, start, 1
    chosen: list[int] = []
    for r, c in f.open_cells:
        witnesses = (
            grid if grid[r][c] == value else engine.solve([*chosen, f.variable((r, c), value)])
            for value in f.board.values
        )
        options = list(filter(None, witnesses))
        weight *= len(options)
        grid = rng.choice(options)
        chosen.append(f.variable((r, c), grid[r][c]))
    return grid, weight
