"""convert and export."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator

import ohno_sat
from ohno_sat.base.errors import InputError
from ohno_sat.base.files import replacing
from ohno_sat.cli.answering import complain, read_all, refuse_overwrite
from ohno_sat.formats.source import Record
from ohno_sat.formats.writing import encode


class _Readable:
    """The records that could be read. The others are reported, and set the exit status."""

    def __init__(self, options: Namespace) -> None:
        refuse_overwrite(options.out, options.files)
        self._options = options
        self.status = 0

    def __iter__(self) -> Iterator[Record]:
        held, passed = None, False
        for record in read_all(self._options):
            if held is not None:
                complain(held)
            held = record.error
            if held is None:
                passed = True
                yield record
            else:
                self.status = 2
        if held is not None:
            if not passed:
                raise InputError(held)  # so that no empty file takes the place of --out
            complain(held)


def emit(chunks: Iterable[bytes], out: str | None) -> None:
    if out is not None:
        with replacing(out) as stream:
            stream.writelines(chunks)
    elif hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.writelines(chunks)
    else:
        sys.stdout.writelines(chunk.decode() for chunk in chunks)


def convert(options: Namespace) -> int:
    if options.to == "pack" and options.out is None and sys.stdout.isatty():
        raise InputError("a pack is binary; add --out FILE")
    found = _Readable(options)
    emit(encode(found, options.to), options.out)
    return found.status


def export(options: Namespace) -> int:
    if options.to is None and options.out is None:
        raise InputError("name the kind of file with --to, or the file itself with --out")
    options.out = options.out or f"out/puzzles.{options.to}"
    found = _Readable(options)
    captioned = ((_caption(record), record.unwrap()) for record in found)
    settings = {"title": options.title, "key": not options.no_key, "timeout": options.timeout}
    ohno_sat.export(captioned, options.out, format=options.to, **settings)
    complain(f"wrote {options.out}")
    return found.status


def _caption(record: Record) -> str:
    name = record.extras.get("title") or (record.id if record.named else None)
    return "" if name is None else str(name)
