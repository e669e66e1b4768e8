"""Measures that only the notebooks need. They also show how to write your own."""

from math import isqrt, log2
from statistics import fmean

from pysat.solvers import Solver

import ohno_sat as oh
from ohno_sat.counting.analysis import forced_cells
from ohno_sat.counting.ganak import count_models
from ohno_sat.hints.reasoners import reasoner_for
from ohno_sat.hints.scoring import GUESS, GUESS_TIER, STUCK_COST, keep_ledger
from ohno_sat.studies.trials import Trial


def unique(trial: Trial) -> dict:
    """Whether all of a grid's clues leave it the only solution."""
    puzzle = trial.puzzle(len(trial.clues))
    found = list(oh.solutions(puzzle, limit=2, timeout=trial.deadline.remaining))
    return {"unique": len(found) == 1}


def unseen(trial: Trial, ratios: list[float]) -> list[dict]:
    """The bits of ambiguity, and an estimate of those that lie out of every number's sight."""
    rows = []
    for clues in trial.clue_numbers(ratios):
        found = oh.analyse(trial.puzzle(clues))
        bits = {"bits": round(log2(found.count.value), 3), "unseen": round(found.unseen.bits, 3)}
        rows.append({"clues": clues, **bits})
    return rows


def forum_puzzle(trial: Trial) -> dict:
    """The forum thread's generator keeps a quarter to a little over a third of the clues."""
    cells = trial.setting.sites
    clues = trial.rng.randint(cells // 4, cells // 3 + isqrt(cells) // 2)
    return {"clues": clues, "count": oh.count(trial.puzzle(clues))}


def propagation(trial: Trial, ratio: float) -> dict:
    """Of the open cells that the clues force, how many unit propagation alone finds."""
    puzzle = trial.puzzle(*trial.clue_numbers([ratio]))
    cnf = oh.to_cnf(puzzle, encoding=trial.setting.encoding, simplify=False)
    switch = cnf.variables + 1  # a solver reports only what an assumption implies
    with Solver(bootstrap_with=[[-switch, *clause] for clause in cnf.clauses]) as solver:
        implied = sum(abs(x) <= cnf.cell_variables for x in solver.propagate([switch])[1])
    given = len(puzzle.clues)
    return {"propagated": implied - given, "forced": len(forced_cells(puzzle)) - given}


def unprojected(trial: Trial, ratio: float) -> dict:
    """The solutions, and the models that a counter reports when it counts every variable."""
    puzzle = trial.puzzle(*trial.clue_numbers([ratio]))
    cnf = oh.to_cnf(puzzle, encoding=trial.setting.encoding)
    models = count_models(cnf.clauses, cnf.variables, cnf.variables)
    return {"count": oh.count(puzzle), "models": oh.results.Exact(models)}


def ambiguous_play(trial: Trial) -> dict:
    """Play a puzzle with a random number of clues. A choice that no technique makes is free."""
    clues = round(trial.setting.sites * trial.rng.uniform(0.2, 0.6))
    puzzle = trial.puzzle(clues)
    reasoner = reasoner_for(puzzle, trial.deadline)
    ledger = keep_ledger(reasoner, solution=trial.grid)
    score = ledger.score - STUCK_COST[GUESS_TIER] * ledger.techniques[GUESS]
    return {"clues": clues, "count": oh.count(puzzle), "score": score}


def unique_play(trial: Trial) -> dict:
    """Grade a minimal puzzle with a few clues put back, and count it with each clue left out."""
    full = trial.puzzle(len(trial.clues))
    kept = oh.minimise(full, seed=trial.index).puzzle.clues
    spare = [clue for clue in trial.clues if clue not in kept]
    puzzle = full.with_clues([*kept, *spare[: trial.rng.randint(0, len(kept) // 2)]])
    without = (puzzle.with_clues(set(puzzle.clues) - {clue}) for clue in puzzle.clues)
    slack = fmean(log2(oh.count(weaker).value) for weaker in without)
    return {"clues": len(puzzle.clues), "slack": round(slack, 4), "score": oh.grade(puzzle).score}
