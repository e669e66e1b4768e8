"""What connectivity forces: one depth-first search finds every cut cell (Hopcroft and Tarjan)."""

from collections.abc import Sequence

from ohno_sat.base.states import OPEN

IS_RED, IS_BLUE = 1, 2


def cuts_and_strays(
    states: Sequence[int], neighbours: Sequence[Sequence[int]]
) -> tuple[dict[int, int], list[int]]:
    """Open cells that alone link some blue (given with each) to the rest; and unreached cells."""
    if IS_BLUE not in states:
        return {}, []
    root = states.index(IS_BLUE)
    depth, lowest, blue_below = {root: 0}, {root: 0}, {root: root}
    cuts = {}
    path = [(root, iter(neighbours[root]))]
    while path:
        cell, others = path[-1]
        for other in others:
            if other in depth:
                lowest[cell] = min(lowest[cell], depth[other])
            elif states[other] != IS_RED:
                depth[other] = lowest[other] = len(path)
                if states[other] == IS_BLUE:
                    blue_below[other] = other
                path.append((other, iter(neighbours[other])))
                break
        else:
            path.pop()
            if path:
                parent = path[-1][0]
                lowest[parent] = min(lowest[parent], lowest[cell])
                if cell in blue_below:
                    blue_below.setdefault(parent, blue_below[cell])
                    if lowest[cell] >= depth[parent] and states[parent] == OPEN:
                        cuts[parent] = blue_below[cell]
    return cuts, [i for i, state in enumerate(states) if state != IS_RED and i not in depth]
