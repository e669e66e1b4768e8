"""The frontier in plain Python: a dictionary from states to counts."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate
from random import Random
from typing import Any

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.states import OPEN
from ohno_sat.kernel.budget import OverMemory, OverSteps
from ohno_sat.kernel.propagation import IS_BLUE, Propagator

# Bits of clauses that are still unsatisfied, each number's node, and the region labels.
State = tuple[int, tuple[Any, ...], tuple[int, ...] | None]
Step = Callable[[State, int], State | None]

_BYTES_PER_STATE = 400
_SLOWNESS = 100  # a state step here, in steps of the compiled kernel


class Plan:
    def __init__(
        self,
        rules: Propagator,
        states: list[int],
        order: list[int],
        numbers: dict[int, list[range]],
        connected: bool,
        deadline: Deadline,
    ) -> None:
        self._rules, self._states, self._order = rules, states, order
        self._numbers, self._connected, self._deadline = numbers, connected, deadline
        self._position = position = {index: k for k, index in enumerate(order)}
        self._literals: dict[int, list[tuple[int, int, bool, bool]]] = defaultdict(list)
        self._watching: dict[int, list[tuple[int, int]]] = defaultdict(list)
        bits = [0.0] * (len(order) + 1)

        def weigh(cells: list[int], weight: float) -> tuple[int, int]:
            first, last = (
                min(map(position.__getitem__, cells)),
                max(map(position.__getitem__, cells)),
            )
            bits[first] += weight
            bits[last] -= weight
            return first, last

        for bit, clause in enumerate(rules.local_clauses(states, position)):
            first, last = weigh(list(clause), 0.55)
            for index, colour in clause.items():
                literal = (1 << bit, colour, position[index] == first, position[index] == last)
                self._literals[index].append(literal)
        for slot, (number, rays) in enumerate(numbers.items()):
            cells = [index for ray in rays for index in ray if states[index] == OPEN]
            weigh(cells, 1.5)
            for index in cells:
                self._watching[index].append((slot, number))
        widths = [2 ** min(total, 100) for total in accumulate(bits)]
        self.expected_peak = max(widths)
        self.expected_steps = sum(widths) * _SLOWNESS
        self.steps = 0.0

    def _number_step(self, number: int, index: int) -> Callable[[Any, int], Any]:
        """A node is the arms' greatest lengths so far, None once final, and the final sum."""
        rays, need, now = self._numbers[number], self._rules.needs[number], self._position[index]
        swept = [
            next(
                (
                    k
                    for k, i in enumerate(ray)
                    if self._states[i] == OPEN and self._position[i] > now
                ),
                len(ray),
            )
            for ray in rays
        ]
        known: dict[Any, Any] = {}

        def advance(node: Any, colour: int) -> Any:
            if (node, colour) not in known:
                *longest, total = node or (*map(len, rays), 0)
                for side, ray in enumerate(rays):
                    if longest[side] is not None:
                        if not colour and index in ray:
                            longest[side] = min(longest[side], ray.index(index))
                        if longest[side] <= swept[side]:
                            total, longest[side] = total + longest[side], None
                least = sum(k for k, length in zip(swept, longest) if length is not None)
                fits = total + least <= need <= total + sum(filter(None, longest))
                known[node, colour] = (*longest, total) if fits else None
            return known[node, colour]

        return advance

    def _steps(self) -> Iterator[Step]:
        frontier: list[int] = []
        for now, index in enumerate(self._order):
            near = self._rules.neighbours
            joins = [k for k, other in enumerate(frontier) if other in near[index]]
            frontier = [*frontier, index] if self._connected else []
            stays = [
                k
                for k, i in enumerate(frontier)
                if any(self._position.get(o, -1) > now for o in near[i])
            ]
            frontier = [frontier[k] for k in stays]
            yield self._step(index, joins, stays)

    def _step(self, index: int, joins: list[int], stays: list[int]) -> Step:
        literals, allowed = self._literals[index], self._states[index]
        numbers = [(slot, self._number_step(n, index)) for slot, n in self._watching[index]]

        def step(state: State, colour: int) -> State | None:
            pending, nodes, labels = state
            if allowed == IS_BLUE and not colour:
                return None
            for bit, good, first, last in literals:
                if colour == good:
                    pending &= ~bit
                elif first or pending & bit:
                    if last:
                        return None
                    pending |= bit
            for slot, advance in numbers:
                if (node := advance(nodes[slot], colour)) is None:
                    return None
                nodes = (*nodes[:slot], node, *nodes[slot + 1 :])
            if not self._connected or labels is None:  # None: the one region has ended
                return None if colour and labels is None else (pending, nodes, labels)
            joined = {labels[k] for k in joins if labels[k] and colour}
            merged = [-1 if label in joined else label for label in labels] + [-colour]
            names = {0: 0}
            kept = tuple([names.setdefault(merged[k], len(names)) for k in stays])
            if ended := set(merged) - names.keys():
                return (pending, nodes, None) if len(ended) == len(names) == 1 else None
            return pending, nodes, kept

        return step

    def _sweep(
        self,
        max_steps: float,
        max_bytes: int,
        edges: Any = None,
        thin: Callable[[Any], Any] | None = None,
    ) -> dict[State, int]:
        counts: dict[State, int] = {(0, (None,) * len(self._numbers), ()): 1}
        self.steps = held = 0
        for step in self._steps():
            self.steps += len(counts) * _SLOWNESS
            held = len(counts) + (held if edges is not None else 0)
            if self.steps > max_steps:
                raise OverSteps
            if held * _BYTES_PER_STATE > max_bytes:
                raise OverMemory
            following: dict[State, int] = defaultdict(int)
            links = []
            for done, (state, count) in enumerate(counts.items()):
                if not done % 2048:
                    self._deadline.check()
                for colour in (0, 1):
                    if (successor := step(state, colour)) is not None:
                        following[successor] += count
                    if edges is not None:
                        links.append(successor)
            if edges is not None:
                rank = {state: k for k, state in enumerate(following)}
                edges.append([rank.get(link) for link in links])  # type: ignore[arg-type]
            counts = thin(following) if thin else following
        return counts

    def count(self, max_steps: float, max_bytes: int) -> int:
        return sum(self._sweep(max_steps, max_bytes).values())

    def diagram(self, max_steps: float, max_bytes: int) -> "Diagram":
        edges: list[list[int | None]] = []
        ends = len(self._sweep(max_steps, max_bytes, edges))
        return Diagram(self._order, edges, ends)

    def estimate(self, states: int, seed: int, max_bytes: int) -> tuple[int, int]:
        rng = Random(seed)

        def thin(counts: dict[State, int]) -> dict[State, int]:
            floor = sum(counts.values()) // states if len(counts) > states else 0
            return {
                s: max(n, floor)
                for s, n in counts.items()
                if n >= floor or rng.randrange(floor) < n
            }

        return sum(self._sweep(float("inf"), max_bytes, thin=thin).values()), 0


