"""Count, explain, grade and generate 0h n0 and its relatives.

The names in ``__all__`` are the public API. Each is imported on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from ohno_sat import results as results
from ohno_sat.version import __version__ as __version__

if TYPE_CHECKING:
    from ohno_sat.analysis import analyse
    from ohno_sat.certificates import certify
    from ohno_sat.compiler import to_cnf
    from ohno_sat.cores import conflict
    from ohno_sat.counting.blocking import solutions
    from ohno_sat.counting.select import count
    from ohno_sat.curves import uniqueness_curve
    from ohno_sat.errors import Assumption, Declined
    from ohno_sat.exporting import export
    from ohno_sat.families import family
    from ohno_sat.formats.pack import Pack
    from ohno_sat.formats.reading import load, load_all, parse
    from ohno_sat.formats.writing import dump
    from ohno_sat.generation.generator import generate
    from ohno_sat.generation.setter import minimise, rank_clues, repair
    from ohno_sat.grading import grade
    from ohno_sat.grid import Board, Clue, Line, Violation
    from ohno_sat.hinting import hint, steps
    from ohno_sat.plotting.boards import plot, plot_difference
    from ohno_sat.plotting.curves import plot_counts, plot_uniqueness
    from ohno_sat.plotting.heat import plot_heat
    from ohno_sat.plotting.steps import plot_steps
    from ohno_sat.puzzle import Puzzle, check
    from ohno_sat.rules import Family
    from ohno_sat.runs.runner import run
    from ohno_sat.runs.table import load_results
    from ohno_sat.sampling import sample
    from ohno_sat.sweeping import sweep, sweep_counts
    from ohno_sat.widget import edit, play

_HOMES = {
    "analysis": "analyse",
    "certificates": "certify",
    "compiler": "to_cnf",
    "cores": "conflict",
    "counting.blocking": "solutions",
    "counting.select": "count",
    "curves": "uniqueness_curve",
    "errors": "Assumption Declined",
    "exporting": "export",
    "families": "family",
    "formats.pack": "Pack",
    "formats.reading": "load load_all parse",
    "formats.writing": "dump",
    "generation.generator": "generate",
    "generation.setter": "minimise rank_clues repair",
    "grading": "grade",
    "grid": "Board Clue Line Violation",
    "hinting": "hint steps",
    "plotting.boards": "plot plot_difference",
    "plotting.curves": "plot_counts plot_uniqueness",
    "plotting.heat": "plot_heat",
    "plotting.steps": "plot_steps",
    "puzzle": "Puzzle check",
    "rules": "Family",
    "runs.runner": "run",
    "runs.table": "load_results",
    "sampling": "sample",
    "sweeping": "sweep sweep_counts",
    "widget": "edit play",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted([*_HOME_OF, "results"])


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'ohno_sat' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"ohno_sat.{_HOME_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
