"""Write files whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    import pandas as pd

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


def write_csv(table: "pd.DataFrame", path: PathLike) -> None:
    """Write a table in which no text can become a spreadsheet formula."""

    def as_text(value: object) -> object:
        risky = isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r\n"))
        return f"'{value}" if risky else value

    safe = table.copy()
    for name in safe.columns:
        if safe[name].dtype.kind == "O":
            safe[name] = safe[name].astype(object).map(as_text)
    with replacing(path) as stream:
        safe.rename(columns=as_text).to_csv(stream, index=False, lineterminator="\n")
