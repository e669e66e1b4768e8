"""The anywidget that joins a draft to the front end."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import anywidget
import traitlets

from ohno_sat.base.errors import Declined, InputError, excerpt, one_of
from ohno_sat.base.files import PathLike
from ohno_sat.base.grid import rows_of
from ohno_sat.display.web.assets import PLAYER, asset
from ohno_sat.display.web.checks import Json
from ohno_sat.display.web.payload import flat, hint_json, places, puzzle_json
from ohno_sat.display.widget.background import Background, Compute, Superseded
from ohno_sat.display.widget.draft import ACTIONS, Draft, is_rule_file, label_of
from ohno_sat.display.widget.report import LATER_STAGES, first_look
from ohno_sat.families import family
from ohno_sat.formats.reading import Rules, load
from ohno_sat.formats.writing import TEXT_FORMATS, dump
from ohno_sat.generation.generator import generate
from ohno_sat.hints.grading import grade
from ohno_sat.hints.hinting import hint
from ohno_sat.model.puzzle import Puzzle, check


class PuzzleWidget(anywidget.AnyWidget):
    _esm = asset(*PLAYER, "editor.js", "widget.js")
    _css = asset("style.css")
    _choices = traitlets.Dict({"formats": TEXT_FORMATS}).tag(sync=True)
    # One trait holds the puzzle and its report, so that they can never be out of step.
    _state = traitlets.Dict().tag(sync=True)
    mode = traitlets.Enum(["edit", "play"], "edit").tag(sync=True)
    puzzle = traitlets.Instance(Puzzle, allow_none=True)

    def __init__(self, puzzle: Puzzle, mode: str) -> None:
        self._lock = threading.RLock()
        self._reports, self._questions = Background(), Background()
        self._draft = Draft(puzzle)
        self._rng = Random()
        super().__init__(mode=mode)
        self.puzzle = puzzle
        self.on_msg(self._receive)

    def load(self, path: PathLike, *, rules: Rules = None, format: str | None = None) -> None:
        """Show the puzzle in a file, as ``ohno_sat.load`` reads it; or take up a rule file."""
        if not is_rule_file(os.fspath(path)):
            self.puzzle = load(path, rules=rules, format=format)
            return
        with self._lock:
            self._draft.adopt(family(path))
            self.puzzle = self._draft.puzzle

    def save(self, path: PathLike, *, format: str | None = None) -> None:
        """Write the puzzle, as ``ohno_sat.dump`` does."""
        dump(self._draft.puzzle, path, format=format)

    def close(self) -> None:
        self._reports.close()
        self._questions.close()
        super().close()

    def __repr__(self) -> str:
        return f"<{self.mode} {self.puzzle!r}>"

    @traitlets.validate("puzzle")
    def _adopt(self, proposal: Any) -> Puzzle:
        if not isinstance(puzzle := proposal["value"], Puzzle):
            raise InputError(f"expected a Puzzle, not {excerpt(puzzle)}")
        with self._lock:
            if puzzle is not self._draft.puzzle or not self._draft.revision:
                self._draft.become(puzzle)
            if self._state.get("revision") != self._draft.revision:
                self._publish({})
                self._reports.start(partial(self._report, puzzle, self._draft.revision))
        return puzzle

    def _publish(self, report: Json) -> None:
        draft = self._draft
        unchanged = self._state.get("revision") == draft.revision
        self._state = {
            "revision": draft.revision,
            "puzzle": self._state["puzzle"] if unchanged else puzzle_json(draft.puzzle),
            "choices": draft.choices,
            "chosen": label_of(draft.puzzle.rules),
            "picture": draft.picture and flat(draft.picture),
            "report": report,
        }

    def _report(self, puzzle: Puzzle, revision: int, compute: Compute) -> None:
        try:
            found = compute(first_look, puzzle)
        except Exception as error:  # the user's own rules may raise anything
            self._learn(revision, {"verdict": "unknown", "text": f"Not decided: {error}"})
            return
        self._learn(revision, found)
        for stage in LATER_STAGES[found["verdict"]]:
            with suppress(Exception):  # the verdict stands without this detail
                while stage is not None:
                    found = compute(stage, puzzle)
                    stage = found.pop("then", None)
                    self._learn(revision, found)

    def _learn(self, revision: int, found: Json) -> None:
        with self._lock:
            if (draft := self._draft).revision != revision or self.comm is None:
                return
            draft.advice = found.pop("clue", draft.advice)
            if found.get("solutions"):
                draft.grids = [rows_of(grid, draft.puzzle.shape[1]) for grid in found["solutions"]]
                if draft.puzzle.rules.has_line_clues:
                    draft.picture = draft.picture or draft.grids[0]
            self._publish(self._state["report"] | found)

    def _receive(self, _: object, message: Json, __: object) -> None:
        action, values = message["action"], message["values"]
        slow: dict[str, Callable[..., Any]] = {
            "hint": self._hint,
            "faults": self._faults,
            "another": self._another,
        }
        if action in slow:
            question = partial(slow[action], self._draft.puzzle, **values)
            self._questions.start(lambda compute: self._reply(message["id"], question, compute))
        else:
            self._reply(message["id"], self._edit, action, values)

    def _reply(self, call: str, answer: Callable[..., Any], *arguments: Any) -> None:
        try:
            reply = {"result": answer(*arguments)}
        except Superseded:
            return
        except Exception as error:
            reply = {"error": str(error)}
        self.send({"id": call, "revision": self._draft.revision, **reply})

    def _edit(self, action: str, values: Json) -> Any:
        with self._lock:
            result = getattr(self._draft, one_of(action, ACTIONS, "action"))(**values)
            self.puzzle = self._draft.puzzle
        return result

    def _hint(self, puzzle: Puzzle, compute: Compute, values: list[int | None]) -> Json:
        found = compute(partial(hint, timeout=60), puzzle, rows_of(values, puzzle.shape[1]))
        if puzzle.givens.keys() & {cell for cell, _ in found.moves}:
            raise Declined("This puzzle has no solution.")
        return hint_json(puzzle.board, found)

    def _faults(self, puzzle: Puzzle, compute: Compute, values: list[int | None]) -> list[Json]:
        return [
            {"cells": places(puzzle.board, fault.cells), "message": fault.message}
            for fault in check(puzzle, rows_of(values, puzzle.shape[1]))
            if fault.rule != "unfilled"
        ]

    def _another(self, puzzle: Puzzle, compute: Compute) -> None:
        band = compute(_band_of, puzzle)
        for _ in range(5):
            making = partial(generate, band=band, seed=self._rng.getrandbits(32), timeout=10)
            made = compute(making, puzzle.rules, puzzle.shape).puzzle
            if made != puzzle and (band is None or compute(_band_of, made) == band):
                if self._draft.puzzle is puzzle:
                    self.puzzle = made
                return
        raise Declined(f"Found no other {band or 'unique'} puzzle of this size.")


def _band_of(puzzle: Puzzle) -> str | None:
    return grade(puzzle, timeout=60).band
