"""count, solve, check and cnf."""

import math
import time
from argparse import Namespace
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

import ohno_sat
from ohno_sat.base.errors import Declined, InputError
from ohno_sat.base.grid import PartialGrid, Shape, shape_text
from ohno_sat.cli.answering import (
    Answer,
    Stopped,
    answer_each,
    answer_records,
    complain,
    read_all,
    refuse_overwrite,
    show,
)
from ohno_sat.cli.converting import emit
from ohno_sat.formats import native
from ohno_sat.formats.reading import opened
from ohno_sat.formats.source import Record, Source, decoded
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.results import (
    AtLeast,
    Count,
    Estimate,
    Exact,
    Interrupted,
    Verdict,
    digits,
    stated_number,
)

_GLANCE_SECONDS, _GLANCE_CELLS = 1, 2500  # for asking whether the rules allow any grid


def count(options: Namespace) -> int:
    """Several puzzles share the jobs out. A single one gets them all."""
    if options.jobs == 1:
        return answer_each(options, _count)
    found = read_all(options)
    first = list(islice(found, 2))
    if len(first) == 1:
        return answer_records(options, partial(_count, jobs=options.jobs), first, 1)
    quietly = partial(_count, progress=False)
    return answer_records(options, quietly, chain(first, found), options.jobs)


def _count(options: Namespace, record: Record, **running: Any) -> Answer:
    names = (
        "method",
        "encoding",
        "solver",
        "limit",
        "timeout",
        "memory",
        "epsilon",
        "delta",
        "seed",
    )
    settings = {name: getattr(options, name) for name in names} | running
    counter = ohno_sat.count  # imported before the clock starts
    began = time.perf_counter()
    try:
        result = counter(record.unwrap(), **settings)
    except Interrupted as interrupted:
        raise Stopped(_count_answer(interrupted.result, time.perf_counter() - began)) from None
    seconds = time.perf_counter() - began
    if result.verdict == Verdict.NONE:
        _note_if_no_grid(record)
    return _count_answer(result, seconds)


def _note_if_no_grid(record: Record) -> None:
    """A puzzle has no solution. Say so if its clues are not to blame."""
    puzzle = record.unwrap()
    if not puzzle.clues or _plainly_no_grid(puzzle.rules, puzzle.shape):
        shape = shape_text(puzzle.shape)
        complain(f"note: {record.id}: no {shape} grid obeys the rules {puzzle.rules}")


@lru_cache(maxsize=64)
def _plainly_no_grid(rules: Family, shape: Shape) -> bool:
    empty = Puzzle(rules, shape)
    if empty.board.size <= _GLANCE_CELLS:
        with suppress(TimeoutError, Declined):
            return not list(ohno_sat.solutions(empty, limit=1, timeout=_GLANCE_SECONDS))
    return False


def count_fields(result: Count) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": result.kind, "count": digits(stated_number(result))}
    fields |= {"verdict": result.verdict, "method": result.method}
    if isinstance(result, AtLeast):
        fields["stopped_by"] = result.stopped_by
    elif isinstance(result, Estimate):
        epsilon = result.epsilon if math.isfinite(result.epsilon) else None  # JSON has no infinity
        fields |= {"low": digits(result.low), "high": digits(result.high)}
        fields |= {"epsilon": epsilon, "delta": result.delta}
    return fields


def _count_answer(result: Count, seconds: float) -> Answer:
    text = f"{result}, {result.verdict} ({result.method}, {seconds:.3f} s)"
    return Answer(count_fields(result) | {"seconds": round(seconds, 6)}, text)


def solve(options: Namespace) -> int:
    return answer_each(options, _solve)


def _solve(options: Namespace, record: Record) -> Answer:
    puzzle = record.unwrap()
    texts: list[str] = []
    wanted = max(2, options.limit)  # a second solution decides the verdict

    def answer(result: Count) -> Answer:
        shown = texts[: options.limit]
        fields = {"solutions": shown, "verdict": result.verdict}
        if isinstance(result, AtLeast):
            fields["stopped_by"] = result.stopped_by
        return Answer(fields, f"{result}, {result.verdict}\n" + "\n".join(shown))

    try:
        for grid in ohno_sat.solutions(
            puzzle,
            limit=wanted,
            timeout=options.timeout,
            encoding=options.encoding,
            solver=options.solver,
        ):
            texts.append(puzzle.text(grid))
    except TimeoutError:
        return answer(AtLeast(len(texts), "timeout"))
    except KeyboardInterrupt:
        raise Stopped(answer(AtLeast(len(texts), "interrupt"))) from None
    if not texts:
        _note_if_no_grid(record)
    return answer(AtLeast(wanted, "limit") if len(texts) == wanted else Exact(len(texts)))


def attempts_for(puzzles: list[Puzzle], path: str) -> list[PartialGrid]:
    with opened(path) as (name, stream):
        return native.read_attempts(Source(name, decoded(stream)), puzzles)


def check(options: Namespace) -> int:
    if options.files == ["-"] == [options.attempt]:
        raise InputError("the puzzle and the attempt cannot both come from standard input")
    found = list(read_all(options))
    attempts = attempts_for([record.unwrap() for record in found], options.attempt)
    for record, attempt in zip(found, attempts):
        broken = ohno_sat.check(record.unwrap(), attempt)
        lines = [f"  {violation.rule}: {violation.message}" for violation in broken]
        fields = {"valid": not broken, "violations": [violation._asdict() for violation in broken]}
        show(options, record, Answer(fields, "\n".join(["invalid", *lines]) if broken else "valid"))
    return 0


def cnf(options: Namespace) -> int:
    refuse_overwrite(options.out, options.files)
    found = read_all(options)
    record = next(found)
    puzzle = record.unwrap()
    if (second := next(found, None)) is not None:
        raise InputError(f"{second.id}: a DIMACS file holds one puzzle, and this is a second")
    formula = ohno_sat.to_cnf(puzzle, encoding=options.encoding, simplify=not options.no_simplify)
    lines = formula.dimacs_lines(f"{record.id}: rules {puzzle.rules}, encoding {options.encoding}")
    emit((line.encode() for line in lines), options.out)
    return 0
