import pytest
from reference import needs_data, puzzle_of, reference

from ohno_sat import Puzzle, count, family, solutions
from ohno_sat.cnf.cardinality import ENCODINGS
from ohno_sat.results import Exact, Verdict

EMPTY = {
    "ohno": [1, 10, 250, 22946, 8222576, 11168045764],
    "kuromasu": [2, 5, 39, 562],
}


@pytest.mark.parametrize("rules", EMPTY)
def test_empty_boards(rules):
    found = [count(Puzzle(family(rules), n + 1)).value for n in range(len(EMPTY[rules]))]
    assert found == EMPTY[rules]


@pytest.mark.parametrize(
    ("rules", "side", "expected"),
    [
        ("binary", 2, 2),
        ("binary", 4, 72),
        ("binary", 6, 4140),
        ("binary-distinct_lines", 4, 90),
        ("binary-distinct_lines", 6, 11222),
        ("sudoku", 4, 288),
    ],
)
def test_empty_boards_of_the_other_families(rules, side, expected):
    assert count(Puzzle(family(rules), side)) == Exact(expected)


@needs_data
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_all_switch_settings_by_blocking(encoding):
    for record in reference("counts-variants.jsonl"):
        if int(record["solutions"]) < 500:
            found = count(puzzle_of(record), method="blocking", encoding=encoding)
            assert found == Exact(int(record["solutions"])), record["id"]


@needs_data
@pytest.mark.parametrize(
    "pattern",
    [
        "pitfalls.jsonl",
        *(f"puzzles/{name}_*" for name in ("ohno", "kuromasu", "binary", "nonogram", "sudoku")),
    ],
)
def test_published_puzzles(pattern):
    for record in reference(pattern):
        puzzle = puzzle_of(record)
        if "solutions" not in record:
            assert count(puzzle, limit=2).verdict == Verdict.MULTIPLE
            continue
        assert count(puzzle) == Exact(int(record["solutions"])), record["id"]
        if record["solutions"] == "1" and "solution" in record:
            assert [puzzle.text(grid) for grid in solutions(puzzle)] == [record["solution"]]
        for rules, number in record.get("solutions_under", {}).items():
            assert count(puzzle_of(record, rules)) == Exact(int(number)), record["id"]
