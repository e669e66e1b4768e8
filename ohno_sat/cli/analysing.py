"""analyse and sample."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

import ohno_sat
from ohno_sat.base.errors import Declined, InputError
from ohno_sat.base.grid import Line, entries, rows_of, site_names
from ohno_sat.cli.answering import Answer, answer_each, complain, refuse_overwrite
from ohno_sat.cli.solving import count_fields
from ohno_sat.formats.source import Record
from ohno_sat.results import Verdict, digits

if TYPE_CHECKING:
    from ohno_sat.counting.analysis import Analysis


def analyse(options: Namespace) -> int:
    refuse_overwrite(options.figure, options.files)
    return answer_each(options, _analyse)


def claim_figure(options: Namespace) -> str | None:
    """The path for a figure, which only the first puzzle may use."""
    if vars(options).get("figure_used"):
        raise InputError("--figure draws one puzzle, and this is another")
    options.figure_used = options.figure is not None
    return options.figure


def _analyse(options: Namespace, record: Record) -> Answer:
    puzzle = record.unwrap()
    names = ("timeout", "memory", "approximate", "seed")
    found = ohno_sat.analyse(puzzle, **{name: getattr(options, name) for name in names})
    estimated = found.count.kind == "estimate"
    fields: dict[str, Any] = count_fields(found.count) | {"forced": None}
    lines = [str(found.count)]
    if found.forced is not None:
        known = [(cell, value) for cell, value in entries(found.forced) if value is not None]
        as_grid = "." in puzzle.board.symbols or any(isinstance(c.site, Line) for c in puzzle.clues)
        fields["forced"] = (
            puzzle.text(found.forced) if as_grid else puzzle.with_values(known).text()
        )
        maybe_partial = options.approximate and found.count.kind != "exact"
        amount = f"at least {len(known)}" if maybe_partial else len(known)
        lines += [
            f"{amount} of {puzzle.board.size} cells are forced:",
            fields["forced"].rstrip(),
        ]
    rows = found.blue_counts
    fields["blue_counts"] = rows and [[digits(number) for number in row] for row in rows]
    fields["value_counts"] = found.value_counts and [
        [[*map(digits, numbers)] for numbers in row] for row in found.value_counts
    ]
    fields |= {"shares": found.shares, "shares_kind": None}
    if found.shares is not None:
        fields["shares_kind"] = "estimate" if estimated else "exact"
        if estimated:
            lines += _estimated_shares(found)
    if found.regions is not None:
        fields["regions"] = [
            {"cells": r.cells, "count": digits(r.solutions)} for r in found.regions
        ]
        lines += [f"{digits(r.solutions)} ways for {site_names(r.cells)}" for r in found.regions]
    if (unseen := found.unseen) is not None:
        fields["unseen"] = {"kind": unseen.kind, **unseen._asdict()}
        if found.regions:
            label = "an estimated " if unseen.kind == "estimate" else ""
            lines.append(
                f"cells that no number sees hold {label}{unseen.share:.0%} of the ambiguity "
                f"({unseen.bits:.1f} +/- {unseen.error:.1f} bits)"
            )
    if path := claim_figure(options):
        _draw(found, path)
    return Answer(fields, "\n".join(lines))


def _estimated_shares(found: Analysis) -> list[str]:
    """A heading and a grid. Only a cell that is proved shows 0 or 100."""
    from ohno_sat.display.shares import percent, proved_cells

    assert found.shares is not None
    board, proved = found.puzzle.board, proved_cells(found)
    two_valued = len(board.values) == 2
    texts = []
    for cell, shares in entries(found.shares):
        position = 1 if two_valued else shares.index(max(shares))
        text = (
            f"{100 * shares[position]:.0f}" if cell in proved else f"~{percent(shares[position])}"
        )
        texts.append(text if two_valued else f"{board.symbol(board.values[position])}:{text}")
    width = max(map(len, texts))
    rows = rows_of([text.rjust(width) for text in texts], board.shape[1])
    shown = board.name(board.values[1]) if two_valued else "its likeliest value"
    heading = f"percentage of solutions in which each cell is {shown} (~ marks an estimate):"
    return [heading, *map(" ".join, rows)]


def _draw(found: Analysis, path: str) -> None:
    from ohno_sat.display.plotting.boards import figure_size
    from ohno_sat.display.plotting.figures import new_figure, save_figure

    puzzle, solvable = found.puzzle, found.count.verdict != Verdict.NONE
    width, height = figure_size(puzzle)
    figure = new_figure(width + 1.4, max(height, 2) + 0.5)
    if solvable and found.shares is not None and len(puzzle.board.values) == 2:
        ohno_sat.plot_heat(found, ax=figure.subplots())
    else:
        title = "cells proved forced" if solvable else "no solution"
        ohno_sat.plot(puzzle, found.forced, title=title, ax=figure.subplots())
    save_figure(figure, path)


def sample(options: Namespace) -> int:
    return answer_each(options, _sample)


def _sample(options: Namespace, record: Record) -> Answer:
    puzzle, uniform = record.unwrap(), not options.approximate
    settings = {"seed": options.seed, "timeout": options.timeout, "memory": options.memory}
    try:
        grids = ohno_sat.sample(puzzle, options.number, approximate=not uniform, **settings)
    except Declined:
        complain(f"note: {record.id}: too large to sample exactly; these are only roughly uniform")
        grids = ohno_sat.sample(puzzle, options.number, approximate=True, **settings)
        uniform = False
    texts = [puzzle.text(grid) for grid in grids]
    heading = f"{len(texts)} drawn {'uniformly' if uniform else 'roughly uniformly'}"
    text = "\n".join([heading, *texts]) if texts else "no solution to draw"
    return Answer({"solutions": texts, "uniform": uniform}, text)
