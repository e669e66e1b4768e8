"""Collections: one JSON record a line, streamed."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from ohno_sat.errors import InputError
from ohno_sat.formats import native
from ohno_sat.formats.source import Record, Source, is_prose

_OWN_KEYS = ("id", "rules", "puzzle")


def detect(head: list[str]) -> bool:
    return any(line.startswith("{") for line in head)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("JSON nested too deeply, or with too long a number") from None


def read(source: Source) -> Iterator[Record]:
    started = False
    for number, text in source.lines():
        text = text.strip()
        title = not started and is_prose(text) and not text.startswith(("{", "["))
        if not text or text.startswith(("#", "//")) or title:
            continue
        started = True
        fields = {}
        try:
            with source.at(number):
                parsed = parse_json(text)
                if not isinstance(parsed, dict):
                    raise InputError('expected an object with "id", "rules" and "puzzle"')
                fields = parsed
                record = record_of(source, fields, f"{source.name}, line {number}")
        except InputError as error:
            record = Record(id=fields.get("id"), error=str(error))
        yield record


def record_of(source: Source, fields: dict[str, Any], place: str) -> Record:
    text = fields.get("puzzle")
    if not isinstance(text, str):
        raise InputError('the record has no "puzzle" text')
    inner = Source(f"{place}, puzzle", io.StringIO(text, None), source.spec or fields.get("rules"))
    found = list(native.read(inner))
    if len(found) != 1:
        raise InputError(f'"puzzle" holds {len(found)} puzzles; expected one')
    extras = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
    return Record(found[0].puzzle, fields.get("id"), extras)


def fields_of(record: Record) -> dict[str, Any]:
    puzzle = record.unwrap()
    return {"id": record.id, "rules": puzzle.rules.spec, "puzzle": puzzle.text(), **record.extras}


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield json.dumps(fields_of(record)) + "\n"
