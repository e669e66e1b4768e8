"""Assume a value and follow the premises, keeping a record of what forced each step."""

from collections.abc import Iterable, Sequence
from itertools import count, cycle, islice
from typing import NamedTuple

from ohno_sat.base.states import Change
from ohno_sat.hints.premises import Premise, Premises


class Link(NamedTuple):
    """One premise at work. It has no changes if it cannot be met."""

    premise: Premise
    changes: Sequence[Change]
    causes: Sequence[int]  # those of its cells that the trial had narrowed before


class Trial:
    """A position in which one more cell is assumed, and the links followed from there."""

    def __init__(self, premises: Premises, states: Sequence[int], index: int, state: int) -> None:
        self._premises = premises
        self.states, self.assumed = list(states), (index, state)
        self.states[index] = state
        self.links: list[Link] = []
        self.is_refuted = self.is_settled = False
        self._narrowed = {index}

    def use(self, premise: Premise) -> Sequence[Change]:
        changes = self._premises.narrow(premise, self.states)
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

    def spread(self, rounds: int | None, more: Sequence[Premise] = ()) -> None:
        """In each round, use every premise about a cell that the round before narrowed."""
        changed, watchers = [self.assumed[0]], self._premises.watchers
        for _ in islice(count(), rounds):
            woken = dict.fromkeys(premise for index in changed for premise in watchers[index])
            woken |= dict.fromkeys(
                p for p in more if not set(changed).isdisjoint(p.condition.cells)
            )
            changed = []
            for premise in woken:
                for index, _ in self.use(premise):
                    changed.append(index)
                if self.is_refuted:
                    return
            if not changed:
                self.is_settled = True
                return

    def leading_links(self) -> list[Link]:
        """The last link, and before it those that narrowed the causes of a later one."""
        kept, wanted = [self.links[-1]], set(self.links[-1].causes)
        for link in reversed(self.links[:-1]):
            if any(index in wanted for index, _ in link.changes):
                kept.append(link)
                wanted.update(link.causes)
        return kept[::-1]
