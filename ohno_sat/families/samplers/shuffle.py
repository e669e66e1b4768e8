"""Random Sudoku grids, drawn without a SAT solver.

Stored runs depend on every random draw here, and so on the exact order of the deductions.
The build compiles this file, with the types in shuffle.pxd; it runs as it is too.
"""

from array import array
from functools import lru_cache
from random import Random

from ohno_sat.base.grid import Board, Grid, Shape, rows_of
from ohno_sat.constraints.geometry import regions


def shuffled_grid(board: Board, rng: Random) -> Grid:
    """Random choices with restarts up to 16x16; past that, random trades in a fixed pattern.

    Neither is exactly uniform.
    """
    assert board.box
    if board.shape[0] > 16:
        return _traded(board.box, rng)
    descent = Descent(board)
    while not descent.fill(rng):
        pass
    return rows_of([int(state).bit_length() for state in descent.states], board.shape[0])


@lru_cache(maxsize=8)
def _tables(board: Board) -> tuple["array[int]", "array[int]"]:
    """The cells of every unit, and the peers of every cell, each in one row."""
    units = [cells for kind in ("rows", "columns", "boxes") for _, cells in regions(board, kind)]
    peers = (
        sorted({other for unit in units if index in unit for other in unit} - {index})
        for index in range(board.size)
    )
    return array("i", sum(units, ())), array("i", [peer for own in peers for peer in own])


class Descent:
    def __init__(self, board: Board) -> None:
        self.side, self.size = board.shape[0], board.size
        self.units, self.peers = _tables(board)
        self.states, self.before, self.placed = [array("i", [0]) * board.size for _ in range(3)]

    def fill(self, rng: Random) -> bool:
        """Give each cell in turn a random candidate that singles do not refute."""
        for index in range(self.size):
            self.states[index] = (1 << self.side) - 1
        for index in range(self.size):
            while self.states[index] & (self.states[index] - 1):
                state = self.states[index]
                digit = 1 << rng.choice([bit for bit in range(self.side) if state >> bit & 1])
                self.before[:] = self.states
                self.states[index] = digit
                if self.place_singles(index):
                    continue
                self.states[:] = self.before
                self.states[index] = state = state ^ digit
                if not state & (state - 1) and not self.place_singles(index):
                    return False
        return True

    def place_singles(self, first: int) -> bool:
        """Place naked and hidden singles, starting from one cell. False on a conflict."""
        states, placed, peer_count = self.states, self.placed, len(self.peers) // self.size
        placed[0], done, waiting = first, 0, 1
        while done < waiting:
            while done < waiting:
                digit = states[placed[done]]
                for k in range(peer_count):
                    peer = self.peers[placed[done] * peer_count + k]
                    if states[peer] == digit:
                        return False
                    if states[peer] & digit:
                        states[peer] ^= digit
                        if not states[peer] & (states[peer] - 1):
                            placed[waiting] = peer
                            waiting += 1
                done += 1
            for unit in range(3 * self.side):
                once = twice = 0
                for k in range(unit * self.side, (unit + 1) * self.side):
                    twice |= once & states[self.units[k]]
                    once |= states[self.units[k]]
                for k in range(unit * self.side, (unit + 1) * self.side):
                    digit = states[self.units[k]] & once & ~twice
                    if digit & (digit - 1):
                        return False
                    if digit and digit != states[self.units[k]]:
                        states[self.units[k]] = digit
                        placed[waiting] = self.units[k]
                        waiting += 1
        return True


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
