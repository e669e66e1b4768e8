"""The rules as a player would check them. Shares nothing with the encoder or the counters."""

import re
from collections.abc import Iterator, Sequence
from operator import add

from ohno_sat.base.grid import Cell, Grid, Violation, site_name, site_names

RED, BLUE = 0, 1


def _others_in_run(line: Sequence[int]) -> list[int]:
    counts: list[int] = []
    for run in bytes(line).split(bytes([RED])):
        counts += [len(run) - 1] * len(run)
        counts.append(0)
    counts.pop()
    return counts


def visibility(grid: Grid) -> list[list[int]]:
    """How many other blues each blue sees (0 for a red), in time linear in the board.

    >>> visibility(((1, 1, 0), (1, 0, 1)))
    [[2, 1, 0], [1, 0, 0]]
    """
    down = zip(*map(_others_in_run, zip(*grid)))
    return [list(map(add, _others_in_run(row), column)) for row, column in zip(grid, down)]


def lone_blues(grid: Grid) -> Iterator[Violation]:
    for r, (row, seen) in enumerate(zip(grid, visibility(grid))):
        for c in [c for c, others in enumerate(seen) if not others and row[c] == BLUE]:
            message = f"the blue at {site_name((r, c))} has no blue neighbour"
            yield Violation("no_lone_blue", ((r, c),), message)


def touching_reds(grid: Grid) -> Iterator[Violation]:
    two_reds = re.compile(b"(?=\0\0)")
    for across, lines in ((True, grid), (False, zip(*grid))):
        for i, line in enumerate(lines):
            for match in two_reds.finditer(bytes(line)):
                j = match.start()
                pair = ((i, j), (i, j + 1)) if across else ((j, i), (j + 1, i))
                yield Violation("reds_apart", pair, f"the reds at {site_names(pair)} touch")


def cut_off_blues(grid: Grid) -> Iterator[Violation]:
    """Every blue region but the largest."""
    stride = len(grid[0]) + 1
    unvisited = bytearray(b"\0".join(map(bytes, grid)) + bytes(stride + 1))
    regions = []
    start = 0
    while (start := unvisited.find(BLUE, start)) >= 0:
        unvisited[start] = 0
        region = [start]
        for index in region:
            for other in (index - 1, index + 1, index - stride, index + stride):
                if unvisited[other]:
                    unvisited[other] = 0
                    region.append(other)
        regions.append(region)
    for region in sorted(regions, key=len, reverse=True)[1:]:
        cells: tuple[Cell, ...] = tuple(divmod(index, stride) for index in sorted(region))
        message = f"cut off from the other blues: {site_names(cells)}"
        yield Violation("blues_connected", cells, message)
