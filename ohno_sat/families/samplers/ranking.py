"""The order of cells by which the uniform sampler numbers the grids of 0h n0.

A stored run resumes only if each random number keeps its grid. So these weights are frozen:
they steer the kernel's search for an order as they did in version 1.0.
"""

from collections.abc import Sequence

from ohno_sat import kernel
from ohno_sat.base.grid import Board

# A weight for each set of swept cells in a star: bit 0 is its centre, the rest its neighbours.
_PENDING = (1.0, 0.8, 0.55, 0.2, 0.1)
_LONE = [_PENDING[word.bit_count() - 1] if word & 1 else 0.9 for word in range(32)]
_APART = [0.0 if word & 1 else 0.7 for word in range(32)]
_CONNECTED = [0.6 if word & 1 else 0.0 for word in range(32)]


def ranking_order(board: Board, lone: bool, apart: bool, connected: bool) -> Sequence[int]:
    only_ends_open = apart and connected and min(board.shape) == 1 and board.size > 2
    if only_ends_open or not (lone or apart or connected):
        return range(board.size)[::-1]
    later = [table for table, on in ((_APART, apart), (_CONNECTED, connected)) if on]
    return kernel.backend.star_order(board.shape, [[_LONE] if lone else [], later])
