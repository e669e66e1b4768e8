"""Measures that choose their own grid, for the notebooks on difficulty and on fewest clues."""

import ohno_sat as oh
from ohno_sat.studies.trials import Trial


def generated(trial: Trial, clues: int) -> dict:
    """Grade a symmetric puzzle that the generator makes with this many clues."""
    rules, shape = trial.setting.rules, trial.setting.shape
    seed = f"{clues}/{trial.rng.random()}"  # so that two targets share no grid
    puzzle = oh.generate(rules, shape, clues=clues, symmetric=True, seed=seed).puzzle
    return {"clues": len(puzzle.clues), "score": oh.grade(puzzle).score}


def over_all_grids(trial: Trial) -> dict:
    """Bounds on the fewest clues of any unique puzzle, and the puzzle for the upper one."""
    rules, shape, seconds = trial.setting.rules, trial.setting.shape, trial.deadline.remaining
    found = oh.fewest_clues(rules, shape, timeout=seconds)
    return {
        "lower_bound": found.lower,
        "clues": found.upper,
        "puzzle": found.puzzle and str(found.puzzle),
        "timed_out": not found.is_exact,
    }
