from itertools import combinations

import dratify
import oracle
import pytest
from commands import cli
from custom import RedCorner, ThreeColours

import ohno_sat as oh
from ohno_sat.base.errors import InputError
from ohno_sat.hints.bands import BANDS
from ohno_sat.hints.reasoners import reasoner_for

KINDS = [
    ("ohno", (5, 6)),
    ("kuromasu", (6, 5)),
    ("binary", (6, 8)),
    ("nonogram", (7, 6)),
    ("sudoku", (6, 6)),
]
WITH_OWN = [*KINDS, (ThreeColours(), (3, 3)), (RedCorner(), (4, 4))]


def solutions_by_sat(puzzle, limit=2):
    return len(list(oh.solutions(puzzle, limit=limit)))


def is_minimal(puzzle, among=None):
    without = (puzzle.with_clues(set(puzzle.clues) - {clue}) for clue in among or puzzle.clues)
    return all(solutions_by_sat(smaller) == 2 for smaller in without)


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
def test_every_switch_setting_gives_minimal_unique_puzzles(spec):
    for shape in ((1, 1), (1, 5), (5, 4)):
        made = oh.generate(spec, shape, minimal=True)
        assert made.on_target and solutions_by_sat(made.puzzle) == 1 and is_minimal(made.puzzle)


@pytest.mark.parametrize(("rules", "shape"), WITH_OWN)
def test_generation_is_seeded_and_unique(rules, shape):
    first, again, other = (oh.generate(rules, shape, seed=seed).puzzle for seed in (1, 1, 2))
    assert first == again != other and solutions_by_sat(first) == 1
    assert oh.grade(first).band in BANDS and oh.hint(first).moves


@pytest.mark.parametrize("number", [0, 2, 7])
@pytest.mark.parametrize(("rules", "shape"), KINDS)
def test_an_exact_number_of_solutions(rules, shape, number):
    made = oh.generate(rules, shape, solutions=number)
    assert made.on_target and solutions_by_sat(made.puzzle, 99) == number


@pytest.mark.parametrize(("rules", "shape"), KINDS)
def test_symmetry(rules, shape):
    puzzle = oh.generate(rules, shape, symmetric=True).puzzle
    (grid,) = oh.solutions(puzzle)
    marked = set(puzzle.givens) or {(r, c) for r, c in puzzle.board.cells if grid[r][c]}
    assert marked == {(shape[0] - 1 - r, shape[1] - 1 - c) for r, c in marked}


@pytest.mark.parametrize(
    ("rules", "side", "cap"),
    [("ohno", 9, 9), ("ohno", 7, 3), ("kuromasu", 7, 7), ("nonogram", 8, 3)],
)
def test_a_cap_on_the_numbers(rules, side, cap):
    puzzle = oh.generate(rules, side, max_number=cap).puzzle
    assert solutions_by_sat(puzzle) == 1
    assert 0 < max(number for clue in puzzle.clues for number in clue.numbers) <= cap


@pytest.mark.parametrize(
    ("rules", "side", "clues"),
    [("ohno", 7, 11), ("ohno", 5, 25), ("binary", 10, 22), ("sudoku", 9, 24)],
)
def test_a_clue_count(rules, side, clues):
    made = oh.generate(rules, side, clues=clues)
    assert made.on_target and len(made.puzzle.clues) == clues and solutions_by_sat(made.puzzle) == 1


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize(
    ("rules", "side"),
    [("ohno", 9), ("kuromasu", 8), ("binary", 10), ("nonogram", 10), ("sudoku", 9)],
)
def test_bands(rules, side, band):
    made = oh.generate(rules, side, band=band)
    found = oh.grade(made.puzzle)
    assert made.on_target and found.solved and found.band == band
    tiers = {t.name: t.tier for t in reasoner_for(made.puzzle).techniques}
    advanced = sum(times for name, times in found.techniques.items() if tiers[name] > 1)
    assert advanced >= {"medium": 1, "hard": 2, "expert": 4}.get(band, 0)


def test_a_missed_target_gives_the_nearest_puzzle():
    made = oh.generate("ohno", 2, band="expert")
    assert not made.on_target and solutions_by_sat(made.puzzle) == 1


