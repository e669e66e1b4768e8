"""Count, explain, grade and generate 0h n0 and its relatives.

The names in ``__all__`` are the public API. Each is imported on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from ohno_sat.version import __version__ as __version__

_HOMES = {
    "certificates": "certify",
    "cores": "conflict",
    "generation.generator": "generate",
    "generation.setter": "minimise rank_clues repair",
    "grading": "grade",
    "hinting": "hint steps",
    "plotting.steps": "plot_steps",
    "analysis": "analyse",
    "sampling": "sample",
    "plotting.heat": "plot_heat",
    "compiler": "to_cnf",
    "counting.blocking": "solutions",
    "counting.select": "count",
    "curves": "uniqueness_curve",
    "families": "family",
    "formats.pack": "Pack",
    "formats.reading": "load load_all parse",
    "formats.writing": "dump",
    "grid": "Clue Line",
    "plotting.boards": "plot plot_difference",
    "plotting.curves": "plot_counts plot_uniqueness",
    "puzzle": "Puzzle check",
    "sweeping": "sweep sweep_counts",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'ohno_sat' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"ohno_sat.{_HOME_OF[name]}"), name)
    return globals()[name]
