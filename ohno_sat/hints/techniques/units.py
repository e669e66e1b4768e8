"""Rows, columns and boxes, as tables of cell indices."""

from functools import lru_cache
from typing import NamedTuple

from ohno_sat.base.grid import Shape


class Units(NamedTuple):
    side: int
    cells: list[tuple[int, ...]]  # the rows, then the columns, then the boxes
    names: list[str]
    peers: list[frozenset[int]]
    containing: list[list[int]]  # for each cell, the positions of its three units


@lru_cache(maxsize=32)
def units_of(box: Shape) -> Units:
    height, width = box
    side = height * width
    rows = [tuple(range(r * side, (r + 1) * side)) for r in range(side)]
    boxes = [
        tuple(index for row in rows[top : top + height] for index in row[left : left + width])
        for top in range(0, side, height)
        for left in range(0, side, width)
    ]
    cells = [*rows, *zip(*rows), *boxes]
    names = [f"{kind} {i + 1}" for kind in ("row", "column", "box") for i in range(side)]
    containing: list[list[int]] = [[] for _ in range(side * side)]
    for number, unit in enumerate(cells):
        for index in unit:
            containing[index].append(number)
    peers = [
        frozenset(i for n in own for i in cells[n]) - {index}
        for index, own in enumerate(containing)
    ]
    return Units(side, cells, names, peers, containing)


def only_places(unit: tuple[int, ...], states: list[int]) -> int:
    """The digits that fit in exactly one cell of a unit, as a bit set."""
    once = twice = 0
    for index in unit:
        twice |= once & states[index]
        once |= states[index]
    return once & ~twice


def fill_singles(units: Units, states: list[int], placed: list[int]) -> bool:
    """Place naked and hidden singles, starting from the ``placed`` cells. False on a conflict."""
    while placed:
        for index in placed:
            digit = states[index]
            for peer in units.peers[index]:
                if states[peer] & digit:
                    if states[peer] == digit:
                        return False
                    left = states[peer] = states[peer] ^ digit
                    if not left & (left - 1):
                        placed.append(peer)
        placed = []
        for unit in units.cells:
            lonely = only_places(unit, states)
            for index in unit:
                digit = states[index] & lonely
                if digit & (digit - 1):
                    return False
                if digit and digit != states[index]:
                    states[index] = digit
                    placed.append(index)
    return True
