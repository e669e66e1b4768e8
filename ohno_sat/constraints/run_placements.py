"""The complete solver for one nonogram line, on bit sets of positions."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ohno_sat.base.grid import Clue, Line
from ohno_sat.base.states import OPEN, Change, bits

IS_EMPTY, IS_FILLED = 1, 2
_MAY_BE_EMPTY = bytes.maketrans(b"\1\2\3", b"101")
_MAY_BE_FILLED = bytes.maketrans(b"\1\2\3", b"011")


class Placements(NamedTuple):
    """Over all ways to meet a clue: where each run starts, and what each cell can be."""

    starts: list[int]
    empty: int
    filled: int


def placements(runs: tuple[int, ...], line: tuple[int, ...]) -> Placements | None:
    size = len(line)
    if sum(runs) + len(runs) - 1 > size:
        return None
    backwards = bytes(line)[::-1]
    empty = int(backwards.translate(_MAY_BE_EMPTY), 2) | 1 << size  # a gap beyond the end
    filled = int(backwards.translate(_MAY_BE_FILLED), 2)

    def skip_right(positions: int) -> int:  # a carry runs along a stretch of empty cells
        return positions | ((positions & empty) + empty) ^ empty

    def skip_left(positions: int) -> int:
        stretch, distance = empty, 1
        while stretch:
            positions |= positions >> distance & stretch
            stretch &= stretch >> distance
            distance *= 2
        return positions

    fitting, reached = [], [skip_right(1)]
    for run in runs:
        fits = reached[-1] & empty >> run
        for offset in range(run):
            fits &= filled >> offset
        fitting.append(fits)
        reached.append(skip_right(fits << run + 1))
    if not reached[-1] >> size + 1:
        return None
    finishing = skip_left(1 << size + 1)
    may_empty, may_fill = reached[-1] & empty & finishing >> 1, 0
    starts = []
    for run, fits, before in zip(runs[::-1], fitting[::-1], reached[-2::-1]):
        starts.append(fits & finishing >> run + 1)
        finishing = skip_left(starts[-1])
        may_empty |= starts[-1] << run | before & empty & finishing >> 1
        for offset in range(run):
            may_fill |= starts[-1] << offset
    return Placements(starts[::-1], may_empty & (1 << size) - 1, may_fill)


@lru_cache(maxsize=1 << 14)
def forced_in_line(runs: tuple[int, ...], line: tuple[int, ...]) -> tuple[Change, ...] | None:
    """The open cells on which every placement agrees, or None if there is no placement.

    >>> forced_in_line((2,), (OPEN, OPEN, OPEN))
    ((1, 2),)
    """
    found = placements(runs, line)
    if found is None:
        return None
    return tuple(
        (i, IS_FILLED if found.filled >> i & 1 else IS_EMPTY)
        for i in bits(found.empty ^ found.filled)
        if line[i] == OPEN
    )


def runs_text(runs: tuple[int, ...]) -> str:
    return ",".join(map(str, runs)) or "0"


def line_runs(clues: Sequence[Clue]) -> dict[Line, tuple[int, ...]]:
    return {site: numbers for site, _, numbers in clues if isinstance(site, Line)}


def solve_line(
    runs: Mapping[Line, tuple[int, ...]], line: Line, states: tuple[int, ...]
) -> Sequence[Change] | None:
    return forced_in_line(runs[line], states) if line in runs else ()
