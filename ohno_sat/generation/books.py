"""Many puzzles at once, no two with the same solution."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from ohno_sat.base.grid import Grid
from ohno_sat.base.workers import parallel_map
from ohno_sat.generation.generator import Generated
from ohno_sat.solving.enumeration import solutions

Order = TypeVar("Order")

_TRIES = 30
_TRIES_ONCE_SCARCE = 300  # for a new puzzle, on a board whose solutions have run out


class Page(NamedTuple):
    made: Generated
    solution: Hashable
    is_repeat: bool = False  # of an earlier puzzle, since no other was found


def upright(grid: Grid) -> Grid:
    """The same for all the turns and mirror images of a grid.

    >>> upright(((1, 0),)) == upright(((0,), (1,)))
    True
    """
    images = []
    for _ in range(4):
        grid = tuple(zip(*grid[::-1]))
        images += [grid, grid[::-1]]
    return min(images)


def _page(make: Callable[[Order, int], Generated], attempt: int, order: Order) -> Page:
    made = make(order, attempt)
    grids = list(solutions(made.puzzle, limit=1))
    return Page(made, upright(grids[0]) if grids else made.puzzle)


def book(
    make: Callable[[Order, int], Generated], orders: Iterable[Order], jobs: int
) -> Iterator[Page]:
    """``make(order, attempt)`` for each order, with further attempts while a solution repeats.

    Repeats are replaced in order, in this process, so ``jobs`` does not change the book.
    """
    orders = list(orders)
    seen_solutions: set[Hashable] = set()
    seen_puzzles: set[Hashable] = set()
    for order, first in zip(orders, parallel_map(partial(_page, make, 0), orders, jobs)):

        def faults(page: Page) -> tuple[bool, bool, bool]:
            is_old = page.made.puzzle in seen_puzzles
            return is_old, page.solution in seen_solutions, not page.made.on_target

        best = first
        for attempt in range(1, _TRIES_ONCE_SCARCE):
            is_old, is_like, _ = faults(best)
            if not is_old and (not is_like or attempt > _TRIES):
                break
            best = min(best, _page(make, attempt, order), key=faults)
        yield best._replace(is_repeat=faults(best)[0])
        seen_solutions.add(best.solution)
        seen_puzzles.add(best.made.puzzle)
