"""Cross-validate the effort's two weights on Sudokus with measured human solving times.

Takes a collection whose records have "difficulty": {"D_TO": ...}.
"""

import argparse
from itertools import product

import numpy as np
from scipy.stats import spearmanr

import ohno_sat as oh
from ohno_sat.formats.reading import records
from ohno_sat.hints.effort import effort_of, moments
from ohno_sat.hints.reasoners import reasoner_for
from ohno_sat.hints.scoring import keep_ledger

WEIGHTS = list(product((0, 0.1, 0.3, 1), (0, 0.003, 0.01, 0.03)))  # naked single, stuck round


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection")
    times, blanks, scores, efforts = [], [], [], []
    for record in records(parser.parse_args().collection):
        puzzle = record.unwrap()
        start, solution = (
            reasoner_for(puzzle),
            next(oh.solutions(puzzle)),
        )
        solves = moments(start, solution)
        times.append(record.extras["difficulty"]["D_TO"])
        blanks.append(len(start.open))
        scores.append(keep_ledger(start, solution=solution).score)
        efforts.append(
            [effort_of(solves, {"naked single": n, "hidden single": 1}, s) for n, s in WEIGHTS]
        )
    times, efforts = np.array(times), np.array(efforts)

    def best(rows: np.ndarray) -> int:
        return int(np.argmax([spearmanr(column, times[rows])[0] for column in efforts[rows].T]))

    rng, held_out = np.random.default_rng(0), []
    for _ in range(20):
        folds = rng.permutation(len(times)) % 5
        for fold in range(5):
            test = folds == fold
            held_out.append(spearmanr(efforts[test, best(~test)], times[test])[0])
    print(f"{len(times)} puzzles; Spearman correlation with D_TO")
    print(f"blanks {spearmanr(blanks, times)[0]:.2f}, score {spearmanr(scores, times)[0]:.2f}")
    print(f"effort on held-out folds (5-fold, 20 times): {np.mean(held_out):.2f}")
    for weights, column in zip(WEIGHTS, efforts.T):
        print(f"weights {weights} on all: {spearmanr(column, times)[0]:.3f}")


if __name__ == "__main__":
    main()
