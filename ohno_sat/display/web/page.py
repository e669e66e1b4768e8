"""One HTML file that plays a collection, with no Python and no network."""

import html
import json
from collections.abc import Iterable
from string import Template

from ohno_sat.base.errors import InputError
from ohno_sat.display.solved_ahead import Briefing
from ohno_sat.display.web.assets import PLAYER, asset
from ohno_sat.display.web.payload import Json, briefing_json, flat, hint_json, puzzle_json
from ohno_sat.results import Verdict
from ohno_sat.solving.enumeration import solutions

_MOST_LISTED = 1000


def page(title: str, briefings: Iterable[Briefing]) -> str:
    entries = json.dumps([_entry(found) for found in briefings], separators=(",", ":"))
    return Template(asset("page.html")).substitute(
        title=html.escape(title),
        style=asset("style.css"),
        entries=entries.replace("<", "\\u003c"),  # so that no caption can end the element
        script=asset(*PLAYER, "page.js"),
    )


def _entry(found: Briefing) -> Json:
    puzzle = puzzle_json(found.puzzle)
    hints = [hint_json(found.puzzle.board, hint) for hint in found.hints]
    entry = briefing_json(found) | {"caption": found.caption, "puzzle": puzzle, "hints": hints}
    if puzzle["checker"] is None and found.verdict in (Verdict.MULTIPLE, Verdict.UNKNOWN):
        # The page cannot run a user's own rules, so it has to know every winning grid.
        entry["solutions"] = [*map(flat, solutions(found.puzzle, limit=_MOST_LISTED + 1))]
        if len(entry["solutions"]) > _MOST_LISTED:
            raise InputError(
                f"{found.caption}: under rules of your own, a page takes puzzles with at most "
                f"{_MOST_LISTED:,} solutions"
            )
    return entry
