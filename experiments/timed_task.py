"""Time one task, read as JSON from standard input, with whichever ohno_sat is on the path.

Only the public API of 1.0 is used, so the same script measures any checkout.
"""

import json
import resource
import sys
import time
from pathlib import Path

import ohno_sat as oh


def peak_mib() -> float:
    status = Path("/proc/self/status")  # rusage would include the parent's peak
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def count(puzzles: list[list[str]], **options: float) -> dict[str, object]:
    """Each puzzle is its rules and its text. A count that was stopped early is None."""
    parsed = [oh.parse(text, rules=rules) for rules, text in puzzles]
    for rules, text in (("ohno", "..\n.1"), ("binary", "..\n..")):
        oh.count(oh.parse(text, rules=rules), **options)
    began = time.perf_counter()
    results = [oh.count(puzzle, **options) for puzzle in parsed]
    return {
        "seconds": time.perf_counter() - began,
        "counts": [result.value if result.kind == "exact" else None for result in results],
        "verdicts": [result.verdict for result in results],
        "methods": [result.method for result in results],
    }


def sweep(rules: str, shape: int, trials: int) -> dict[str, object]:
    oh.sweep(rules, 4, trials=2, progress=False)
    began = time.perf_counter()
    oh.sweep(rules, shape, trials=trials, progress=False)
    return {"seconds": time.perf_counter() - began}


if __name__ == "__main__":
    name, arguments = json.load(sys.stdin)
    answer = {"count": count, "sweep": sweep}[name](**arguments)
    json.dump(answer | {"peak_mib": peak_mib(), "package": oh.__file__}, sys.stdout)
