"""Native text, one line per row, and its kin from spreadsheets."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ohno_sat.base.errors import InputError
from ohno_sat.base.grid import Grid, PartialGrid, shape_text
from ohno_sat.families import family
from ohno_sat.families.nonogram import Nonogram
from ohno_sat.formats import non
from ohno_sat.formats.source import Record, Source
from ohno_sat.formats.table import Table, sections, tables
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle


def puzzle_of(source: Source, table: Table, rules: Family) -> Puzzle:
    with source.at(table.rows[0][0]):
        board = rules.board(table.shape)
    if isinstance(rules, Nonogram):  # a grid is a picture, from which the clues follow
        picture: Grid = _values(source, table, Puzzle(rules, table.shape))  # type: ignore[assignment]
        return Puzzle(rules, table.shape, rules.clues_of(picture))
    clues = []
    for r, (number, tokens) in enumerate(table.rows):
        for c, token in enumerate(tokens):
            if token not in rules.blanks or token in board.symbols:
                try:
                    clues.append(rules.read_cell(board, (r, c), token))
                except ValueError as error:
                    raise source.error(number, f"column {c + 1}: {error}") from None
    return Puzzle(rules, table.shape, clues)


def read(source: Source, default: str = "ohno") -> Iterator[Record]:
    for section in sections(source.document()):
        if non.has_keys(text for _, text in section):
            yield non.read_section(source, section)
            continue
        for table in tables(source, section):
            puzzle = puzzle_of(source, table, source.rules or family(default))
            if source.rules is None and (others := _other_readings(source, table)):
                source.assume(
                    f"assumed rules {default}; this grid also reads as {' or '.join(others)}, "
                    f"for which add --rules {others[0]}"
                )
            yield Record(puzzle, extras={"title": table.title} if table.title else {})


def _other_readings(source: Source, table: Table) -> list[str]:
    found = []
    for spec in ("binary", "sudoku"):
        with suppress(InputError):
            puzzle_of(source, table, family(spec))
            found.append(spec)
    return found


def detect_csv(source: Source) -> bool:
    """Numbers and empty fields, and nothing else."""
    lines = source.data_head
    return all(re.fullmatch(r'([0-9\s,;?"]|(?<=[0-9])\.0)*+', line) for line in lines) and any(
        re.search(r'(^|[,;\t]) *("")? *[,;\t]|[,;]$', line) for line in lines
    )


def read_csv(source: Source) -> Iterator[Record]:
    return read(source, "kuromasu")


def read_attempts(source: Source, puzzles: Iterable[Puzzle]) -> list[PartialGrid]:
    """One grid for each puzzle. Numbers left in a solved cell only state its value."""
    found = (table for part in sections(source.document()) for table in tables(source, part))
    attempts = []
    for puzzle in puzzles:
        table = next(found, None)
        if table is None:
            raise source.error(None, "holds fewer grids than there are puzzles")
        if table.shape != puzzle.shape:
            shapes = f"{shape_text(table.shape)}, but the puzzle is {shape_text(puzzle.shape)}"
            raise source.error(table.rows[0][0], f"the attempt is {shapes}")
        attempts.append(_values(source, table, puzzle))
    if (table := next(found, None)) is not None:
        raise source.error(table.rows[0][0], "more grids than there are puzzles")
    return attempts


def _values(source: Source, table: Table, puzzle: Puzzle) -> PartialGrid:
    board, rules = puzzle.board, puzzle.rules
    written = dict(zip(board.symbols, board.values))
    meaning: dict[str, int | None] = {**dict.fromkeys(rules.blanks, written.get(".")), **written}
    if "." in written and not isinstance(source.rules, Nonogram):  # an attempt, not a picture
        meaning["?"] = None
    for number, tokens in table.rows:
        for token in sorted(set(tokens) - meaning.keys(), key=tokens.index):
            try:
                meaning[token] = rules.read_cell(board, (0, 0), token).value
            except InputError as error:
                raise source.error(number, f"column {tokens.index(token) + 1}: {error}") from None
    return [[meaning[token] for token in tokens] for _, tokens in table.rows]


def write(record: Record) -> str:
    return record.unwrap().text()
