"""Random Sudoku grids, drawn without a SAT solver."""

from random import Random

from ohno_sat.base.grid import Grid, Shape, rows_of
from ohno_sat.base.states import bits
from ohno_sat.families.techniques.units import Units, fill_singles, units_of


def shuffled_grid(box: Shape, rng: Random) -> Grid:
    """Random choices with restarts up to 16x16; past that, random trades in a fixed pattern.

    Neither is exactly uniform.
    """
    units = units_of(box)
    if units.side > 16:
        return _traded(box, rng)
    while (states := _dive(units, rng)) is None:
        pass
    return rows_of([state.bit_length() for state in states], units.side)


def _dive(units: Units, rng: Random) -> list[int] | None:
    states = [(1 << units.side) - 1] * units.side**2
    for index in range(len(states)):
        while states[index].bit_count() > 1:
            trial = list(states)
            trial[index] = 1 << rng.choice(list(bits(states[index])))
            digit = trial[index]
            if fill_singles(units, trial, [index]):
                states = trial
                continue
            states[index] ^= digit
            if states[index].bit_count() == 1 and not fill_singles(units, states, [index]):
                return None
    return states


def _traded(box: Shape, rng: Random) -> Grid:
    """Swap two lines of one band along a cycle of their digits, across and down in turn."""
    height, width = box
    side = height * width
    digits = rng.sample(range(1, side + 1), side)
    rows = [
        [digits[(r % height * width + r // height + c) % side] for c in range(side)]
        for r in range(side)
    ]
    for _ in range(2 * side):
        for _ in range(4 * side):
            band = rng.randrange(0, side, height)
            first, second = rng.sample(rows[band : band + height], 2)
            column_of = {digit: c for c, digit in enumerate(first)}
            c = start = rng.randrange(side)
            while True:
                first[c], second[c] = second[c], first[c]
                if (c := column_of[first[c]]) == start:
                    break
        rows = [list(column) for column in zip(*rows)]
        height, width = width, height
    return tuple(map(tuple, rows))
