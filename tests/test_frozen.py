"""Files that a release wrote. They must open for ever: add new samples, and never edit these."""

import shutil
from itertools import product
from pathlib import Path

import pandas as pd
from commands import cli

import ohno_sat as oh

FROZEN = Path(__file__).parent / "frozen"


def test_collection_pack_and_grid_of_version_1():
    puzzles = list(oh.load_all(FROZEN / "collection-v1.jsonl"))
    assert [(p.rules.spec, p.shape, len(p.clues)) for p in puzzles[5:]] == [
        ("kuromasu-reds_apart", (13, 1), 1),
        ("ohno+blues_connected", (2, 3), 3),
        ("nonogram", (2, 2), 4),
    ]
    assert [oh.count(puzzle).value for puzzle in puzzles[:6]] == [1, 1, 1, 1, 1, 2]
    assert list(oh.load_all(FROZEN / "pack-v1.pack")) == puzzles
    grids = oh.load_all(FROZEN / "grid-v1.txt", rules="ohno")
    assert [puzzle.clues for puzzle in grids] == [puzzles[0].clues, puzzles[6].clues]


def test_a_rule_file_of_version_1():
    rules = oh.family(FROZEN / "rules-v1.toml")
    assert rules.spec == "everything-spare"
    empty = oh.Puzzle(rules, (3, 4))
    grids = [grid for grid in product(product((0, 1), repeat=4), repeat=3) if empty.accepts(grid)]
    assert len(grids) == oh.count(empty).value == 27
    assert [clue.numbers for clue in rules.clues_of(grids[-1])] == [
        (7,),
        (7,),
        (7,),
        (7,),
        (7,),
        (7,),
        (7,),
        (7,),
        (2,),
        (2,),
        (),
        (),
    ]


def test_a_collection_a_pack_and_a_run_that_carry_their_rules(tmp_path):
    puzzles = list(oh.load_all(FROZEN / "collection-v1-rules.jsonl"))
    assert [(puzzle.rules.spec, len(puzzle.clues)) for puzzle in puzzles] == [
        ("everything-spare", 2),
        ("mosaic", 3),
        ("cave-cave_connected", 2),
        ("ohno", 1),
        ("joined", 2),
    ]
    assert puzzles[0].rules == oh.family(FROZEN / "rules-v1.toml")
    assert puzzles[1].text() == "2:# . 1 O\n"
    assert list(oh.load_all(FROZEN / "pack-v2.pack")) == puzzles
    old = oh.load_results(FROZEN / "results-v1-rules.jsonl").drop(columns="seconds")
    assert oh.family(old.attrs["rules_definitions"]["everything-spare"]) == puzzles[0].rules
    shutil.copy(FROZEN / "results-v1-rules.jsonl", tmp_path / "results.jsonl")
    spec = {"rules": puzzles[0].rules, "shape": "3x4", "trials": 3}
    assert oh.run(spec, tmp_path, jobs=1).drop(columns="seconds").equals(old)
    assert oh.run(spec, jobs=1).drop(columns="seconds").equals(old)


def test_what_version_1_could_hold_is_packed_as_it_was(tmp_path):
    pack = tmp_path / "again.pack"
    assert cli("convert", FROZEN / "pack-v1.pack", "--to", "pack", "--out", pack).status == 0
    assert pack.read_bytes() == (FROZEN / "pack-v1.pack").read_bytes()


def test_a_curve_of_version_1():
    curve = pd.read_csv(FROZEN / "uniqueness-v1.csv")
    now = oh.sweep("ohno", 3, trials=10)
    assert set(curve) - set(now) == {"format_version"}
    assert list(oh.plot_uniqueness(curve).lines[0].get_ydata()) == now.share.tolist()


def test_results_of_version_1_open_and_extend(tmp_path):
    """If the new rows differ, trials have changed: raise ``TRIAL_VERSION``."""
    old = oh.load_results(FROZEN / "results-v1.jsonl").drop(columns="seconds")
    assert len(old) == 30 and set(old.query("rules == 'sudoku' and clues == 0")["count"]) == {"288"}
    shutil.copy(FROZEN / "results-v1.jsonl", tmp_path / "results.jsonl")
    extended = oh.run(FROZEN / "experiment-v1.toml", tmp_path, trials=3, jobs=1)
    fresh = oh.run(FROZEN / "experiment-v1.toml", trials=3, jobs=1)
    assert extended.drop(columns="seconds").equals(fresh.drop(columns="seconds"))
    assert extended.query("trial < 2").drop(columns="seconds").reset_index(drop=True).equals(old)
