"""The one-line and coordinate forms of 0h n0, and the coordinate form of Kuromasu."""

import re
from collections.abc import Iterator
from math import isqrt

from ohno_sat.base.errors import InputError, excerpt
from ohno_sat.base.grid import Shape, shape_text
from ohno_sat.base.limits import check_shape
from ohno_sat.families import family
from ohno_sat.formats.cells import from_tokens
from ohno_sat.formats.source import Record, Source, is_prose, whole_number, words
from ohno_sat.model.puzzle import Puzzle

_LINE = re.compile(r"[-._rb0-9]+", re.IGNORECASE)


def detect_line(source: Source) -> bool:
    lines = [line.strip('",;') for line in source.data_head]
    boards = [
        line for line in lines if _LINE.fullmatch(line) and isqrt(len(line)) ** 2 == len(line)
    ]
    if not source.may_be("ohno") or not boards or 2 * len(boards) < len(lines):
        return False
    if any(re.search("[rb]", line, re.IGNORECASE) for line in boards):
        return len(lines) == 1 or {len(line) for line in lines} != {len(lines)}
    return len(lines) == 1 and len(lines[0]) >= 16 and "-" in lines[0]


def read_line(source: Source) -> Iterator[Record]:
    def board(text: str) -> Puzzle | None:
        if is_prose(text) or not (text := text.strip('",;')):
            return None
        side = isqrt(len(text))
        if side * side != len(text):
            raise InputError(f"{len(text)} cells do not make a square board")
        shape = check_shape(side, side)
        tokens = dict(enumerate(text.lower().replace("r", "#").replace("b", "O")))
        return from_tokens(source.rules_for("ohno"), shape, tokens)

    return source.each_line(board)


def _records(source: Source) -> list[tuple[int, list[str]]]:
    lines = ((number, text) for number, text in source.document() if not is_prose(text))
    return [(n, words(text.lower())) for n, text in lines if words(text) and text[0] != "#"]


def _place(tokens: dict[int, str], shape: Shape, fields: list[str]) -> None:
    if len(fields) != 3:
        raise InputError(f"expected a row, a column and a value, found {excerpt(' '.join(fields))}")
    row, column = whole_number(fields[0], "the row"), whole_number(fields[1], "the column")
    if row >= shape[0] or column >= shape[1]:
        raise InputError(f"cell {row} {column} is outside the {shape_text(shape)} board")
    token = "#" if fields[2] == "w" else fields[2]
    rules = family("ohno")
    rules.read_cell(rules.board(shape), (row, column), token)
    if tokens.setdefault(row * shape[1] + column, token) != token:
        raise InputError(f"cell {row} {column} already has another value")


def detect_coords(source: Source) -> bool:
    lines = [" ".join(words(line)) for line in source.data_head]
    triples = [re.fullmatch(r"[0-9]+ [0-9]+ ([0-9]+|[Ww])", line) for line in lines[1:]]
    headed = bool(lines and re.fullmatch(r"[0-9]+ [0-9]+", lines[0]))
    return source.may_be("ohno") and headed and 3 * sum(map(bool, triples)) > 2 * len(triples)


def read_coords(source: Source) -> Iterator[Record]:
    boards: list[tuple[int, Shape, dict[int, str]]] = []
    for number, fields in _records(source):
        with source.at(number):
            # A row with a field missing looks like a header, so only a square one starts anew.
            if len(fields) == 2 and (not boards or fields[0] == fields[1] != "0"):
                shape = check_shape(*(whole_number(field, "the size") for field in fields))
                boards.append((number, shape, {}))
            elif boards:
                _place(boards[-1][2], boards[-1][1], fields)
            else:
                raise InputError("expected the two dimensions")
    for number, shape, tokens in boards:
        with source.at(number):
            yield Record(from_tokens(source.rules_for("ohno"), shape, tokens))


def detect_kit(source: Source) -> bool:
    return any(re.fullmatch(r"[wh][\s,;]+[0-9]+[,;]*", line.lower()) for line in source.head)


def read_kit(source: Source) -> Iterator[Record]:
    sides: dict[str, int] = {}
    tokens: dict[int, str] = {}

    def shape() -> Shape:
        if len(sides) < 2:
            raise InputError("expected 'w COLUMNS' and 'h ROWS' first")
        return check_shape(sides["h"], sides["w"])

    number = 1
    for number, (key, *fields) in _records(source):
        with source.at(number):
            if key in ("w", "h") and len(fields) == 1:
                if key in sides:
                    yield Record(from_tokens(source.rules_for("kuromasu"), shape(), tokens))
                    sides, tokens = {}, {}
                sides[key] = whole_number(fields[0], key)
            elif key == "c":
                _place(tokens, shape(), fields)
            else:
                raise InputError(f"expected a w, h or c line, found {excerpt(key)}")
    with source.at(number):
        yield Record(from_tokens(source.rules_for("kuromasu"), shape(), tokens))
