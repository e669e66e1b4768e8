"""What single numbers and the local rules force.

A cell's state is a bit set of the colours it may still take. So is an arm's length.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from ohno_sat.base.deadline import NEVER, Deadline
from ohno_sat.base.grid import Board, Shape
from ohno_sat.base.states import OPEN, Change, bits

IS_RED, IS_BLUE = 1, 2


def arm_lengths(cells: Sequence[int], ray: range, need: int) -> int:
    """Bit k is set if the arm along ``ray`` can end after exactly k blues, k <= need."""
    lengths = 0
    for length, index in enumerate(ray):
        if length > need:
            return lengths
        if cells[index] & IS_RED:
            lengths |= 1 << length
            if cells[index] == IS_RED:
                return lengths
    return lengths | (len(ray) <= need) << len(ray)


def _sums(a: int, b: int) -> int:
    total = 0
    for shift in bits(a):
        total |= b << shift
    return total


@lru_cache(maxsize=1 << 15)
def usable_lengths(arms: tuple[int, ...], need: int) -> tuple[int, ...]:
    """Of each arm's lengths, those that the other three can bring up to ``need``."""
    across, down = _sums(arms[0], arms[1]), _sums(arms[2], arms[3])
    usable = []
    for side, arm in enumerate(arms):
        rest = _sums(arms[side ^ 1], down if side < 2 else across)
        usable.append(sum(1 << k for k in bits(arm) if rest >> (need - k) & 1))
    return tuple(usable)


def forced_by_lengths(cells: Sequence[int], ray: range, lengths: int) -> list[Change]:
    """An arm is blue up to its shortest length, and ends in a red if it has only one."""
    shortest = (lengths & -lengths).bit_length() - 1
    changes = [(index, IS_BLUE) for index in ray[:shortest] if cells[index] == OPEN]
    if lengths == 1 << shortest and shortest < len(ray) and cells[ray[shortest]] == OPEN:
        changes.append((ray[shortest], IS_RED))
    return changes


@lru_cache(maxsize=8)
def _neighbour_table(board: Board) -> list[list[int]]:
    return [[ray[0] for ray in board.rays(index) if ray] for index in range(board.size)]


class Propagator:
    """Applies every number and the two local rules until nothing more follows.

    Clues are triples: an index, a state, and what a number must see besides itself, or -1.
    """

    def __init__(
        self,
        shape: Shape,
        no_lone_blue: bool,
        reds_apart: bool,
        clues: Iterable[tuple[int, int, int]],
    ) -> None:
        self.shape, self.no_lone_blue, self.reds_apart = shape, no_lone_blue, reds_apart
        board = Board(shape, (0, 1), ("", ""))
        self.neighbours = _neighbour_table(board)
        self.start = [OPEN] * board.size
        self.needs: dict[int, int] = {}
        for index, state, need in clues:
            self.start[index] = state
            if need >= 0:
                self.needs[index] = need
        self.rays = {index: board.rays(index) for index in self.needs}
        self.watchers: dict[int, list[int]] = {}
        for number, need in self.needs.items():
            for ray in self.rays[number]:
                for index in ray[: need + 1]:
                    if self.start[index] == IS_RED:
                        break
                    if self.start[index] == OPEN:
                        self.watchers.setdefault(index, []).append(number)

    def lengths(self, cells: Sequence[int], number: int) -> tuple[int, ...]:
        """The lengths that each arm of a number can have in a way of meeting it."""
        need = self.needs[number]
        arms = tuple([arm_lengths(cells, ray, need) for ray in self.rays[number]])
        return usable_lengths(arms, need)

    def by_number(self, cells: Sequence[int], number: int) -> list[Change] | None:
        """All that one number forces, or None if it cannot be met."""
        usable = self.lengths(cells, number)
        if not usable[0]:
            return None
        return [
            change
            for ray, lengths in zip(self.rays[number], usable)
            for change in forced_by_lengths(cells, ray, lengths)
        ]

    def by_neighbours(self, cells: Sequence[int], index: int) -> list[Change] | None:
        """What the local rules force at and around one cell, or None if they are broken."""
        near = self.neighbours[index]
        if cells[index] == IS_RED:
            if not self.reds_apart:
                return []
            if any(cells[other] == IS_RED for other in near):
                return None
            return [(other, IS_BLUE) for other in near if cells[other] == OPEN]
        if self.no_lone_blue:
            partners = [other for other in near if cells[other] & IS_BLUE]
            if not partners:
                return [(index, IS_RED)] if cells[index] == OPEN else None
            if len(partners) == 1 and cells[index] == IS_BLUE and cells[partners[0]] == OPEN:
                return [(partners[0], IS_BLUE)]
        return []

    def run(
        self, cells: list[int], changed: Iterable[int] | None = None, deadline: Deadline = NEVER
    ) -> bool:
        """Propagate in place from the ``changed`` cells, or all. False on a contradiction."""
        numbers = set(self.needs) if changed is None else set()
        places = set(range(len(cells))) if changed is None else set()

        def wake(index: int) -> None:
            numbers.update(self.watchers.get(index, ()))
            places.add(index)
            if cells[index] == IS_RED:
                places.update(self.neighbours[index])

        for index in changed or ():
            wake(index)
        while places or numbers:
            deadline.check()
            if places:
                changes = self.by_neighbours(cells, places.pop())
            else:
                changes = self.by_number(cells, numbers.pop())
            if changes is None:
                return False
            for index, state in changes:
                cells[index] = state
                wake(index)
        return True

    def local_clauses(
        self, cells: Sequence[int], scope: Collection[int]
    ) -> Iterator[dict[int, int]]:
        """The local rules still in force over ``scope``: each needs one cell to take its colour."""
        near = self.neighbours
        inside = [index for index in scope if cells[index] == OPEN]
        if self.reds_apart:
            for index in inside:
                yield from ({index: 1, o: 1} for o in near[index] if o > index and cells[o] == OPEN)
        if self.no_lone_blue:
            blues = {other for index in inside for other in near[index] if cells[other] == IS_BLUE}
            for centre in (*inside, *sorted(blues)):
                if all(cells[other] != IS_BLUE for other in near[centre]):
                    clause = {other: 1 for other in near[centre] if cells[other] == OPEN}
                    yield clause | ({centre: 0} if cells[centre] == OPEN else {})

    def undecided_numbers(
        self, cells: Sequence[int], scope: Collection[int]
    ) -> dict[int, list[range]]:
        """The numbers that depend on ``scope``, each with its arms cut to the cells that matter."""
        found, inside = {}, set(scope)
        for number in sorted({n for index in scope for n in self.watchers.get(index, ())}):
            rays = []
            for ray, lengths in zip(self.rays[number], self.lengths(cells, number)):
                ray = ray[: lengths.bit_length()]
                rays.append(ray[:-1] if ray and cells[ray[-1]] == IS_RED else ray)
            if any(cells[index] == OPEN and index in inside for ray in rays for index in ray):
                found[number] = rays
        return found

    def ties(self, cells: Sequence[int], scope: Collection[int]) -> Iterator[list[int]]:
        """The open cells of each constraint over ``scope``."""
        yield from map(list, self.local_clauses(cells, scope))
        for rays in self.undecided_numbers(cells, scope).values():
            yield [index for ray in rays for index in ray if cells[index] == OPEN]
