from itertools import product
from random import Random

import oracle
import pytest
from oracle import projected_models

from ohno_sat import Clue, Puzzle, count, family, parse, solutions, to_cnf
from ohno_sat.cnf import connectivity
from ohno_sat.cnf.encodings import ENCODINGS
from ohno_sat.cnf.solvers import SOLVERS
from ohno_sat.constraints.conditions import sight
from ohno_sat.solving.incremental import Incremental


def cases(spec, number):
    rng = Random(spec)
    for _ in range(number):
        rows = oracle.random_ohno_rows(
            rng, spec, *rng.choice([(1, 1), (1, 6), (5, 1), (2, 4), (3, 3), (3, 4)])
        )
        yield parse(oracle.text_of(rows), rules=spec), oracle.ohno_solutions(spec, rows)


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
def test_every_encoding_yields_each_legal_grid_once(spec):
    total = 0
    for puzzle, legal in cases(spec, 10):
        total += len(legal)
        for encoding in ENCODINGS:
            assert sorted(solutions(puzzle, encoding=encoding)) == legal
    assert total


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
@pytest.mark.parametrize("simplify", [True, False])
def test_exported_dimacs_projects_to_the_legal_grids(spec, simplify):
    for (puzzle, legal), encoding in zip(cases(spec, len(ENCODINGS)), ENCODINGS):
        dimacs = to_cnf(puzzle, encoding=encoding, simplify=simplify).dimacs()
        assert projected_models(dimacs, puzzle.shape) == legal


@pytest.mark.parametrize("spec", [s for s in oracle.OHNO_SPECS if "+blues_connected" in s])
def test_the_connectivity_encoding_for_large_boards_is_exact_too(spec, monkeypatch):
    monkeypatch.setattr(connectivity, "_MAX_FILL", -1)
    for puzzle, legal in cases(spec, 8):
        assert projected_models(to_cnf(puzzle).dimacs(), puzzle.shape) == legal


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_agrees(solver):
    for spec in oracle.OHNO_SPECS[::5]:
        for puzzle, legal in cases(spec, 6):
            assert sorted(solutions(puzzle, solver=solver)) == legal


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_reused_solver_matches_fresh_ones(encoding):
    rules, rng = family("kuromasu"), Random(1)
    clues = rules.clues_of(((1, 1, 0, 1), (1, 1, 1, 1), (0, 1, 1, 0)))
    with Incremental(Puzzle(rules, (3, 4)), encoding=encoding) as engine:
        for _ in range(12):
            kept = rng.sample(clues, rng.randint(0, 4))
            next(engine.solutions(kept))  # an abandoned query must leave no trace either
            assert sorted(engine.solutions(kept)) == sorted(solutions(Puzzle(rules, (3, 4), kept)))


def test_a_nearly_solved_large_board_has_a_small_formula():
    clues = [Clue((r, c), 1, (98,)) for r in range(50) for c in range(50) if (r, c) != (7, 7)]
    puzzle = Puzzle(family("ohno"), (50, 50), clues)
    assert len(to_cnf(puzzle).clauses) <= 2500
    assert count(puzzle, method="blocking").value == 1


def test_dimacs_names_the_cell_of_each_variable():
    assert "c cell 4 = r2c1 is blue\n" in to_cnf(parse("...\n.2.")).dimacs()


@pytest.mark.parametrize("too_large", [False, True])
def test_the_diagram_counts_a_cell_on_two_arms_once(too_large, monkeypatch):
    if too_large:
        monkeypatch.setattr(sight, "_diagram", lambda *_: None)
    torus = family({"name": "torus", "extends": "ohno", "wrap": True})
    total = 0
    for number in range(1, 7):
        puzzle = Puzzle(torus, (2, 4), [Clue((0, 1), 1, (number,)), Clue((1, 3), 0)])
        grids = ((values[:4], values[4:]) for values in product((0, 1), repeat=8))
        legal = list(filter(puzzle.accepts, grids))
        total += len(legal)
        assert sorted(solutions(puzzle, encoding="diagram")) == legal
    assert total
