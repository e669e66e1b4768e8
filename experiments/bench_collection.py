"""Time and peak memory of counting 10,000 and 100,000 small puzzles from one file."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from ohno_sat import dump
from ohno_sat.studies.trials import cross, draw


def main() -> None:
    (setting,) = cross(rules="ohno", shape=5)
    puzzles = [draw(setting, 0, index).puzzle(12) for index in range(2000)]
    with tempfile.TemporaryDirectory() as folder:
        for number in (10_000, 100_000):
            path = Path(folder, "boards.jsonl")
            dump(islice(cycle(puzzles), number), path)
            began = time.perf_counter()
            command = [sys.executable, "-m", "ohno_sat", "count", "--json", str(path)]
            child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            exact = sum('"exact"' in line for line in child.stdout)
            peak = os.wait4(child.pid, 0)[2].ru_maxrss / 1024
            print(f"{exact} of {number} exact: {time.perf_counter() - began:.1f} s, {peak:.0f} MiB")


if __name__ == "__main__":
    main()
