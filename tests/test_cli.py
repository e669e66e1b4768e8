import json
import subprocess
import sys

import pytest
from commands import cli, start

import ohno_sat

DEMO = "...\n.2.\n...\n"


def test_count_answers_in_json(saved):
    found = cli("count", saved(DEMO), "--json").only
    expected = {"rules": "ohno", "kind": "exact", "count": "64", "verdict": "multiple"}
    assert expected.items() <= found.items() and {"id", "method", "seconds"} <= found.keys()


def test_a_limit_gives_a_lower_bound(saved):
    found = cli("count", saved(DEMO), "--json", "--limit", 5).only
    assert (found["kind"], found["count"]) == ("at_least", "5")
    assert cli("count", saved(DEMO), "--json", "--limit", 65).only["kind"] == "exact"


def test_no_solution_is_an_answer(saved):
    assert cli("solve", saved("7.\n..\n"), "--json").only["verdict"] == "none"


def test_solve_decides_the_verdict_even_when_it_prints_one(saved):
    found = cli("solve", saved(".1."), "--json", "--limit", 1).only
    assert found["verdict"] == "multiple" and found["solutions"] in (["OO#\n"], ["#OO\n"])


def test_check_takes_an_attempt_with_or_without_its_numbers(saved):
    for attempt, valid in [("#OO", True), ("#1O", True), ("OOO", False), ("#O.", False)]:
        assert cli("check", saved(".1."), saved(attempt, "a"), "--json").only["valid"] is valid


def test_standard_input():
    child = start("count", "-", "--json", stdin=subprocess.PIPE)
    assert json.loads(child.communicate(DEMO)[0])["count"] == "64"


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("...\n..\n...\n", [], "board.txt, line 2: ragged row"),
        ("...\n.x.\n", [], "board.txt, line 2: column 2: unknown cell 'x'"),
        ("", [], "board.txt: empty"),
        (None, [], "absent.txt: No such file"),
        (DEMO, ["--rules", "ohno+red_apart"], "did you mean 'reds_apart'"),
        (DEMO, ["--encoding", "totaliser"], "did you mean 'totalizer'"),
        (DEMO, ["--solver", "kissat404"], "not incremental"),
        (DEMO, ["--limit", "0"], "--limit"),
        (DEMO, ["--timeout", "nan"], "--timeout"),
    ],
)
def test_bad_input_gets_one_located_line(saved, text, flags, message):
    outcome = cli("count", "absent.txt" if text is None else saved(text), *flags)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_record_does_not_stop_a_collection(saved, jobs):
    lines = [
        '{"id": "a", "rules": "ohno", "puzzle": ".1.", "solutions": "99"}',
        '{"id": "b", "rules": "ohno", "puzzle": ".x."}',
        "{broken",
        '{"id": 4, "rules": "kuromasu", "puzzle": "..\\n.."}',
    ]
    outcome = cli("count", saved("\n".join(lines)), "--json", "--jobs", jobs)
    assert outcome.status == 2
    assert [found.get("count") for found in outcome.objects] == ["2", None, None, "5"]
    assert outcome.objects[1]["id"] == "b" and "line 3" in outcome.objects[2]["error"]


def test_sweep_lists_a_share_for_every_clue_number(tmp_path):
    found = cli("sweep", "--shape", "3x4", "--trials", 20, "--json", "--out", tmp_path).only
    assert (found["shape"], found["trials"], found["undecided"]) == ([3, 4], 20, 0)
    assert len(found["unique_by_clues"]) == 13 and found["unique_by_clues"][-1] == 1
    assert {path.name for path in tmp_path.iterdir()} == {"uniqueness.csv", "uniqueness.png"}


def test_a_small_count_imports_nothing_heavy():
    code = "import sys, ohno_sat.cli as c; c.main(['count', 'example:ohno']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "unique" in loaded and not {"numpy", "pandas", "matplotlib", "networkx"} & set(loaded)


def test_a_single_puzzle_gets_all_the_jobs(saved, monkeypatch):
    asked, count = [], ohno_sat.count
    monkeypatch.setattr(ohno_sat, "count", lambda p, **given: asked.append(given) or count(p))
    assert cli("count", saved(DEMO), "--json", "--jobs", 2).only["count"] == "64"
    assert [given["jobs"] for given in asked] == [2]


def test_analyse_counts_each_value_of_each_cell(saved):
    found = cli("analyse", saved(".1."), "--json").only
    assert found["value_counts"] == [[["1", "1"], ["0", "2"], ["1", "1"]]]
