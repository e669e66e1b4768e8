"""Bounds on input, checked before anything is allocated. docs/formats.md states them."""

from ohno_sat.base.errors import InputError

MAX_SIDE = 1000
MAX_NUMBER = 9999
MAX_DOCUMENT_CHARS = 32 << 20  # one line of a streamed file, or the whole of any other
DEFAULT_MEMORY_MIB = 3072  # for the frontier
MAX_CLAUSES = 12_000_000
MAX_EXPORTED = 10_000
MAX_PLAYED_CELLS = 40_000
MAX_SETTINGS = 10_000
MAX_TRIALS = 100_000_000


def check_shape(height: int, width: int) -> tuple[int, int]:
    if height < 1 or width < 1:
        raise InputError(f"a board needs at least one row and one column, not {height}x{width}")
    if max(height, width) > MAX_SIDE:
        raise InputError(f"a {height}x{width} board exceeds the limit of {MAX_SIDE} cells a side")
    return height, width
