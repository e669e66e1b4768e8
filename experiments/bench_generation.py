"""How often generation hits its target, and how long it takes."""

import shutil
import statistics
import subprocess
import time

import ohno_sat as oh
from ohno_sat.hints.bands import BANDS

CASES = [
    *((rules, 9, {"band": band}, 10) for rules in ("sudoku", "ohno") for band in BANDS),
    ("ohno", 9, {"minimal": True}, 50),
    ("kuromasu", 10, {}, 50),
    *(("binary", 10, {"clues": clues}, 10) for clues in (30, 22, 18)),
]


def main() -> None:
    oh.generate("ohno", 4)
    print("| puzzle | target | on target | median (s) | slowest (s) |\n" + "| --- " * 5 + "|")
    for rules, side, target, number in CASES:
        seconds, hits = [], 0
        for seed in range(number):
            began = time.perf_counter()
            made = oh.generate(rules, side, seed=seed, **target)
            seconds.append(time.perf_counter() - began)
            if oh.count(made.puzzle, method="blocking", limit=2).verdict != "unique":
                raise SystemExit(f"not unique:\n{made.puzzle}")
            graded = "band" not in target or oh.grade(made.puzzle).band == target["band"]
            hits += made.on_target and graded
        wanted = ", ".join(f"{key} {value}" for key, value in target.items()) or "unique"
        times = f"{statistics.median(seconds):.3f} | {max(seconds):.3f}"
        print(f"| {rules} {side}x{side} | {wanted} | {hits}/{number} | {times} |", flush=True)
    if tatham := shutil.which("sgt-range") or shutil.which("sgt-range", path="/usr/games"):
        began = time.perf_counter()
        subprocess.run([tatham, "--generate", "200", "10x10"], check=True, capture_output=True)
        mean = (time.perf_counter() - began) / 200
        print(f"| Tatham's Range 10x10 | unique | | {mean:.3f} (mean) | |")


if __name__ == "__main__":
    main()
