"""Assume a value and follow the premises, keeping a record of what forced each step."""

from collections.abc import Iterable, Sequence
from itertools import count, cycle, islice
from typing import NamedTuple

from ohno_sat.base.states import Change
from ohno_sat.hints.premises import Premise


class Link(NamedTuple):
    """One premise at work. It has no changes if it cannot be met."""

    premise: Premise
    changes: Sequence[Change]
    causes: Sequence[int]  # those of its cells that the trial had narrowed before


class Trial:
    """A position in which one more cell is assumed, and the links followed from there."""

    def __init__(self, states: Sequence[int], index: int, state: int) -> None:
        self.states, self.assumed = list(states), (index, state)
        self.states[index] = state
        self.links: list[Link] = []
        self.is_refuted = False
        self._narrowed = {index}

    def use(self, premise: Premise) -> Sequence[Change]:
        changes = premise.condition.narrow(self.states)
        if changes is None or changes:
            causes = [index for index in premise.condition.cells if index in self._narrowed]
            self.links.append(Link(premise, changes or (), causes))
            self.is_refuted = changes is None
        for index, state in changes or ():
            self.states[index] = state
            self._narrowed.add(index)
        return changes or ()

    def alternate(self, premises: Iterable[Premise]) -> None:
        """Use these in turn, until one has nothing to add."""
        for premise in cycle(premises):
            if not self.use(premise):
                return

    def spread(self, watchers: Sequence[Sequence[Premise]], rounds: int | None) -> None:
        """In each round, use every premise about a cell that the round before narrowed."""
        changed = [self.assumed[0]]
        for _ in islice(count(), rounds):
            woken = dict.fromkeys(premise for index in changed for premise in watchers[index])
            changed = []
            for premise in woken:
                changed += [index for index, _ in self.use(premise)]
                if self.is_refuted:
                    return
            if not changed:
                return

    def leading_links(self) -> list[Link]:
        """The last link, and before it those that narrowed the causes of a later one."""
        kept, wanted = [self.links[-1]], set(self.links[-1].causes)
        for link in reversed(self.links[:-1]):
            if any(index in wanted for index, _ in link.changes):
                kept.append(link)
                wanted.update(link.causes)
        return kept[::-1]
