"""Partly known boards. A cell's state is a bit set: bit i allows ``board.values[i]``."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Board, Cell, Clue, Line

Change = tuple[int, int]  # a cell's index and its new state
OPEN = 3  # the state of an undecided two-valued cell


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def start_states(board: Board, clues: Iterable[Clue]) -> list[int]:
    states = [(1 << len(board.values)) - 1] * board.size
    for site, value, _ in clues:
        if value is not None and not isinstance(site, Line):
            states[board.index(site)] = 1 << board.values.index(value)
    return states


def known_cells(board: Board, states: Sequence[int]) -> dict[Cell, int]:
    value_of = {1 << position: value for position, value in enumerate(board.values)}
    return {cell: value_of[state] for cell, state in zip(board.cells, states) if state in value_of}


def line_states(board: Board, states: Sequence[int], line: Line) -> tuple[int, ...]:
    indices = board.indices(line)
    return tuple(states[indices.start : indices.stop : indices.step])


def settle_lines(
    board: Board,
    states: list[int],
    solve: Callable[[Line, tuple[int, ...]], Sequence[Change] | None],
    deadline: Deadline,
    lines: Iterable[Line] | None = None,
    rounds: int = -1,
) -> Line | None:
    """Solve lines in place until nothing changes. Returns a line that cannot be met, if any.

    ``solve`` gives all the changes within one line, or None for a contradiction.
    """
    height = board.shape[0]
    waiting = dict.fromkeys(board.lines if lines is None else lines)
    while waiting and rounds:
        batch, waiting, rounds = waiting, {}, rounds - 1
        for line in batch:
            deadline.check()
            changes = solve(line, line_states(board, states, line))
            if changes is None:
                return line
            if changes:
                indices = board.indices(line)
                for position, state in changes:
                    states[indices[position]] = state
                    waiting[board.lines[position + height * (line.axis == "row")]] = None
    return None
