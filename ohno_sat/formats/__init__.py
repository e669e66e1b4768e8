"""Read and write puzzle files."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

from ohno_sat.errors import InputError, one_of
from ohno_sat.files import PathLike
from ohno_sat.formats import collection, native
from ohno_sat.formats.source import Record, Source, decoded
from ohno_sat.puzzle import Puzzle
from ohno_sat.rules import Family

READERS = {"jsonl": collection.read, "grid": native.read}


@contextmanager
def opened(path: PathLike, rules: str | Family | None = None) -> Iterator[Source]:
    name = os.fspath(path)
    try:
        if name == "-":
            yield Source("standard input", decoded(sys.stdin.buffer), rules)
        else:
            with open(name, "rb") as stream:
                yield Source(name, decoded(stream), rules)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


def _records(source: Source, format: str | None) -> Iterator[Record]:
    if not source.head:
        raise source.error(None, "empty; expected a puzzle")
    format = format or ("jsonl" if collection.detect(source.head) else "grid")
    found = READERS[one_of(format, READERS, "format")](source)
    first = list(islice(found, 2))
    if not first:
        raise source.error(None, "no puzzle found")
    for number, record in enumerate(chain(first, found), 1):
        name = source.name if len(first) == 1 else f"{source.name}#{number}"
        yield record if record.id is not None else replace(record, id=name)


def records(
    path: PathLike, *, rules: str | Family | None = None, format: str | None = None
) -> Iterator[Record]:
    with opened(path, rules) as source:
        yield from _records(source, format)


def load(path: PathLike, *, rules: str | Family | None = None, format: str | None = None) -> Puzzle:
    return next(records(path, rules=rules, format=format)).unwrap()


def parse(text: str, *, rules: str | Family | None = None, format: str | None = None) -> Puzzle:
    return next(_records(Source("text", io.StringIO(text, None), rules), format)).unwrap()
