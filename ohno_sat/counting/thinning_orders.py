"""Orders in which a thinned sweep may visit a part's cells.

An exact sweep needs a narrow frontier. A thinned one needs to meet its conflicts early, before
it has dropped the states that survive them. So most orders settle one number's arms at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from random import Random

Sights = list[tuple[int, list[int]]]  # what each number needs, and its cells

_MOST_FOR_GREED = 400


def orders(cells: list[int], sights: Sights, width: int, rng: Random) -> Iterator[list[int]]:
    """Several, the likeliest to serve first."""
    sides: list[Callable[[int], tuple[int, int]]] = [
        lambda cell: (cell // width, cell % width),
        lambda cell: (-(cell % width), cell // width),
        lambda cell: (-(cell // width), -(cell % width)),
        lambda cell: (cell % width, -(cell // width)),
    ]
    for side in sides if sights else ():
        yield _number_by_number(cells, sights, side)
        if len(sights) <= _MOST_FOR_GREED:
            yield list(dict.fromkeys([*_most_tied_first(sights, rng), *sorted(cells, key=side)]))
    for side in sides:
        yield sorted(cells, key=side)


def _number_by_number(
    cells: list[int], sights: Sights, side: Callable[[int], tuple[int, int]]
) -> list[int]:
    """From one side. The cells that no number sees follow a little behind."""
    groups = [(sum(side(cell)[0] for cell in own) / len(own), own) for _, own in sights]
    seen = {cell for _, own in sights for cell in own}
    groups += [(side(cell)[0] + 3, [cell]) for cell in sorted(set(cells) - seen, key=side)]
    groups.sort(key=lambda group: group[0])
    return list(dict.fromkeys(cell for _, own in groups for cell in own))


def _most_tied_first(sights: Sights, rng: Random) -> Iterator[int]:
    """Always the number with the largest share of its cells settled; the longer ones lead."""
    watchers = defaultdict(list)
    for number, (_, own) in enumerate(sights):
        for cell in own:
            watchers[cell].append(number)
    settled = {n: 1 + need * rng.uniform(0.02, 0.15) for n, (need, _) in enumerate(sights)}
    while settled:
        number = max(settled, key=lambda n: settled[n] / (len(sights[n][1]) + 3))
        del settled[number]
        for cell in sights[number][1]:
            for other in watchers.pop(cell, ()):
                if other in settled:
                    settled[other] += 1
            yield cell
