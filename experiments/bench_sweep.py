"""CPU time of a sweep, against building a new formula at each of 20 clue ratios."""

import argparse
import time

from ohno_sat import count
from ohno_sat.cnf.solvers import DEFAULT_SOLVER
from ohno_sat.studies.measures import threshold
from ohno_sat.studies.trials import Trial, cross, draw

RATIOS = [i / 19 for i in range(20)]


def rebuild(trial: Trial) -> list[bool]:
    puzzles = (trial.puzzle(clues) for clues in trial.clue_numbers(RATIOS))
    return [count(puzzle, method="blocking", limit=2).verdict == "unique" for puzzle in puzzles]


def bisect(trial: Trial) -> list[bool]:
    unique_from = threshold(trial)["unique_from"]
    return [clues >= unique_from for clues in trial.clue_numbers(RATIOS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    answers, seconds = [], []
    for name, decide, solver in (
        ("rebuild at 20 ratios", rebuild, None),
        ("bisect on one SAT solver", bisect, DEFAULT_SOLVER),
        ("sweep's default", bisect, None),
    ):
        (setting,) = cross(rules="ohno", shape=9, solver=solver)
        began = time.process_time()
        answers.append([decide(draw(setting, 0, index)) for index in range(trials)])
        seconds.append(time.process_time() - began)
        print(f"{name}: {seconds[-1]:.2f} s CPU, {seconds[0] / seconds[-1]:.1f}x")
    if any(other != answers[0] for other in answers):
        raise SystemExit("the methods disagree")


if __name__ == "__main__":
    main()
