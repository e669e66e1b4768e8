"""How a player solves a Sudoku. A state is a cell's candidates."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Board, Clue
from ohno_sat.base.states import bits
from ohno_sat.hints.reasoning import Deduction, Reasoner, Technique
from ohno_sat.hints.techniques.units import only_places, units_of


def _digits(mask: int) -> str:
    return ", ".join(str(bit + 1) for bit in bits(mask))


def _covers(sets: dict[int, int], size: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each choice of ``size`` bit sets whose union has only ``size`` bits, with that union."""
    small = [key for key, mask in sets.items() if 2 <= mask.bit_count() <= size]
    for keys in combinations(small, size):
        union = 0
        for key in keys:
            union |= sets[key]
        if union.bit_count() == size:
            yield keys, union


class SudokuReasoner(Reasoner):
    def __init__(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> None:
        super().__init__(board, clues, deadline)
        assert board.box
        self.units = units_of(board.box)
        for index in range(board.size):
            if index not in self.open:
                self.place(index, self.states[index])

    def place(self, index: int, state: int) -> None:
        super().place(index, state)
        for peer in self.units.peers[index]:
            if peer in self.open:
                self.states[peer] &= ~state

    def naked_single(self) -> Iterator[Deduction]:
        for index in self.open:
            if (state := self.states[index]).bit_count() == 1:
                filled = sorted(self.units.peers[index].difference(self.open))
                text = f"Every other digit is ruled out, so {self.outcome([(index, state)])}."
                yield Deduction([(index, state)], text, (), filled)

    def hidden_single(self) -> Iterator[Deduction]:
        for unit, name in zip(self.units.cells[::-1], self.units.names[::-1]):  # boxes first
            lonely = only_places(unit, self.states)
            for index in unit:
                if (digit := self.states[index] & lonely) and index in self.open:
                    digit &= -digit
                    text = f"In {name}, only {self.names([index])} can hold {digit.bit_length()}."
                    yield Deduction([(index, digit)], text, (), unit)

    def _remove(
        self, reason: str, lost: int, cells: Iterable[int], pattern: Sequence[int]
    ) -> Iterator[Deduction]:
        """The deduction that ``cells`` lose the digits ``lost``, if any of them has one."""
        hit = [
            (i, self.states[i] & lost)
            for i in sorted(cells)
            if i in self.open and self.states[i] & lost
        ]
        if hit:
            gone = 0
            for _, digits in hit:
                gone |= digits
            text = f"{reason}, so {self.names(i for i, _ in hit)} cannot hold {_digits(gone)}."
            yield Deduction((), text, (), pattern, hit)

    def _places(self, unit: Sequence[int]) -> dict[int, int]:
        """For each digit's bit, the positions in a unit where it can still go."""
        places: dict[int, int] = {}
        for position, index in enumerate(unit):
            if index in self.open:
                for bit in bits(self.states[index]):
                    places[bit] = places.get(bit, 0) | 1 << position
        return places

    def locked_candidates(self) -> Iterator[Deduction]:
        cells, names = self.units.cells, self.units.names
        for number in reversed(range(len(cells))):
            for bit, positions in self._places(cells[number]).items():
                held = [cells[number][position] for position in bits(positions)]
                for other in self.units.containing[held[0]]:
                    if other != number and all(other in self.units.containing[i] for i in held):
                        reason = f"In {names[number]}, {bit + 1} must lie in {names[other]}"
                        yield from self._remove(
                            reason, 1 << bit, set(cells[other]) - set(held), held
                        )

    def naked_set(self, size: int) -> Iterator[Deduction]:
        for unit, name in zip(self.units.cells, self.units.names):
            for held, digits in _covers({i: self.states[i] for i in unit if i in self.open}, size):
                reason = f"In {name}, {self.names(held)} hold {_digits(digits)} between them"
                yield from self._remove(reason, digits, set(unit) - set(held), held)

    def hidden_set(self, size: int) -> Iterator[Deduction]:
        for unit, name in zip(self.units.cells, self.units.names):
            for chosen, positions in _covers(self._places(unit), size):
                held, digits = [unit[k] for k in bits(positions)], sum(1 << bit for bit in chosen)
                reason = f"In {name}, {_digits(digits)} fit only in {self.names(held)}"
                yield from self._remove(reason, ~digits, held, held)

    def fish(self, size: int) -> Iterator[Deduction]:
        side = self.units.side
        rows, columns = self.units.cells[:side], self.units.cells[side : 2 * side]
        for lines, kind, across in ((rows, "rows", "columns"), (columns, "columns", "rows")):
            places = [self._places(line) for line in lines]
            for bit in range(side):
                for chosen, positions in _covers(
                    {k: p.get(bit, 0) for k, p in enumerate(places)}, size
                ):
                    corners = [lines[k][p] for k in chosen for p in bits(places[k][bit])]
                    crossed = {line[p] for line in lines for p in bits(positions)}
                    numbers = _digits(sum(1 << k for k in chosen))
                    reason = (
                        f"In {kind} {numbers}, {bit + 1} fits only in {across} {_digits(positions)}"
                    )
                    yield from self._remove(reason, 1 << bit, crossed - set(corners), corners)

    def wing(self, pivot_size: int) -> Iterator[Deduction]:
        """Two cells with candidates xz and yz, both seen by a pivot with xy or xyz."""
        states, peers = self.states, self.units.peers
        pairs = {index for index in self.open if states[index].bit_count() == 2}
        for pivot in self.open:
            if states[pivot].bit_count() != pivot_size:
                continue
            for a, b in combinations(sorted(pairs & peers[pivot]), 2):
                shared, either = states[a] & states[b], states[a] | states[b]
                if shared.bit_count() != 1 or states[pivot] != (
                    either if pivot_size == 3 else either ^ shared
                ):
                    continue
                holders = [a, b] if pivot_size == 2 else [pivot, a, b]
                seeing = frozenset.intersection(*(peers[index] for index in holders))
                reason = (
                    f"Whatever {self.names([pivot])} holds, "
                    f"one of {self.names(holders)} is {_digits(shared)}"
                )
                yield from self._remove(reason, shared, seeing, [pivot, a, b])

    techniques = (
        Technique("naked single", 1, naked_single, salience=0),
        Technique("hidden single", 1, hidden_single, hidden=True),
        Technique("locked candidates", 2, locked_candidates),
        Technique("naked pair", 2, partial(naked_set, size=2)),
        Technique("hidden pair", 2, partial(hidden_set, size=2)),
        Technique("naked triple", 3, partial(naked_set, size=3)),
        Technique("hidden triple", 3, partial(hidden_set, size=3)),
        Technique("X-Wing", 3, partial(fish, size=2)),
        Technique("naked quad", 4, partial(naked_set, size=4)),
        Technique("Swordfish", 4, partial(fish, size=3)),
        Technique("XY-Wing", 4, partial(wing, pivot_size=2)),
        Technique("XYZ-Wing", 4, partial(wing, pivot_size=3)),
    )
