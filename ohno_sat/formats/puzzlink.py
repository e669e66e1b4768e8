"""puzz.link URLs, and the pzprv3 files of the same program."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from ohno_sat.base.errors import InputError, excerpt
from ohno_sat.base.grid import Shape
from ohno_sat.base.limits import check_shape
from ohno_sat.formats.cells import from_runs, from_tokens, spec_among, to_runs, to_tokens
from ohno_sat.formats.source import Record, Source, is_prose, whole_number, words
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle

_TYPES = {"kurodoko": "kuromasu", "nonogram": "nonogram", "sudoku": "sudoku"}
URL = re.compile(
    r"(?:\?|^(?=kurodoko|nonogram|sudoku))(?:[^/&?\s]*&)*(?P<type>[a-z][a-z0-9-]*)(?:_edit|_play)?/"
    r"(?:[^0-9/\s][^/\s]*/)?(?P<width>[0-9]+)/(?P<height>[0-9]+)(?:/(?P<body>[^\s/\"',;<>)]*))?",
    re.IGNORECASE,
)
_SLOT = re.compile(r"(?P<gap>[g-z])|(?P<hex>[0-9a-f]|-[0-9a-f]{2}|\+[0-9a-f]{3})|\.")


def _rules(source: Source, kind: str) -> Family:
    if kind.lower() not in _TYPES:
        raise InputError(f"type {excerpt(kind)} is not supported; only {', '.join(_TYPES)}")
    return source.rules_for(_TYPES[kind.lower()])


def _margins(shape: Shape) -> tuple[int, int]:
    """The slots for a column's clue and for a row's."""
    return (shape[0] + 1) // 2, (shape[1] + 1) // 2


def detect_url(source: Source) -> bool:
    return any(URL.search(line[:2000]) for line in source.head)


def read_url(source: Source) -> Iterator[Record]:
    def board(text: str) -> Puzzle | None:
        match = URL.search(unquote(text))
        if text.startswith(("#", "//")) or (match is None and is_prose(text) and "?" not in text):
            return None
        if match is None:
            raise InputError("expected a URL such as https://puzz.link/p?kurodoko/3/2/3g.i")
        rules = _rules(source, match["type"])
        shape = check_shape(*(whole_number(match[side], side) for side in ("height", "width")))
        slots = _read_slots((match["body"] or "").lower())
        if match["type"].lower() != "nonogram":
            return from_tokens(rules, shape, slots)
        above, left = _margins(shape)
        lines, start = [], 0
        for size in [above] * shape[1] + [left] * shape[0]:
            own = [slots.pop(slot) for slot in range(start, start + size) if slot in slots]
            lines.append(tuple(whole_number(run, "a run") for run in reversed(own)))
            start += size
        if slots:
            raise InputError("more clues than the board has room for")
        return from_runs(rules, lines[shape[1] :], lines[: shape[1]])

    return source.each_line(board)


def _read_slots(body: str) -> dict[int, str]:
    slots, slot, position = {}, 0, 0
    while position < len(body):
        match = _SLOT.match(body, position)
        if match is None:
            raise InputError(f"character {position + 1} of the body: unexpected {body[position]!r}")
        position = match.end()
        if match["gap"]:
            slot += ord(match["gap"]) - ord("f")
        else:
            slots[slot] = str(int(match["hex"].lstrip("-+"), 16)) if match["hex"] else "?"
            slot += 1
    return slots


def write_url(record: Record) -> str:
    puzzle = record.unwrap()
    spec = spec_among(puzzle, _TYPES.values())
    height, width = puzzle.shape
    slots, total = to_tokens(puzzle), height * width
    if spec == "nonogram":
        rows, columns = to_runs(puzzle)
        total = 0
        for lines, size in zip((columns, rows), _margins(puzzle.shape)):
            for runs in lines:
                if len(runs) > size:
                    raise InputError(f"it has room for {size} runs in a line, not {len(runs)}")
                slots |= {total + i: str(run) for i, run in enumerate(reversed(runs))}
                total += size
    kind = next(kind for kind in _TYPES if _TYPES[kind] == spec)
    return f"https://puzz.link/p?{kind}/{width}/{height}/{_write_slots(slots, total)}\n"


def _write_slots(slots: Mapping[int, str], total: int) -> str:
    parts, position = [], 0
    for slot in (*sorted(slots), total):
        whole, rest = divmod(slot - position, 20)
        parts.append("z" * whole + chr(ord("f") + rest) * (rest > 0))
        position = slot + 1
        if (token := slots.get(slot)) == "O":
            parts.append(".")
        elif token == "#":
            raise InputError("it has no given red cells")
        elif token is not None:
            if (n := int(token)) > 4095:
                raise InputError("its numbers end at 4095")
            parts.append(f"{n:x}" if n < 16 else f"-{n:02x}" if n < 256 else f"+{n:03x}")
    return "".join(parts)


def detect_file(source: Source) -> bool:
    return any(line.lower().startswith("pzprv3") for line in source.head)


def read_file(source: Source) -> Iterator[Record]:
    lines = [(n, words(part)) for n, text in source.document() for part in text.split("/")]
    lines = [(number, tokens) for number, tokens in lines if tokens]
    for start, (number, tokens) in enumerate(lines):
        if tokens[0].lower().startswith("pzprv3"):
            with source.at(number):
                yield Record(_file_puzzle(source, (lines[i] for i in range(start + 1, len(lines)))))


def _file_puzzle(source: Source, lines: Iterator[tuple[int, list[str]]]) -> Puzzle:
    def row(length: int) -> list[str]:
        number, tokens = next(lines, (None, []))
        if number is None:
            raise InputError("the file ends before the puzzle does")
        if len(tokens) != length:
            raise source.error(number, f"expected {length} entries, found {len(tokens)}")
        return tokens

    kind = row(1)[0].lower()
    rules = _rules(source, kind)
    height = whole_number(row(1)[0], "the height")
    width = height if kind == "sudoku" else whole_number(row(1)[0], "the width")
    shape = check_shape(height, width)
    if kind != "nonogram":
        cells = [token for _ in range(height) for token in row(width)]
        return from_tokens(rules, shape, {i: "?" if t == "-" else t for i, t in enumerate(cells)})
    above, left = _margins(shape)
    sheet = [row(left + width) for _ in range(above + height)]
    margins = [tokens[:left] for tokens in sheet[above:]] + [*zip(*sheet[:above])][left:]
    clues = [tuple(whole_number(t.lstrip("c"), "a run") for t in m if t != ".") for m in margins]
    return from_runs(rules, clues[:height], clues[height:])
