"""Turn a puzzle into clauses."""

from ohno_sat.base.deadline import NEVER, Deadline
from ohno_sat.base.grid import Clue, Line
from ohno_sat.cnf.complete import CompleteCnf, complete
from ohno_sat.cnf.encodings import DEFAULT_ENCODING, Encoding
from ohno_sat.cnf.formula import Formula
from ohno_sat.model.family import Family
from ohno_sat.model.puzzle import Puzzle
from ohno_sat.model.shortcuts import settle


def encode_clue(f: Formula, rules: Family, clue: Clue) -> None:
    if not isinstance(clue.site, Line) and clue.value is not None:
        f.add([f.holds(clue.site, clue.value)])
    if clue.numbers or isinstance(clue.site, Line):
        rules.encode_clue(f, clue)


def compile_puzzle(
    puzzle: Puzzle,
    encoding: Encoding = DEFAULT_ENCODING,
    deadline: Deadline = NEVER,
    *,
    simplify: bool = True,
) -> Formula:
    """The rules and every clue. Connectivity is recorded, not yet encoded."""
    forced = settle(puzzle.rules, puzzle.board, puzzle.clues, deadline) if simplify else {}
    f = Formula(puzzle.board, encoding=encoding, known=forced | puzzle.givens, deadline=deadline)
    puzzle.rules.encode_rules(f)
    for clue in puzzle.clues:
        deadline.check()
        encode_clue(f, puzzle.rules, clue)
    return f


def to_cnf(
    puzzle: Puzzle, *, encoding: Encoding = DEFAULT_ENCODING, simplify: bool = True
) -> CompleteCnf:
    """The puzzle as a CNF for any SAT solver or projected model counter.

    The givens are folded in before encoding; with ``simplify``, plainly forced cells too.

    >>> from ohno_sat import parse
    >>> cnf = to_cnf(parse(".1."))
    >>> cnf.cell_variables, "c p show 1 2 3 0" in cnf.dimacs()
    (3, True)
    """
    return complete(compile_puzzle(puzzle, encoding, simplify=simplify))
