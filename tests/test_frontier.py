"""The family counter, with the compiled kernel and with the Python one."""

import math
from collections import Counter
from random import Random

import oracle
import pytest
from reference import needs_data, puzzle_of, reference
from scipy.stats import chisquare

import ohno_sat as oh
from ohno_sat import kernel
from ohno_sat.base.errors import Declined
from ohno_sat.counting.sampling import _ranked
from ohno_sat.counting.uniqueness import Rivals
from ohno_sat.kernel import driver as counter
from ohno_sat.kernel import fallback
from ohno_sat.results import AtLeast, Exact
from ohno_sat.studies.trials import cross, draw

compiled_only = pytest.mark.skipif(
    not kernel.COMPILED, reason="too slow without the compiled kernel"
)


@pytest.fixture(params=["default", "python", "branching", "python branching"])
def engine(request, monkeypatch):
    if "python" in request.param:
        monkeypatch.setattr(kernel, "Engine", fallback.Engine)
    if "branching" in request.param:
        monkeypatch.setattr(counter, "_ALWAYS_SWEEP", 1)
        monkeypatch.setattr(counter, "_WORTH_BRANCHING", math.inf)


def small_cases(spec):
    rng = Random(spec)
    for shape in [(1, 1), (1, 2), (1, 8), (7, 1), (2, 2), (2, 5), (3, 3), (3, 4), (4, 3), (3, 4)]:
        rows = oracle.random_ohno_rows(rng, spec, *shape, rng.choice([0, 0.15, 0.3]))
        yield oh.parse(oracle.text_of(rows), rules=spec), oracle.ohno_solutions(spec, rows)


def sparse(spec, shape, clues, index=0):
    (setting,) = cross(rules=spec, shape=shape)
    return draw(setting, 5, index).puzzle(clues)


def transposed(puzzle):
    clues = [clue._replace(site=clue.site[::-1]) for clue in puzzle.clues]
    return oh.Puzzle(puzzle.rules, puzzle.shape[::-1], clues)


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
def test_counts_marginals_and_ranks_match_brute_force(engine, spec):
    for puzzle, legal in small_cases(spec):
        assert oh.count(puzzle, method="frontier") == Exact(len(legal))
        limited = oh.count(puzzle, method="frontier", limit=5)
        assert limited == (AtLeast(5, "limit") if len(legal) >= 5 else Exact(len(legal)))
        found = oh.analyse(puzzle)
        assert all(
            found.blue_counts[r][c] == sum(g[r][c] for g in legal) for r, c in puzzle.board.cells
        )
        assert math.prod(region.solutions for region in found.regions) == max(1, len(legal))
        total, solution = _ranked(puzzle)
        assert sorted(map(solution, range(total))) == legal


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS[:8])
def test_larger_boards_match_enumeration_by_sat(engine, spec):
    for index in range(3):
        puzzle = sparse(spec, (6, 7), 15, index)
        assert oh.count(puzzle, method="frontier", limit=300) == oh.count(
            puzzle, method="blocking", limit=300
        )


def test_a_zero_that_counts_itself_has_no_solution(engine):
    assert oh.count(oh.parse("0.\n..", rules="ohno+counts_self-no_lone_blue")) == Exact(0)


@pytest.mark.parametrize("engine", ["default", "python", "branching"], indirect=True)
def test_numbers_past_64(engine):
    puzzle = oh.parse(". " * 90 + "100" + " ." * 89, rules="ohno-no_lone_blue")
    free = [max(0, 89 - left) + max(0, 88 - (100 - left)) for left in range(11, 91)]
    assert oh.count(puzzle, method="frontier").value == sum(2**cells for cells in free)


def test_counts_stay_exact_past_128_bits(engine):
    # One row: a(n) = 2a(n-1) - a(n-2) + a(n-3) strings have no isolated one.
    a = [1, 1, 2]
    while len(a) <= 400:
        a.append(2 * a[-1] - a[-2] + a[-3])
    puzzle = oh.Puzzle(oh.family("ohno"), (1, 400))
    found = oh.analyse(puzzle)
    assert oh.count(puzzle).value == found.count.value == a[400] > 2**300
    assert found.blue_counts[0][0] == a[400] - a[399]
    assert all(map(puzzle.accepts, oh.sample(puzzle, 3)))


@compiled_only
def test_the_largest_known_empty_boards():
    assert oh.count(oh.Puzzle(oh.family("ohno"), 9)).value == 82999668877677132763564
    assert oh.count(oh.Puzzle(oh.family("ohno"), 10)).value == 23304040481827726137141908956
    assert oh.count(oh.Puzzle(oh.family("kuromasu"), 9)).value == 105847803502669


