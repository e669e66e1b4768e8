"""Native text: one line per row."""

from collections.abc import Iterable, Iterator

from ohno_sat.errors import InputError
from ohno_sat.families import family
from ohno_sat.formats.source import Record, Source
from ohno_sat.formats.table import Table, sections, tables
from ohno_sat.grid import PartialGrid, shape_text
from ohno_sat.puzzle import Puzzle
from ohno_sat.rules import Family


def puzzle_of(source: Source, table: Table, rules: Family) -> Puzzle:
    with source.at(table.rows[0][0]):
        board = rules.board(table.shape)
    clues = []
    for r, (number, tokens) in enumerate(table.rows):
        for c, token in enumerate(tokens):
            if token not in rules.blanks or token in board.symbols:
                try:
                    clues.append(rules.read_cell(board, (r, c), token))
                except ValueError as error:
                    raise source.error(number, f"column {c + 1}: {error}") from None
    return Puzzle(rules, table.shape, clues)


def read(source: Source) -> Iterator[Record]:
    for section in sections(source.document()):
        for table in tables(source, section):
            puzzle = puzzle_of(source, table, source.rules or family("ohno"))
            yield Record(puzzle, extras={"title": table.title} if table.title else {})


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
    meaning: dict[str, int | None] = dict.fromkeys(rules.blanks)
    if "." in board.symbols:
        meaning = dict.fromkeys(rules.blanks, board.values[board.symbols.index(".")])
    meaning |= dict(zip(board.symbols, board.values))
    for number, tokens in table.rows:
        for token in sorted(set(tokens) - meaning.keys(), key=tokens.index):
            try:
                meaning[token] = rules.read_cell(board, (0, 0), token).value
            except InputError as error:
                raise source.error(number, f"column {tokens.index(token) + 1}: {error}") from None
    return [[meaning[token] for token in tokens] for _, tokens in table.rows]


def write(records: Iterable[Record]) -> Iterator[str]:
    for index, record in enumerate(records):
        yield "====\n" * (index > 0) + record.unwrap().text()
