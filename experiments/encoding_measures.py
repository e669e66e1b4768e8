"""Measures for the notebook on encodings."""

import ohno_sat as oh
from ohno_sat.counting.analysis import forced_cells
from ohno_sat.counting.ganak import count_models
from ohno_sat.studies.encoding_check import implied_literals
from ohno_sat.studies.trials import Trial


def propagation(trial: Trial, ratio: float) -> dict:
    """Of the open cells that the clues force, how many unit propagation alone finds."""
    puzzle = trial.puzzle(*trial.clue_numbers([ratio]))
    cnf = oh.to_cnf(puzzle, simplify=False, **trial.setting.sat_options)
    implied = implied_literals(cnf.clauses, cnf.variables)
    cells, given = sum(abs(x) <= cnf.cell_variables for x in implied), len(puzzle.givens)
    return {
        "clauses": len(cnf.clauses),
        "propagated": cells - given,
        "forced": len(forced_cells(puzzle)) - given,
    }


def unprojected(trial: Trial, ratio: float) -> dict:
    """The solutions, and the models that a counter reports when it counts every variable."""
    puzzle = trial.puzzle(*trial.clue_numbers([ratio]))
    cnf = oh.to_cnf(puzzle, **trial.setting.sat_options)
    models = count_models(cnf.clauses, cnf.variables, cnf.variables)
    return {"count": oh.count(puzzle), "models": oh.results.Exact(models)}