@pytest.mark.parametrize(
    ("rules", "shape", "target"),
    [
        ("ohno", 3, {"clues": 10}),
        ("ohno", 3, {"clues": 0}),
        ("ohno", 2, {"solutions": 11}),
        ("ohno", 5, {"solutions": 2, "band": "easy"}),
        ("sudoku", 9, {"clues": 16}),
        ("nonogram", 5, {"clues": 9}),
        ("binary", (2, 4), {}),
        ("binary", (1, 5), {}),
    ],
)
def test_an_impossible_target_is_an_error(rules, shape, target):
    with pytest.raises(InputError):
        oh.generate(rules, shape, **target)


@pytest.mark.parametrize(
    ("rules", "shape"),
    [("ohno", (3, 4)), ("kuromasu", (3, 4)), ("sudoku", (4, 4)), ("binary", (4, 4))],
)
def test_fewest_matches_trying_every_subset(rules, shape):
    full = oh.generate(rules, shape, clues=shape[0] * shape[1]).puzzle
    assert is_minimal(oh.minimise(full).puzzle)
    found = oh.minimise(full, fewest=True)
    assert list(oh.solutions(found.puzzle)) == list(oh.solutions(full))
    assert found.lower_bound == len(found.puzzle.clues)
    smaller = combinations(full.clues, found.lower_bound - 1)
    assert all(oh.count(full.with_clues(kept), limit=2).verdict == "multiple" for kept in smaller)


def test_a_stopped_search_keeps_its_best_and_a_bound():
    found = oh.minimise(oh.generate("ohno", 14).puzzle, fewest=True, timeout=1)
    assert solutions_by_sat(found.puzzle) == 1 and found.lower_bound < len(found.puzzle.clues)


@pytest.mark.parametrize(("rules", "shape"), WITH_OWN)
def test_repair_adds_only_what_is_needed(rules, shape):
    puzzle = oh.generate(rules, shape, solutions=6).puzzle
    found = oh.repair(puzzle)
    assert set(puzzle.clues) < set(found.puzzle.clues) and solutions_by_sat(found.puzzle) == 1
    assert is_minimal(found.puzzle, found.added) and found.lower_bound == len(found.added)
    ranked = oh.rank_clues(puzzle)
    left = [solutions_by_sat(puzzle.with_clues((*puzzle.clues, clue)), 99) for clue, _ in ranked]
    assert left == sorted(left) == [result.value for _, result in ranked]
    assert (left[0] == 1) == (len(found.added) == 1)


def test_repair_starts_from_an_empty_board_too():
    assert solutions_by_sat(oh.repair(oh.Puzzle(oh.family("ohno"), 5)).puzzle) == 1


def test_a_conflict_is_minimal(saved):
    text = ".1..3\n#.2#.\n###..\n"
    puzzle = oh.parse(text)
    clash = puzzle.with_clues(oh.conflict(puzzle))
    assert solutions_by_sat(clash) == 0 and oh.conflict(oh.parse(".1.")) is None
    assert all(solutions_by_sat(clash.with_clues(set(clash.clues) - {c})) for c in clash.clues)
    assert len(cli("repair", saved(text), "--json").only["conflict"]) == len(clash.clues)


def proves(cnf, proof):
    return dratify.check_proof(dratify.parse_dimacs(cnf), proof).ok


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize(("rules", "shape"), WITH_OWN)
def test_an_independent_checker_accepts_the_proof(rules, shape, number, tmp_path):
    found = oh.certify(oh.generate(rules, shape, solutions=number).puzzle, tmp_path)
    assert found.verdict == ("none", "unique")[number]
    assert proves(found.cnf.read_text(), found.proof.read_text())


def test_the_checker_rejects_a_spoiled_proof_and_a_spoiled_formula(tmp_path):
    found = oh.certify(oh.generate("ohno", 8, band="expert").puzzle, tmp_path)
    cnf, proof = found.cnf.read_text(), found.proof.read_text()
    assert proves(cnf, proof) and not proves(cnf, "0\n")
    assert not proves("".join(cnf.splitlines(True)[:-1]) + "1 -1 0\n", proof)
    assert oh.certify(oh.parse(".1."), tmp_path).proof is None


def test_generated_files_read_back(tmp_path):
    for name in ("made.txt", "made.jsonl"):
        assert (
            cli("generate", "--shape", "3x5", "--number", 3, "--out", tmp_path / name).status == 0
        )
    text, collection = (list(oh.load_all(tmp_path / name)) for name in ("made.txt", "made.jsonl"))
    assert text == collection and len(set(text)) == 3
