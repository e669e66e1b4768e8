"""Answers in any dress, one at a time and in bulk."""

import json

import pytest
from commands import cli

import ohno_sat as oh
from ohno_sat.families import PRESETS

SUDOKU = oh.parse("12..\n....\n....\n...1", rules="sudoku")
ROWS = [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]
PLAIN = "1234\n3412\n2143\n4321"
WRONG = "1234\n1234\n1234\n4321"
DRESSES = [
    PLAIN,
    "\ufeff" + PLAIN.replace("\n", "\r\n") + "\r\n\r\n",
    json.dumps(ROWS),
    json.dumps(ROWS, indent=2),
    json.dumps({"grid": [[str(n) for n in row] for row in ROWS]}),
    json.dumps(PLAIN.split()),
    json.dumps([n for row in ROWS for n in row]),
    f"So the answer is {ROWS}. I checked [1, 2] of the 4 rows.",
    f"First I tried\n```\n{WRONG}\n```\nbut no. Finally:\n```text\n{PLAIN}\n```\nDone: 100%",
    f"{WRONG}\n\n{PLAIN}",
    f"{[[1] * 4] * 4} was wrong.\n{PLAIN}",
    f"{WRONG}\nor rather {ROWS}",
    f"{PLAIN}\nand a corner of it is\n12\n34",
    "1 2 | 3 4\n3 4 | 1 2\n----+----\n2 1 | 4 3\n4 3 | 2 1",
    "\n".join(f"Row {k}: {', '.join(map(str, row))}" for k, row in enumerate(ROWS, 1)),
    "|a|b|c|d|\n|---|---|---|---|\n|1|2|3|4|\n|3|4|1|2|\n|2|1|4|3|\n|4|3|2|1|",
]
UNREADABLE = ["", "I give up", "1234\n341\n2143\n4321", PLAIN + "\n1234", "[" * 5000, "[[1,2],[]]"]


@pytest.mark.parametrize("text", DRESSES)
def test_the_last_grid_of_the_right_shape_counts(text):
    assert oh.check(SUDOKU, text) == []


def test_a_wrong_last_grid_is_not_saved_by_an_earlier_one():
    assert oh.check(SUDOKU, f"{PLAIN}\nNo, wait:\n{WRONG}")
    assert [fault.rule for fault in oh.check(SUDOKU, SUDOKU.text())] == ["unfilled"]


@pytest.mark.parametrize("text", UNREADABLE, ids=range(len(UNREADABLE)))
def test_text_without_a_grid_is_refused(text):
    with pytest.raises(ValueError, match="no 4x4 grid"):
        oh.check(SUDOKU, text)


@pytest.mark.parametrize("name", PRESETS)
def test_our_own_text_and_values_are_read(name):
    puzzle = oh.generate(name, 6).puzzle
    (grid,) = oh.solutions(puzzle)
    for text in (puzzle.text(grid), json.dumps(grid), f"Here:\n```\n{puzzle.text(grid)}```"):
        assert oh.check(puzzle, text) == []


def lines(path, *items):
    path.write_text("".join((i if isinstance(i, str) else json.dumps(i)) + "\n" for i in items))
    return path


@pytest.fixture
def puzzles(tmp_path):
    records = [{"id": 7, "rules": "sudoku", "puzzle": SUDOKU.text()}]
    records += [{"id": name, "rules": "ohno", "puzzle": "1.#"} for name in ("a", "twin", "twin")]
    return lines(tmp_path / "puzzles.jsonl", *records)


def test_each_answer_gets_a_verdict(puzzles, tmp_path):
    given = [("a", "1O#"), (7.0, "1234\n34"), ("7", ROWS), ("a", "1##"), ("a", None)]
    answers = lines(tmp_path / "a.jsonl", *({"id": i, "answer": a} for i, a in given))
    done = cli("check", puzzles, answers, "--json")
    assert done.status == 0
    assert [(o["id"], o["readable"], o["valid"], bool(o["violations"])) for o in done.objects] == [
        ("a", True, True, False),
        (7, False, False, False),
        ("7", True, True, False),
        ("a", True, False, True),
        ("a", False, False, False),
    ]


def test_a_bad_line_spoils_only_itself(puzzles, tmp_path):
    named = [{"id": name, "answer": "1O#"} for name in ("b", "twin", "a")]
    done = cli("check", puzzles, lines(tmp_path / "a.jsonl", '{"id": ', *named), "--json")
    broken, unknown, twin, good = done.objects
    assert done.status == 2 and good["valid"]
    assert "line 1: not valid JSON" in broken["error"]
    assert "line 2: no puzzle has the id 'b'" in unknown["error"]
    assert "several puzzles have this id" in twin["error"]
