"""Write files whole or not at all."""

import codecs
import csv
import math
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a scratch file that takes the place of ``path`` only if the block succeeds."""
    if Path(path).exists() and not Path(path).is_file():
        with open(path, "wb") as device:  # such as /dev/stdout, which must not be replaced
            yield device
        return
    target = Path(path).resolve()
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(scratch, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        os.replace(scratch, target)
    except OSError as error:
        if error.filename in (None, str(scratch)):
            error.filename = os.fspath(path)
        raise
    finally:
        if scratch.exists():
            scratch.unlink()


def write_csv(columns: Iterable[str], rows: Iterable[Iterable[object]], path: PathLike) -> None:
    """Write a table in which no text can become a spreadsheet formula."""
    with replacing(path) as stream:
        writer = csv.writer(codecs.getwriter("utf-8")(stream, "backslashreplace"))
        writer.writerows(map(_csv_cell, row) for row in chain([columns], rows))


def _csv_cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r\n")):
        return f"'{value}"
    return None if isinstance(value, float) and math.isnan(value) else value