class Diagram:
    def __init__(self, cells: list[int], edges: list[list[int | None]], ends: int) -> None:
        self._cells, self._edges = cells, edges
        self._completions = [[1] * ends]
        for links in reversed(edges):
            ways = [0 if link is None else self._completions[-1][link] for link in links]
            self._completions.append([red + blue for red, blue in zip(ways[::2], ways[1::2])])
        self.total = sum(self._completions.pop())
        self._completions.reverse()
        self.size_in_bytes = 60 * sum(map(len, edges))

    def blue_counts(self) -> dict[int, int]:
        counts, paths = dict.fromkeys(self._cells, 0), [1]
        for index, links, completions in zip(self._cells, self._edges, self._completions):
            onward = [0] * len(completions)
            for k, link in enumerate(links):
                if link is not None:
                    onward[link] += paths[k // 2]
                    counts[index] += k % 2 * paths[k // 2] * completions[link]
            paths = onward
        return counts

    def solution(self, rank: int) -> list[tuple[int, int]]:
        colouring, state = [], 0
        for index, links, completions in zip(self._cells, self._edges, self._completions):
            red = links[2 * state]
            reds = 0 if red is None else completions[red]
            colour = int(rank >= reds)
            rank -= colour * reds
            state = links[2 * state + colour] or 0
            colouring.append((index, colour))
        return colouring
