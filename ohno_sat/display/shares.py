"""Show a cell's share of the solutions, so that only what was proved looks certain."""

from ohno_sat.base.grid import Cell, entries
from ohno_sat.counting.analysis import Analysis


def proved_cells(analysis: Analysis) -> set[Cell]:
    """A share of 0 or 1 proves nothing: it may be estimated, or rounded."""
    if (counts := analysis.value_counts) is not None:
        return {cell for cell, numbers in entries(counts) if max(numbers) == sum(numbers)}
    forced = {cell for cell, value in entries(analysis.forced or ()) if value is not None}
    return forced | set(analysis.puzzle.givens)


def percent(share: float) -> int:
    """For a cell that is not proved, so never 0 or 100."""
    return min(99, max(1, round(100 * share)))
