"""Reasoning within one line of a binary puzzle. States are 1 for a 0, 2 for a 1, 3 for open."""

from functools import lru_cache

from ohno_sat.base.states import OPEN, Change


@lru_cache(maxsize=1 << 14)
def forced_in_line(line: tuple[int, ...]) -> tuple[Change, ...] | None:
    """The cells on which every legal completion agrees, or None if there is no completion.

    Pieces of one or two equal cells alternate. ``before[v][i]`` has bit n set if the first
    i cells can end with a piece of v and hold n ones; ``after`` runs from the other end.
    """
    size, half = len(line), len(line) // 2
    pieces = [
        (start, start + length, value)
        for start in range(size)
        for length in (1, 2)
        for value in (0, 1)
        if start + length <= size and line[start] & line[start + length - 1] & 1 << value
    ]
    before = [[1] + [0] * size for _ in (0, 1)]
    after = [[0] * size + [1 << half] for _ in (0, 1)]
    for start, end, value in pieces:
        before[value][end] |= before[1 - value][start] << value * (end - start)
    possible = [0] * size
    for start, end, value in reversed(pieces):
        reached = after[1 - value][end] >> value * (end - start)
        after[value][start] |= reached
        if reached & before[1 - value][start]:
            possible[start] |= 1 << value
            possible[end - 1] |= 1 << value
    if not possible[0]:
        return None
    return tuple((i, state) for i, state in enumerate(possible) if line[i] == OPEN != state)
