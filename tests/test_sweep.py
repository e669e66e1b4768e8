from random import Random

import oracle
import pandas as pd
import pytest
from reference import needs_data, reference

from ohno_sat import count, family, plot_uniqueness, run, sweep, sweep_counts
from ohno_sat.studies.measures import threshold
from ohno_sat.studies.trials import cross, draw


@pytest.mark.parametrize("spec", oracle.OHNO_SPECS)
def test_scatter_draws_legal_grids(spec):
    scatter, rng = family(spec).samplers["scatter"], Random(0)
    for shape in [(1, 1), (1, 2), (1, 7), (2, 2), (5, 6), (8, 7)]:
        for density in (None, 0.0, 0.4, 1.0):
            grid = scatter(shape, rng, density)
            assert oracle.ohno_accepts(spec, [["."] * shape[1]] * shape[0], grid)


@pytest.mark.parametrize("spec", ["kuromasu", "ohno+blues_connected"])
def test_scatter_reaches_the_density_asked_for(spec):
    grid = family(spec).samplers["scatter"]((10, 10), Random(0), 0.2)
    assert sum(map(sum, grid)) == 80


@pytest.mark.parametrize("solver", [None, "cadical195"])
@pytest.mark.parametrize("policy", ["all", "numbers", "forum"])
@pytest.mark.parametrize("rules", ["ohno", "kuromasu", "ohno-no_lone_blue+blues_connected"])
def test_bisection_finds_what_counting_every_prefix_finds(rules, policy, solver):
    (setting,) = cross(rules=rules, shape="3x4", policy=policy, solver=solver)
    for index in range(6):
        trial = draw(setting, 0, index)
        unique = (
            k
            for k in range(len(trial.clues) + 1)
            if count(trial.puzzle(k), method="blocking", limit=2).verdict == "unique"
        )
        assert threshold(trial)["unique_from"] == next(unique, None)


def test_the_forum_policy_keeps_numbers_ahead_of_reds():
    (setting,) = cross(rules="ohno", shape=6, policy="forum")
    for index in range(20):
        clues = draw(setting, 0, index).clues
        assert len(clues) == 36
        assert all(2 * sum(bool(c.numbers) for c in clues[:k]) > k for k in range(1, 20))


def test_results_do_not_depend_on_jobs_but_do_on_the_seed():
    one = sweep("ohno", ["4x4", (3, 5)], trials=40, seed=3)
    pd.testing.assert_frame_equal(one, sweep("ohno", ["4x4", (3, 5)], trials=40, seed=3, jobs=2))
    assert not one.equals(sweep("ohno", ["4x4", (3, 5)], trials=40, seed=4))


def test_undecided_trials_are_counted_and_shown():
    curve = sweep("ohno", "5x5", trials=4, timeout=0)
    assert (curve.undecided == 4).all() and (curve.share == 0).all() and (curve.high == 1).all()
    assert "4 of 4 undecided" in plot_uniqueness(curve).get_legend().get_texts()[0].get_text()


def test_a_sweep_writes_its_table_and_figure(tmp_path):
    curve = sweep("ohno", 4, trials=10, out=tmp_path / "new")
    assert pd.read_csv(tmp_path / "new/uniqueness.csv").share.tolist() == curve.share.tolist()
    assert (tmp_path / "new/uniqueness.png").read_bytes().startswith(b"\x89PNG")


def test_counts_fall_along_the_clue_order():
    found = [int(n) for n in sweep_counts("ohno", 4, trials=1, points=9)["count"]]
    assert found == sorted(found) and (found[0], found[-1]) == (1, 22946)


@needs_data
@pytest.mark.parametrize("position", range(5))
def test_curves_match_the_reference_within_sampling_error(position):
    known, trials = reference("curves.jsonl")[position], 2000
    curve = sweep(known["rules"], tuple(known["shape"]), sampler=known["sampler"], trials=trials)
    theirs = 0 if known["trials"] == "exact" else 1 / known["trials"]
    kolmogorov_smirnov_at_one_percent = 1.63 * (1 / trials + theirs) ** 0.5
    assert (curve.share - known["unique_by_clues"]).abs().max() < kolmogorov_smirnov_at_one_percent


def test_density_and_red_density_are_one_axis(tmp_path):
    curve = sweep("nonogram", 4, density=0.3, trials=5)
    pd.testing.assert_frame_equal(curve, sweep("nonogram", 4, red_density=0.3, trials=5))
    with pytest.raises(ValueError, match="give only one"):
        sweep(density=0.2, red_density=0.2)
    stored = run({"shape": 3, "red_density": 0.2, "trials": 2}, tmp_path, jobs=1)
    resumed = run({"shape": 3, "density": 0.2, "trials": 3}, tmp_path, jobs=1)
    pd.testing.assert_frame_equal(stored, resumed[:2])
    blocks = {"shape": 3, "red_density": 0.2, "trials": 1, "block": [{}, {"density": 0.4}]}
    assert run(blocks, jobs=1).red_density.tolist() == [0.2, 0.4]
