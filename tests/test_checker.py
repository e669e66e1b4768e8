import pickle
from dataclasses import FrozenInstanceError
from random import Random

import oracle
import pytest

from ohno_sat import Clue, Puzzle, check, family, parse


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
def test_the_checker_accepts_exactly_the_legal_grids(spec):
    rng = Random(spec)
    for shape in [(1, 1), (1, 5), (3, 3), (4, 2)]:
        rows = oracle.random_ohno_rows(rng, spec, *shape, clue_share=0.15)
        puzzle = parse(oracle.text_of(rows), rules=spec)
        accepted = [grid for grid in oracle.all_grids(*shape) if puzzle.accepts(grid)]
        assert accepted == oracle.ohno_solutions(spec, rows)


def test_every_broken_rule_is_named_with_its_cells():
    puzzle = parse("3..#\n....", rules="kuromasu+no_lone_blue")
    broken = check(puzzle, [[1, 1, 0, 1], [0, 0, 1, 0]])
    assert {(violation.rule, violation.cells) for violation in broken} == {
        ("given", ((0, 3),)),
        ("number", ((0, 0),)),
        ("no_lone_blue", ((0, 3),)),
        ("no_lone_blue", ((1, 2),)),
        ("reds_apart", ((1, 0), (1, 1))),
        ("blues_connected", ((0, 3),)),
        ("blues_connected", ((1, 2),)),
    }


def test_an_unfinished_attempt_is_not_valid():
    assert [v.rule for v in check(parse(".1."), [[None, 1, 1]])] == ["unfilled"]


def test_puzzles_are_immutable_values():
    puzzle = parse(".1\n#.")
    assert puzzle == puzzle.with_clues(reversed(puzzle.clues)) == pickle.loads(pickle.dumps(puzzle))
    assert len({puzzle, parse(".1\n#.")}) == 1
    with pytest.raises(FrozenInstanceError):
        puzzle.shape = (3, 3)


@pytest.mark.parametrize(
    ("clues", "message"),
    [
        ([Clue((2, 0), 1)], "r3c1: outside"),
        ([Clue((0, 0), 5)], "value 5"),
        ([Clue((0, 0), 0, (2,))], "on a blue"),
        ([Clue((0, 0), 0), Clue((0, 0), 1)], "two different clues"),
    ],
)
def test_a_malformed_clue_is_refused(clues, message):
    with pytest.raises(ValueError, match=message):
        Puzzle(family("ohno"), (2, 2), clues)


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
def test_a_spec_reads_back_as_the_same_rules(spec):
    assert family(family(spec).spec) == family(spec)
