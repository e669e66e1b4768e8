"""generate, minimise and repair. Each prints collection records."""

import json
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import ohno_sat
from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Clue, Line, as_shape, shape_text, site_name
from ohno_sat.base.workers import parallel_map
from ohno_sat.cli.answering import Answer, answer_each, complain
from ohno_sat.cli.converting import emit
from ohno_sat.cli.explaining import site_json
from ohno_sat.cli.solving import count_fields
from ohno_sat.formats.collection import puzzle_fields
from ohno_sat.formats.source import Record
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.results import Verdict

_SUGGESTIONS = 10


def generate(options: Namespace) -> int:
    def chunks() -> Iterator[bytes]:
        made = parallel_map(partial(_generated, options), range(options.number), options.jobs)
        for position, record in enumerate(made):
            if not record["on_target"]:
                complain(f"note: {record['id']} is the nearest puzzle found, not on target")
            if options.json or (options.out or "").endswith(".jsonl"):
                yield (json.dumps(record) + "\n").encode()
            else:  # native text, with a comment line that readers take as the title
                title = f"# puzzle {record['id']}, {record['clues']} clues\n"
                yield ("====\n" * (position > 0) + title + record["puzzle"]).encode()

    emit(chunks(), options.out)
    return 0


def _generated(options: Namespace, position: int) -> dict[str, Any]:
    rules, shape = ohno_sat.family(options.rules or "ohno"), as_shape(options.shape)
    names = ("clues", "band", "solutions", "minimal", "symmetric", "max_number", "timeout")
    seed = f"{options.seed}/{position}" if position else options.seed
    made = ohno_sat.generate(
        rules, shape, seed=seed, **{name: getattr(options, name) for name in names}
    )
    return {
        "id": f"{rules}-{shape_text(shape)}-{options.seed}-{position + 1}",
        **puzzle_fields(made.puzzle),
        "clues": len(made.puzzle.clues),
        "on_target": made.on_target,
    } | ({"band": options.band} if options.band and made.on_target else {})


def _clue_json(puzzle: Puzzle, clue: Clue) -> dict[str, Any]:
    value = None if clue.value is None else puzzle.board.symbol(clue.value)
    return {"site": site_json(clue.site), "value": value, "numbers": clue.numbers}


def _clue_text(puzzle: Puzzle, clue: Clue) -> str:
    if clue.numbers or clue.value is None:
        what = ",".join(map(str, clue.numbers or (0,)))
    else:
        what = puzzle.board.name(clue.value)
    return f"{what} {'on' if isinstance(clue.site, Line) else 'at'} {site_name(clue.site)}"


def _record(puzzle: Puzzle, verdict: Verdict, lines: list[str], **more: Any) -> Answer:
    fields = {**puzzle_fields(puzzle), "clues": len(puzzle.clues), "verdict": verdict, **more}
    return Answer(fields, "\n".join([*lines, puzzle.text()]))


def _unsolvable(puzzle: Puzzle, timeout: float | None) -> Answer:
    clash = ohno_sat.conflict(puzzle, timeout=timeout) or ()
    cause = "; ".join(_clue_text(puzzle, clue) for clue in clash) or "the rules themselves"
    listed = [_clue_json(puzzle, clue) for clue in clash]
    return _record(puzzle, Verdict.NONE, [f"no solution; in conflict: {cause}"], conflict=listed)


def minimise(options: Namespace) -> int:
    return answer_each(options, _minimise)


def _minimise(options: Namespace, record: Record) -> Answer:
    puzzle = record.unwrap()
    verdict = ohno_sat.count(puzzle, limit=2, timeout=options.timeout).verdict
    if verdict == Verdict.NONE:
        return _unsolvable(puzzle, options.timeout)
    if verdict != Verdict.UNIQUE:
        return _record(
            puzzle, verdict, [f"left as it is: not proved unique ({verdict}); try repair"]
        )
    found = ohno_sat.minimise(
        puzzle, fewest=options.fewest, seed=options.seed, timeout=options.timeout
    )
    kept = len(found.puzzle.clues)
    summary, more = f"{len(puzzle.clues)} clues down to {kept}", {}
    if options.fewest:
        more = {"lower_bound": found.lower_bound, "optimal": found.lower_bound == kept}
        summary += (
            ", proved fewest" if more["optimal"] else f"; at least {found.lower_bound} are needed"
        )
    return _record(found.puzzle, verdict, [summary], **more)


def repair(options: Namespace) -> int:
    return answer_each(options, _repair)


def _repair(options: Namespace, record: Record) -> Answer:
    puzzle, deadline = record.unwrap(), Deadline(options.timeout)
    if ohno_sat.count(puzzle, limit=1, timeout=deadline.remaining).verdict == Verdict.NONE:
        return _unsolvable(puzzle, deadline.remaining)
    try:
        ranked = ohno_sat.rank_clues(puzzle, timeout=options.timeout and options.timeout / 3)
    except TimeoutError:
        ranked = []
    found = ohno_sat.repair(puzzle, seed=options.seed, timeout=deadline.remaining)
    added = "; ".join(_clue_text(puzzle, clue) for clue in found.added)
    lines = [f"added {added} (at least {found.lower_bound} needed)" if added else "already unique"]
    lines += [f"  {_clue_text(puzzle, clue)} alone leaves {n}" for clue, n in ranked[:3]]
    return _record(
        found.puzzle,
        Verdict.UNIQUE,
        lines,
        added=[_clue_json(puzzle, clue) for clue in found.added],
        lower_bound=found.lower_bound,
        candidates=[_clue_json(puzzle, c) | count_fields(n) for c, n in ranked[:_SUGGESTIONS]],
    )
