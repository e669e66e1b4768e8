"""Random binary grids, by a Markov chain that needs no solver."""

from random import Random

from ohno_sat.base.errors import Declined
from ohno_sat.base.grid import Grid, Shape, shape_text

_STEPS_PER_CELL = 100


def walk(distinct: bool, shape: Shape, rng: Random, density: float | None) -> Grid:
    """From a chequerboard, flip the corners of random rectangles while the grid stays legal.

    Every move is as likely as its reverse, so the walk tends to the uniform distribution on
    the grids that it can reach. It is stopped after a fixed time, so that is approximate.
    """
    height, width = shape
    stride = width + 2  # a margin of 2s spares the test for triples all bounds checks
    cells = bytearray([2]) * (stride * (height + 4))
    parity = rng.randrange(2)
    for r in range(height):
        start = (r + 2) * stride
        cells[start : start + width] = bytes((r + c + parity) % 2 for c in range(width))

    def in_triple(index: int) -> bool:
        three = bytes([cells[index]]) * 3
        column = cells[index - 2 * stride : index + 2 * stride + 1 : stride]
        return three in cells[index - 2 : index + 3] or three in column

    random = rng.random
    steps = _STEPS_PER_CELL * height * width
    for _ in range(300):
        for _ in range(steps):
            r, c = int(random() * height), int(random() * width)
            down, across = 1 + int(random() ** 2 * 4), 1 + int(random() ** 2 * 4)
            if r + down >= height or c + across >= width:
                continue
            a = (r + 2) * stride + c
            b, d = a + across, a + down * stride
            if cells[a] == cells[d + across] != cells[b] == cells[d]:
                corners = (a, b, d, d + across)
                for index in corners:
                    cells[index] ^= 1
                if any(map(in_triple, corners)):
                    for index in corners:
                        cells[index] ^= 1
        grid = tuple(tuple(cells[(r + 2) * stride :][:width]) for r in range(height))
        if not distinct or (len(set(grid)), len(set(zip(*grid)))) == shape:
            return grid
        steps = 10 * height * width
    raise Declined(f"the walk found no {shape_text(shape)} grid with distinct lines")
