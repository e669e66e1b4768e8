"""How often an estimate falls within its stated bound of the exact count."""

import ohno_sat as oh
from ohno_sat.studies.trials import cross, draw

CASES = [("ohno", 10, 8, 100), ("kuromasu", 12, 3, 20), ("binary", 6, 2, 10)]


def main() -> None:
    print("| boards | clues | within 10% | largest error |\n" + "| --- " * 4 + "|")
    for rules, side, clues, number in CASES:
        (setting,) = cross(rules=rules, shape=side, red_density=0.25 if rules == "ohno" else None)
        errors = []
        for index in range(number):
            puzzle = draw(setting, 1, index).puzzle(clues)
            about = oh.count(puzzle, method="approx", epsilon=0.1, delta=0.05, seed=index).about
            errors.append(abs(about - oh.count(puzzle).value) / about)
        within = sum(error <= 0.1 for error in errors)
        print(f"| {rules} {side}x{side} | {clues} | {within}/{number} | {max(errors):.1%} |")


if __name__ == "__main__":
    main()
