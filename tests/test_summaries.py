"""Summaries and predictions, on made-up trials whose true answers are known."""

import json

import numpy as np
import pandas as pd
import pytest
from commands import cli

import ohno_sat as oh


def trials(unique_from, side=10, **columns):
    unique_from = np.asarray(unique_from, float)
    rows = {"shape": f"{side}x{side}", "trial": range(len(unique_from)), "sites": side**2}
    rows |= {"offered": side**2, "unique_from": unique_from}
    rows["ambiguous_through"] = np.nan_to_num(unique_from - 1, nan=side**2)
    return pd.DataFrame(rows | columns)


def patches_per_cube(side):
    """-ln P(unique) is this times the cube of the hidden share."""
    return 0.05 * (side**2 + 8 * side)


def by_the_law(side, rng, number=300, mixture=1):
    hidden = np.cbrt(rng.exponential(size=number) / patches_per_cube(side) / mixture)
    return trials(np.ceil((1 - hidden).clip(0) * side**2), side)


def true_half_point(side):
    return 1 - np.cbrt(np.log(2) / patches_per_cube(side))


def test_the_half_point_and_width_are_the_median_and_the_quartiles():
    rows = trials(range(1, 101))
    point = oh.half_point(rows).iloc[0]
    assert (point.ratio, point.width, point.low, point.high) == (0.5, 0.5, 0.41, 0.6)
    assert 0.38 < point.width_low < 0.45 and 0.55 < point.width_high < 0.62
    pd.testing.assert_frame_equal(oh.half_point(rows), oh.half_point(oh.uniqueness_curve(rows)))


def test_undecided_trials_widen_the_intervals():
    rows = trials(range(1, 101))
    rows.loc[::2, ["ambiguous_through", "unique_from"]] = -1, np.nan
    point = oh.half_point(rows).iloc[0]
    assert (point.undecided, point.ratio, point.low, point.high) == (50, 1, 0, np.inf)
    assert (point.width_low, point.width_high) == (0, np.inf)


def test_one_trial_bounds_no_width():
    assert oh.half_point(trials([50])).width_high.item() == np.inf


def test_a_point_that_is_never_reached_is_infinite():
    point = oh.half_point(trials([50] * 20 + [None] * 80)).iloc[0]
    assert (point.undecided, point.ratio, point.low) == (0, np.inf, np.inf)


def test_pairing_resolves_a_shift_that_the_separate_intervals_hide():
    spread = np.random.default_rng(0).integers(10, 90, 100)
    rows = pd.concat([trials(spread, rules="a"), trials(spread + 2, rules="b")[::-1]])
    first, second = oh.half_point(rows).itertuples()
    assert second.low < first.high
    found = oh.paired_differences(rows, rules="a").iloc[0]
    assert [found.difference, found.low, found.high] == pytest.approx([0.02] * 3)


def test_a_setting_meets_the_baseline_of_its_own_shape():
    sizes = [(10, "a", 20), (20, "a", 200), (10, "b", 30), (20, "b", 120), (30, "b", 1)]
    rows = pd.concat(trials([clues] * 5, side, rules=rules) for side, rules, clues in sizes)
    assert oh.paired_differences(rows, rules="a").difference.tolist() == pytest.approx([0.1, -0.2])
    with pytest.raises(ValueError, match="no setting has rules c"):
        oh.paired_differences(rows, rules="c")
    with pytest.raises(ValueError, match="single trials"):
        oh.paired_differences(oh.uniqueness_curve(rows), rules="a")


def test_undecided_pairs_widen_a_difference():
    stopped = trials([60] * 9, rules="b").assign(ambiguous_through=29)
    found = oh.paired_differences(pd.concat([trials([50] * 9, rules="a"), stopped]), rules="a")
    assert found[["undecided", "low", "high"]].values.tolist() == [pytest.approx([9, -0.2, 0.1])]


def test_predictions_cover_the_truth_and_are_close():
    rng = np.random.default_rng(0)
    sweeps = (pd.concat(by_the_law(side, rng) for side in (10, 20, 40)) for _ in range(20))
    found, truth = pd.concat(oh.predict_half_point(s, 120) for s in sweeps), true_half_point(120)
    assert (found.fit == "law").all()
    assert ((found.low < truth) & (truth < found.high)).sum() >= 17
    assert (found.ratio - truth).abs().mean() < 0.01 and (found.high - found.low).mean() < 0.05


def test_a_mixture_of_densities_is_not_taken_for_the_law():
    rng = np.random.default_rng(0)
    mixed = (by_the_law(side, rng, 1000, np.exp(rng.normal(2, 2.5, 1000))) for side in (10, 20, 40))
    assert oh.predict_half_point(pd.concat(mixed), 120).fit.item() == "trend"


def test_a_sinking_threshold_is_not_taken_for_a_border():
    noise = np.random.default_rng(0).normal(1, 0.15, 100)
    rows = pd.concat(trials(np.ceil(3 * side * noise), side) for side in (6, 10, 14))
    found = oh.predict_half_point(rows, 20).iloc[0]
    assert found.fit == "trend" and found.low < 3 / 20 < found.high


def test_one_size_gives_an_interval_that_allows_no_drift():
    rows = by_the_law(20, np.random.default_rng(0))
    found = oh.predict_half_point(rows, (120, 120)).iloc[0]
    assert found.fit == "one size"
    assert found.low < true_half_point(20) < true_half_point(120) < found.high


def test_grids_that_stay_ambiguous_with_every_clue_stop_a_prediction():
    rng = np.random.default_rng(0)
    rows = pd.concat([by_the_law(10, rng), by_the_law(20, rng)])
    rows.loc[rows.trial < 30, ["ambiguous_through", "unique_from"]] = 400, np.nan
    found = oh.predict_half_point(rows, 120).iloc[0]
    assert found.fit == "none" and np.isnan(found.ratio)


def sweep_records(*arguments):
    outcome = cli("sweep", *arguments, "--json")
    assert outcome.status == 0, outcome.err
    return [json.loads(line, parse_constant=pytest.fail) for line in outcome.out.splitlines()]


def test_a_predicted_shape_gets_a_record_of_its_own():
    options = "--shape 6x6 9x9 12x12 --density 0.2 --trials 60 --predict 20x30"
    *measured, predicted = sweep_records(*options.split())
    assert len(measured) == 3 and not any("predicted" in record for record in measured)
    assert (predicted["predicted"], predicted["shape"]) == (True, [20, 30])
    for record in (*measured, predicted):
        point = record["half_point"]
        assert point["low"] <= point["ratio"] <= point["high"]
    assert predicted["half_point"]["ratio"] > measured[0]["half_point"]["ratio"]


def test_json_says_null_where_nothing_was_proved():
    measured, predicted = sweep_records("--trials", 5, "--timeout", 0, "--predict", 9)
    assert measured["half_point"] == {"ratio": None, "low": 0, "high": None}
    assert predicted["half_point"] == {"ratio": None, "low": None, "high": None}


def test_a_shape_that_the_rules_lack_is_not_predicted():
    assert cli("sweep", "--rules", "sudoku", "--shape", 4, "--predict", 7, "--json").status == 2
