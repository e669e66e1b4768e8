"""Choose a counting method, and report only what it proved."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from ohno_sat.cnf.cardinality import DEFAULT_ENCODING, ENCODINGS
from ohno_sat.cnf.complete import complete
from ohno_sat.compiler import compile_puzzle
from ohno_sat.counting.blocking import enumerate_grids
from ohno_sat.deadline import Deadline, OutOfTime
from ohno_sat.errors import at_least, one_of
from ohno_sat.puzzle import Puzzle
from ohno_sat.results import AtLeast, Count, Exact, Interrupted
from ohno_sat.sat import DEFAULT_SOLVER, check_solver

METHODS = ("auto", "blocking", "ganak")


def count(
    puzzle: Puzzle,
    *,
    method: str = "auto",
    encoding: str = DEFAULT_ENCODING,
    solver: str = DEFAULT_SOLVER,
    limit: int | None = None,
    timeout: float | None = None,
) -> Count:
    """Count the solutions.

    >>> from ohno_sat import parse
    >>> count(parse("...\\n.2.\\n...")).value
    64
    """
    one_of(method, METHODS, "method")
    one_of(encoding, ENCODINGS, "encoding")
    if limit is not None:
        at_least(limit, 1, "limit")
    job = _Job(puzzle, encoding, check_solver(solver), limit, Deadline(timeout))
    try:
        total = getattr(job, method)()
    except OutOfTime:
        return AtLeast(job.found, "timeout", job.method)
    except KeyboardInterrupt:
        raise Interrupted(AtLeast(job.found, "interrupt", job.method)) from None
    if limit is not None and total >= limit:
        return AtLeast(limit, "limit", job.method)
    return Exact(total, job.method)


@dataclass
class _Job:
    puzzle: Puzzle
    encoding: str
    solver: str
    limit: int | None
    deadline: Deadline
    found: int = 0
    method: str = "blocking"

    def blocking(self, most: int | None = None) -> int:
        grids = enumerate_grids(self.puzzle, self.encoding, self.solver, self.deadline, self.limit)
        with closing(grids):
            for _ in islice(grids, most):
                self.found += 1
        return self.found

    def ganak(self, first: int = 2) -> int:
        from ohno_sat.counting.external import GanakRun

        if self.blocking(first) < first:
            return self.found
        self.method = "ganak"
        with GanakRun(complete(compile_puzzle(self.puzzle, self.encoding, self.deadline))) as run:
            return run.result(self.deadline)

    def auto(self) -> int:
        return self.ganak(500)
