"""How a player solves a nonogram."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from ohno_sat.base.deadline import Deadline
from ohno_sat.base.grid import Board, Clue
from ohno_sat.base.states import OPEN, Change, line_states
from ohno_sat.constraints.conditions.run_placements import (
    IS_EMPTY,
    IS_FILLED,
    forced_in_line,
    line_runs,
    placements,
    runs_text,
    solve_line,
)
from ohno_sat.hints.reasoning import Deduction, Reasoner, Technique

_LineSolver = Callable[[tuple[int, ...], tuple[int, ...]], Sequence[Change] | None]


@lru_cache(maxsize=1 << 14)
def _overlap(runs: tuple[int, ...], line: tuple[int, ...]) -> list[Change]:
    """Push the runs to both ends: filled where a run overlaps itself, empty where none reaches."""
    if (found := placements(runs, line)) is None:
        return []
    sure = reached = 0
    for run, starts in zip(runs, found.starts):
        first, last = starts & -starts, 1 << starts.bit_length() - 1
        sure |= max(0, (first << run) - last)
        reached |= (last << run) - first
    decided = (k for k, state in enumerate(line) if state == OPEN and (sure | ~reached) >> k & 1)
    return [(k, IS_FILLED if sure >> k & 1 else IS_EMPTY) for k in decided]


class NonogramReasoner(Reasoner):
    def __init__(self, board: Board, clues: Sequence[Clue], deadline: Deadline) -> None:
        super().__init__(board, clues, deadline)
        self._runs = line_runs(clues)

    def by_line(self, solve: _LineSolver, reason: str) -> Iterator[Deduction]:
        for line, runs in self._runs.items():
            states = line_states(self.board, self.states, line)
            if OPEN in states and (changes := solve(runs, states)):
                indices = self.board.indices(line)
                text = (
                    reason.format(runs=runs_text(runs), line=line)
                    if runs
                    else f"{line} has no runs"
                )
                yield self.because(text, [(indices[k], s) for k, s in changes], [line], indices)

    def probing(self) -> Iterator[Deduction]:
        yield from self.probe_lines(partial(solve_line, self._runs), rounds=8)

    techniques = (
        Technique(
            "overlap",
            1,
            partial(
                by_line,
                solve=_overlap,
                reason="Pushing {runs} to either end of {line} gives the same result here",
            ),
        ),
        Technique(
            "line solving",
            2,
            partial(
                by_line,
                solve=forced_in_line,
                reason="All the ways to fit {runs} into {line} agree here",
            ),
        ),
        Technique("probing", 3, probing),
    )