@compiled_only
@pytest.mark.parametrize("spec", ["ohno", "kuromasu", "ohno+blues_connected"])
def test_counts_beyond_enumeration_are_consistent(spec):
    puzzle = sparse(spec, (8, 11), 9)
    cell = next(cell for cell in puzzle.board.cells[40:] if cell not in puzzle.givens)
    red, blue = (oh.count(puzzle.with_values([(cell, value)])).value for value in (0, 1))
    assert oh.count(puzzle).value == oh.count(transposed(puzzle)).value == red + blue > 10**4
    assert oh.analyse(puzzle).blue_counts[cell[0]][cell[1]] == blue


def test_the_frontier_declines_past_its_memory_and_auto_goes_on():
    with pytest.raises(Declined, match="memory"):
        oh.count(oh.Puzzle(oh.family("ohno"), 14), method="frontier", memory=1)
    with pytest.raises(Declined, match="not sudoku"):
        oh.count(oh.Puzzle(oh.family("sudoku"), 4), method="frontier")


def test_auto_hands_a_declined_part_to_the_generic_counters(monkeypatch):
    puzzle = oh.parse("....#...\n....#...\n....#...\n....#...\n")
    expected = oh.count(puzzle)
    monkeypatch.setattr(counter, "_HOPELESS", 0)
    found = oh.count(puzzle)
    assert found == expected and found.method == "frontier+ganak"


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS[:8])
def test_the_kernels_search_for_a_rival_agrees_with_sat(spec):
    (setting,) = cross(rules=spec, shape=(6, 7))
    for index in range(4):
        trial = draw(setting, 0, index)
        arguments = (setting.rules, trial.grid, trial.clues)
        with Rivals(*arguments) as own, Rivals(*arguments, solver="minisat22") as sat:
            for clues in range(0, 42, 3):
                rival = own.find(range(clues))
                assert (rival is None) == (sat.find(range(clues)) is None)
                assert rival is None or (rival != trial.grid and trial.puzzle(clues).accepts(rival))


@pytest.mark.parametrize(
    ("text", "spec"),
    [("...\n.2.\n...", "ohno"), ("...\n...\n...", "kuromasu"), ("....\n" * 4, "binary")],
)
def test_samples_pass_a_chi_square_test(text, spec):
    puzzle = oh.parse(text, rules=spec)
    legal = list(oh.solutions(puzzle))
    drawn = Counter(oh.sample(puzzle, 60 * len(legal), seed=1))
    assert drawn.keys() == set(legal) and chisquare(list(drawn.values())).pvalue > 0.01


def test_approximate_samples_are_solutions():
    puzzle = oh.Puzzle(oh.family("binary"), 8)
    drawn = oh.sample(puzzle, 3, approximate=True)
    assert len(drawn) == 3 and all(map(puzzle.accepts, drawn))


def test_unseen_cells_carry_their_share():
    # The 1 chooses a side (one bit); the three cells behind the red are unseen (three bits).
    found = oh.analyse(oh.parse(".1.#...", rules="ohno-no_lone_blue"))
    assert (found.unseen.bits, found.unseen.share, found.unseen.error) == (3, 0.75, 0)
    assert sorted(len(region.cells) for region in found.regions) == [1, 1, 1, 2]


@compiled_only
@pytest.mark.parametrize(
    ("spec", "shape", "clues"), [("ohno", 12, 7), ("ohno", 13, 0), ("kuromasu", 11, 4)]
)
def test_estimates_fall_within_their_bound(spec, shape, clues, monkeypatch):
    puzzle = sparse(spec, shape, clues, 1)
    exact = oh.count(puzzle).value
    monkeypatch.setattr(counter, "_QUICK", 1e4)  # or parts this small would be counted exactly
    found = oh.count(puzzle, method="approx")
    assert found.kind == "estimate" and found.verdict == "unknown" and found.about != exact
    assert abs(found.about - exact) <= found.epsilon * found.about


def test_the_python_kernel_and_the_dives_estimate_too(monkeypatch):
    monkeypatch.setattr(kernel, "Engine", fallback.Engine)
    monkeypatch.setattr(counter, "_QUICK", 0)
    for spec, side, exact in [("ohno", 6, 11168045764), ("binary", 4, 72)]:
        found = oh.count(oh.Puzzle(oh.family(spec), side), method="approx", epsilon=0.3)
        assert abs(found.about - exact) <= found.epsilon * found.about


@needs_data
@compiled_only
@pytest.mark.parametrize("name", ["variants", "connected", "speed"])
def test_reference_counts(name):
    for record in reference(f"counts-{name}.jsonl"):
        assert oh.count(puzzle_of(record), method="frontier").value == int(record["solutions"])
