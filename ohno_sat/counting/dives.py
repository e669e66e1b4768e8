"""Random descents through the solutions of any family, each with its weight (Knuth 1975)."""

import math
from random import Random

from ohno_sat.base.grid import Grid
from ohno_sat.constraints.planes import filling_of
from ohno_sat.counting.estimating import Run, Runs, Shares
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


def dived_runs(engine: Incremental, start: Grid, rng: Random) -> Runs:
    """For rules that the kernel does not take. A run is the mean weight of some dives."""
    board = engine.formula.board

    def run(dives: int) -> Run:
        found = [dive(engine, start, rng) for _ in range(dives)]
        total = sum(weight for _, weight in found)
        shares: Shares = {}
        for grid, weight in found:
            for pair in enumerate(filling_of(board, grid)):
                shares[pair] = shares.get(pair, 0) + weight / total
        return Run(math.log(total) - math.log(dives), shares)

    return Runs(iter([run]), 1, 1000, len(board.values) ** len(engine.formula.open_cells))
