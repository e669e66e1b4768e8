"""Draw solutions of a puzzle, and legal grids for trials."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate
from random import Random

from ohno_sat.base.deadline import NEVER, Deadline
from ohno_sat.base.errors import Declined, InputError, at_least, one_of
from ohno_sat.base.grid import Grid, Shape, rows_of, shape_text
from ohno_sat.base.limits import DEFAULT_MEMORY_MIB
from ohno_sat.counting.dives import dive
from ohno_sat.kernel.solution_sets import Space
from ohno_sat.model.family import Family, Sampler
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.solving.enumeration import solutions
from ohno_sat.solving.incremental import Incremental

MOST_LISTED = 50_000
_REJECTIONS = 2000

Ranked = tuple[int, Callable[[int], Grid]]  # how many solutions, and the one at each position


def grid_at(puzzle: Puzzle, space: Space, rank: int) -> Grid:
    flat = [0] * puzzle.board.size
    for index, position in space.solution(rank):
        flat[index] = puzzle.board.values[position]
    return rows_of(flat, puzzle.shape[1])


def list_all(puzzle: Puzzle, deadline: Deadline) -> list[Grid]:
    """Every solution in sorted order, provided that there are few enough."""
    most = min(MOST_LISTED, 5_000_000 // puzzle.board.size)
    grids = sorted(solutions(puzzle, limit=most + 1, timeout=deadline.remaining))
    if len(grids) > most:
        raise Declined(f"more than {most:,} solutions are too many to draw from exactly")
    return grids


def _ranked(puzzle: Puzzle, deadline: Deadline = NEVER, memory: int = DEFAULT_MEMORY_MIB) -> Ranked:
    counter = puzzle.rules.counter(puzzle.board, puzzle.clues, deadline, memory << 20)
    if counter is None:
        grids = list_all(puzzle, deadline)
        return len(grids), grids.__getitem__
    space = counter.space()
    return space.total, partial(grid_at, puzzle, space)


def sample(
    puzzle: Puzzle,
    number: int = 1,
    *,
    seed: int = 0,
    approximate: bool = False,
    timeout: float | None = None,
    memory: int = DEFAULT_MEMORY_MIB,
) -> list[Grid]:
    """Draw solutions exactly uniformly, with replacement; none if the puzzle has none.

    A puzzle too large for that raises ``Declined``. With ``approximate``, weighted random
    descents are resampled instead, which is only roughly uniform.

    >>> from ohno_sat import parse
    >>> sorted(set(sample(parse(".1."), 20)))
    [((0, 1, 1),), ((1, 1, 0),)]
    """
    at_least(number, 0, "number")
    rng, deadline = Random(seed), Deadline(timeout)
    if approximate:
        return _resampled(puzzle, number, rng, deadline)
    total, solution = _ranked(puzzle, deadline, at_least(memory, 1, "memory"))
    return [solution(rng.randrange(total)) for _ in range(number if total else 0)]


def _resampled(puzzle: Puzzle, number: int, rng: Random, deadline: Deadline) -> list[Grid]:
    with Incremental(puzzle, deadline=deadline) as engine:
        if (start := engine.solve()) is None:
            return []
        grids, weights = zip(*(dive(engine, start, rng) for _ in range(4 * number + 8)))
    bounds = list(accumulate(weights))
    return [grids[bisect_right(bounds, rng.randrange(bounds[-1]))] for _ in range(number)]


def sampler_name(rules: Family, name: str | None) -> str:
    known = list(dict.fromkeys([*rules.samplers, "dive", "uniform"]))
    return known[0] if name is None else one_of(name, known, f"{rules} sampler")


def grid_sampler(rules: Family, name: str | None = None) -> Sampler:
    """A family's own sampler, or one of the two that work for every family."""
    name = sampler_name(rules, name)
    if name in rules.samplers:
        return partial(_legal, rules, rules.samplers[name])
    return partial(_uniform if name == "uniform" else _dived, rules)


def _no_grid(rules: Family, shape: Shape) -> InputError:
    return InputError(f"no {shape_text(shape)} grid obeys the rules {rules}")


def _legal(rules: Family, draw: Sampler, shape: Shape, rng: Random, density: float | None) -> Grid:
    """A subclass may add rules that the sampler it inherits does not know."""
    for _ in range(_REJECTIONS):
        try:
            grid = draw(shape, rng, density)
        except Declined:
            return _dived(rules, shape, rng, density)
        if rules.obeys(grid):
            return grid
    raise Declined(f"the sampler rarely obeys {rules}; choose the sampler dive or uniform")


@lru_cache(maxsize=2)
def _all_grids(rules: Family, shape: Shape) -> Ranked:
    return _ranked(Puzzle(rules, shape))


def _uniform(rules: Family, shape: Shape, rng: Random, density: float | None) -> Grid:
    try:
        total, solution = _all_grids(rules, shape)
    except Declined:
        raise Declined(
            f"{rules} {shape_text(shape)} is too large for the uniform sampler"
        ) from None
    if not total:
        raise _no_grid(rules, shape)
    return solution(rng.randrange(total))


def _dived(rules: Family, shape: Shape, rng: Random, density: float | None) -> Grid:
    with Incremental(Puzzle(rules, shape)) as engine:
        if (start := engine.solve()) is None:
            raise _no_grid(rules, shape)
        return dive(engine, start, rng)[0]
