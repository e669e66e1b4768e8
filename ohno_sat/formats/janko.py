"""janko-style text: a line with the size, then rows of tokens or a nonogram's clues."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ohno_sat.base.errors import InputError
from ohno_sat.base.grid import Shape
from ohno_sat.base.limits import check_shape
from ohno_sat.families import family
from ohno_sat.formats.cells import from_runs
from ohno_sat.formats.native import puzzle_of
from ohno_sat.formats.source import Record, Source, is_prose, needs_rules, whole_number, words
from ohno_sat.formats.table import Row, Table
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle

_FAMILIES = ("kuromasu", "binary-distinct_lines", "sudoku", "nonogram")


def detect(source: Source) -> bool:
    lines = [words(line) for line in source.data_head]
    if len(lines) < 2 or not re.fullmatch(r"[0-9]{1,15} [0-9]{1,15}", " ".join(lines[0])):
        return False
    if source.rules and source.rules.has_line_clues:
        return True
    if all(len(tokens) == 2 for tokens in lines):  # perhaps a native grid of two columns
        dashes = any("-" in tokens for tokens in lines)
        return dashes and lines[0][1] == "2" and int(lines[0][0]) < len(lines)
    return len(lines[1]) == int(lines[0][1]) or not any("." in tokens for tokens in lines)


def read(source: Source) -> Iterator[Record]:
    rows = [(n, words(text)) for n, text in source.document() if words(text) and not is_prose(text)]
    position = 0
    previous: Puzzle | None = None
    while position < len(rows):
        number, header = rows[position]
        with source.at(number):
            if len(header) != 2:
                raise InputError("expected a line 'ROWS COLUMNS'")
            shape = check_shape(*(whole_number(word, "the size") for word in header))
            body = rows[position + 1 : position + 1 + sum(shape)]
            if previous and previous.shape == shape and _is_answer(body[: shape[0]]):
                position, previous = position + 1 + shape[0], None
                continue
            if source.rules is None:
                raise needs_rules("janko-style text", _fitting(source, shape, body))
            previous = _puzzle(source, source.rules, shape, body)
        yield Record(previous)
        position += 1 + (sum(shape) if source.rules.has_line_clues else shape[0])


def _is_answer(body: list[Row]) -> bool:
    tokens = {token.lower() for _, row in body for token in row}
    return "x" in tokens or (
        not tokens & {"-", "_", "."}
        and len({len(row) for _, row in body}) == 1
        and len(body[0][1]) >= len(body)
    )


def _fitting(source: Source, shape: Shape, body: list[Row]) -> list[str]:
    fitting = []
    for spec in _FAMILIES:
        with suppress(InputError):
            _puzzle(source, family(spec), shape, body)
            fitting.append(spec)
    return fitting or list(_FAMILIES)


def _puzzle(source: Source, rules: Family, shape: Shape, body: list[Row]) -> Puzzle:
    height, width = shape
    wanted = height + width if rules.has_line_clues else height
    if len(body) < wanted:
        raise InputError(f"the size calls for {wanted} more lines, but {len(body)} follow")
    if rules.has_line_clues:
        lines = []
        for number, tokens in body:
            with source.at(number):
                lines.append(tuple(whole_number(token, "a run") for token in tokens))
        return from_runs(rules, lines[width:], lines[:width])
    body = body[:height]
    for number, tokens in body:
        if len(tokens) != width:
            raise source.error(
                number, f"ragged row: {len(tokens)} cells, but the size says {width}"
            )
    if rules.board(shape).symbols == ("0", "1"):
        used = {token for _, tokens in body for token in tokens}
        if {"0", "2"} <= used:
            raise InputError("a binary puzzle is written with 1 and 2, or with 0 and 1")
        if "0" not in used:
            body = [(n, [{"1": "0", "2": "1"}.get(t, t) for t in tokens]) for n, tokens in body]
    return puzzle_of(source, Table(body), rules)
