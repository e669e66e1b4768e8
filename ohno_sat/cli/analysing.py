"""analyse and sample."""

from argparse import Namespace
from typing import Any

import ohno_sat
from ohno_sat.base.errors import Declined, InputError
from ohno_sat.base.grid import Line, entries, site_names
from ohno_sat.cli.answering import Answer, answer_each, complain, refuse_overwrite
from ohno_sat.cli.solving import count_fields
from ohno_sat.formats.source import Record
from ohno_sat.results import digits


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
    found = ohno_sat.analyse(puzzle, timeout=options.timeout, memory=options.memory)
    fields: dict[str, Any] = count_fields(found.count) | {"forced": None}
    lines = [str(found.count)]
    if found.forced is not None:
        known = [(cell, value) for cell, value in entries(found.forced) if value is not None]
        as_grid = "." in puzzle.board.symbols or any(isinstance(c.site, Line) for c in puzzle.clues)
        fields["forced"] = (
            puzzle.text(found.forced) if as_grid else puzzle.with_values(known).text()
        )
        lines += [
            f"{len(known)} of {puzzle.board.size} cells are forced:",
            fields["forced"].rstrip(),
        ]
    rows = found.blue_counts
    fields["blue_counts"] = rows and [[digits(number) for number in row] for row in rows]
    fields["value_counts"] = found.value_counts and [
        [[*map(digits, numbers)] for numbers in row] for row in found.value_counts
    ]
    if found.regions is not None:
        fields["regions"] = [
            {"cells": r.cells, "count": digits(r.solutions)} for r in found.regions
        ]
        lines += [f"{digits(r.solutions)} ways for {site_names(r.cells)}" for r in found.regions]
    if (unseen := found.unseen) is not None:
        fields["unseen"] = {"kind": "estimate" if unseen.error else "exact", **unseen._asdict()}
        if found.regions:
            lines.append(
                f"cells that no number sees hold {'an estimated ' * bool(unseen.error)}"
                f"{unseen.share:.0%} of the ambiguity "
                f"({unseen.bits:.1f} +/- {unseen.error:.1f} bits)"
            )
    if path := claim_figure(options):
        from ohno_sat.display.plotting.boards import figure_size
        from ohno_sat.display.plotting.figures import new_figure, save_figure

        width, height = figure_size(puzzle)
        figure = new_figure(width + 1.4, max(height, 2) + 0.5)
        if found.blue_counts and found.forced:
            ohno_sat.plot_heat(found, ax=figure.subplots())
        else:
            title = "forced cells" if found.forced else "no solution"
            ohno_sat.plot(puzzle, found.forced, title=title, ax=figure.subplots())
        save_figure(figure, path)
    return Answer(fields, "\n".join(lines))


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
