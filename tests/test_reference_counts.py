import pytest
from reference import RULES, needs_data, puzzle_of, reference

from ohno_sat import Puzzle, count, family, kernel, load, solutions
from ohno_sat.cnf.encodings import ENCODINGS
from ohno_sat.results import Exact, Verdict

NEIGHBOURS = ("canal", "cave", "minesweeper", "mosaic")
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


@needs_data
@pytest.mark.parametrize("method", ["auto", "blocking"])
def test_counts_under_rule_files(method):
    """The largest need the compiled kernel. A preset must count as its file does."""
    most = 3000 if method == "blocking" else float("inf") if kernel.COMPILED else 10**6
    for record in reference("counts-rules.jsonl"):
        path, expected = RULES / record["rule_file"], int(record["solutions"])
        specs = [path, path.stem] if path.stem in NEIGHBOURS else [path]
        for spec in specs if expected < most else ():
            puzzle = puzzle_of(record, family(spec))
            assert count(puzzle, method=method) == Exact(expected), record["id"]


@needs_data
@pytest.mark.parametrize("name", NEIGHBOURS)
def test_published_neighbours_are_unique_under_the_preset_and_under_its_file(name):
    for record in reference(f"neighbours/{name}.jsonl"):
        puzzle = puzzle_of(record)
        for same in (puzzle, puzzle_of(record, family(RULES / f"{name}.toml"))):
            assert [same.text(grid) for grid in solutions(same)] == [record["solution"]]
        assert count(puzzle) == Exact(1), record["id"]
        if record.get("url"):
            assert load(record["url"]) == puzzle
