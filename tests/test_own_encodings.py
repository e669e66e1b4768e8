import json
from functools import partial
from itertools import combinations, product
from pathlib import Path

import pytest
from commands import cli
from oracle import projected_models

import ohno_sat as oh
from ohno_sat.cnf.formula import Formula
from ohno_sat.studies.encoding_check import implied_literals

PUZZLE = oh.parse("...\n.2.\n...")
SOURCE = """
from itertools import combinations

def subsets(f, literals, least, most):
    for some in combinations(literals, most + 1):
        f.add([-x for x in some])
    for some in combinations(literals, len(literals) - least + 1):
        f.add(some)
"""


def subsets(f, literals, least, most):
    for some in combinations(literals, most + 1):
        f.add([-x for x in some])
    for some in combinations(literals, len(literals) - least + 1):
        f.add(some)


def shifted(f, literals, least, most, low=0, high=0):
    f.between(literals, least + low, most + high)


def test_a_function_stands_for_a_name(tmp_path):
    legal = sorted(oh.solutions(PUZZLE))
    assert sorted(oh.solutions(PUZZLE, encoding=subsets)) == legal
    assert projected_models(oh.to_cnf(PUZZLE, encoding=subsets).dimacs(), (3, 3)) == legal
    assert oh.count(PUZZLE, method="blocking", encoding=subsets).value == 64
    assert oh.count(PUZZLE, method="blocking", encoding=partial(shifted, high=1)).value > 64
    assert oh.certify(oh.parse("2..."), tmp_path, encoding=subsets).proof.exists()


def test_a_sweep_labels_functions_and_switches_their_clues_off():
    curve = oh.sweep("ohno", "4x4", trials=6, encoding=["unary", subsets, partial(shifted, low=0)])
    shares = {name: part.share.tolist() for name, part in curve.groupby("encoding")}
    assert shares["subsets"] == shares["shifted(low=0)"] == shares["unary"]
    with pytest.raises(ValueError, match="two different encodings have the name lambda"):
        oh.sweep(encoding=[lambda *a: subsets(*a), lambda *a: shifted(*a)])


def test_a_run_loads_a_file_for_its_workers_and_notices_a_change(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    (spec := tmp_path / "bench.toml").write_text(
        'shape = "4x4"\ntrials = 3\nencoding = ["unary", "mine.py:subsets"]'
    )
    rows = oh.run(spec, tmp_path / "out", jobs=2)
    found = {name: part.unique_from.tolist() for name, part in rows.groupby("encoding")}
    assert found["subsets"] == found["unary"]
    assert oh.run(spec, tmp_path / "out", jobs=1).equals(rows)
    (tmp_path / "mine.py").write_text(SOURCE.replace("most + 1", "most + 2"))
    with pytest.raises(ValueError, match="code of your own"):
        oh.run(spec, tmp_path / "out", jobs=1)


def test_the_command_line_loads_a_function(tmp_path):
    (tmp_path / "Mine.py").write_text(SOURCE)
    command = "cnf", "example:ohno", "--no-simplify", "--encoding"
    assert "encoding subsets\n" in cli(*command, f"{tmp_path}/Mine.py:subsets").out
    assert "did you mean 'subsets'" in cli(*command, f"{tmp_path}/Mine.py:subset").err


@pytest.mark.parametrize(
    ("encoding", "message"),
    [
        (lambda f, literals: None, r"must take \(f, literals, least, most\)"),
        (lambda f, literals, least, most: [literals], "return nothing"),
        (lambda f, literals, least, most: f.add([0]), "0 is no literal"),
        (lambda f, literals, least, most: f.add([10**6]), "1000000 is no literal"),
        (lambda f, literals, least, most: f.add([literals]), "is no literal"),
        (lambda f, literals, least, most: literals[99], r"IndexError.*own_encodings.py, line"),
    ],
)
def test_a_malformed_encoding_is_refused(encoding, message):
    with pytest.raises(ValueError, match=message):
        oh.to_cnf(PUZZLE, encoding=encoding)


def unguarded(f, literals, least, most):
    subsets(f, literals, least, most)
    for some in combinations(literals, most + 1):
        f.define([-x for x in some])


def forgets_repeats(f, literals, least, most):
    f.between(sorted(set(literals)), least, most)


def wrong_when_long(f, literals, least, most):
    f.between(literals[:12], least, most)


def wrong_on_boards(f, literals, least, most):
    shifted(f, literals, least, most, high=int(f.board.shape[0] > 1))


@pytest.mark.parametrize(
    ("encoding", "counterexample"),
    [
        (partial(shifted, low=1), "forbids x1=0 x2=0, where 0 are true"),
        (unguarded, "forbids x1=1 x2=1 although the count is switched off"),
        (forgets_repeats, "of [x1, x1], it allows x1=1, where 2 are true"),
        (wrong_when_long, "x13]"),
        (wrong_on_boards, "but the 2 at r2c2 sees 3"),
    ],
)
def test_a_wrong_encoding_is_caught(encoding, counterexample):
    found = oh.check_encoding(encoding, PUZZLE)
    assert not found.passed and counterexample in found.counterexample


def test_a_right_encoding_is_compared_with_the_others():
    found = oh.check_encoding("diagram", oh.parse("2...."))
    assert found.passed and found.strengths["diagram"][1:] == (4, 4)  # it must be 2OO##
    assert found.strengths["seqcounter"].propagated < 4
    with pytest.raises(ValueError, match="too many open cells"):
        oh.check_encoding("diagram", oh.Puzzle(oh.family("ohno"), 9))


@pytest.mark.parametrize(("low", "high", "fault"), [(0, 1, "allows"), (1, 1, "rules out")])
def test_a_wrong_encoding_gets_no_certificate(tmp_path, low, high, fault):
    with pytest.raises(ValueError, match=fault):
        oh.certify(oh.parse("2..."), tmp_path, encoding=partial(shifted, low=low, high=high))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("spec", ["ohno-no_lone_blue", "mosaic"])
def test_propagation_on_a_diagram_finds_all_that_one_number_forces(spec):
    rules, shape = oh.family(spec), (1, 6) if "ohno" in spec else (2, 3)
    board = rules.board(shape)
    clue = oh.Clue((0, 1), None if spec == "mosaic" else 1, (3,))
    puzzle = oh.Puzzle(rules, shape, [clue])
    f = Formula(board, encoding="diagram", known=puzzle.givens)
    rules.encode_clue(f, clue)
    width = shape[1]
    grids = ([v[i : i + width] for i in range(0, 6, width)] for v in product((0, 1), repeat=6))
    models = [
        {f.variable((r, c), grid[r][c]) for r, c in board.cells}
        for grid in grids
        if puzzle.accepts(grid)
    ]
    assert models
    for model in models:
        for given in (some for size in range(4) for some in combinations(model, size)):
            forced = set.intersection(*(other for other in models if other.issuperset(given)))
            assert forced <= implied_literals(f.clauses + [[x] for x in given], f.variables)


def test_solver_statistics_repeat_and_tell_encodings_apart(tmp_path):
    measure = {"name": "solver_statistics", "ratios": [0.2, 1]}
    spec = {"shape": 8, "trials": 3, "encoding": ["unary", "totalizer"], "measure": measure}
    first, second = (oh.run(spec, tmp_path / name, jobs=1) for name in "ab")
    counters = ["conflicts", "decisions", "propagations"]
    assert first[counters].equals(second[counters])
    assert (first.verdict == "unique").tolist() == (first.ratio == 1).tolist()
    conflicts = first.groupby("encoding").conflicts.sum()
    assert conflicts["totalizer"] > conflicts["unary"]


def collection(path, ids):
    lines = (json.dumps({"id": id, "rules": "ohno", "puzzle": str(PUZZLE)}) for id in ids)
    path.write_text("\n".join(lines))
    return path


def test_a_collection_becomes_a_folder_of_safely_named_files(tmp_path):
    ids = ["a", "A", "../a", "a.2", "", "x" * 500]
    source = collection(tmp_path / "all.jsonl", ids)
    source.write_text(source.read_text() + '\n{"id": "bad", "rules": "ohno", "puzzle": "?!"}')
    outcome = cli("cnf", source, "--out", tmp_path / "out", "--json")
    *written, bad = outcome.objects
    assert outcome.status == 2 and "error" in bad
    assert len({each["path"].lower() for each in written}) == len(ids)
    for each in written:
        assert Path(each["path"]).parent == tmp_path / "out"
        dimacs = Path(each["path"]).read_text()
        assert f"p cnf {each['variables']} {each['clauses']}\n" in dimacs
        assert len(projected_models(dimacs, (3, 3))) == 64


def test_a_collection_of_one_goes_to_a_file_or_a_folder(tmp_path):
    source = collection(tmp_path / "one.jsonl", ["a"])
    for out, path in (("one.cnf", "one.cnf"), ("folder", "folder/a.cnf")):
        assert cli("cnf", source, "--out", tmp_path / out).status == 0
        assert (tmp_path / path).is_file()


def test_the_manuals_example_needs_more_than_unit_clauses():
    clauses = oh.to_cnf(oh.load("example:ohno-sparse"), encoding="totalizer").clauses
    assert sum(len(clause) > 1 for clause in clauses) > len(clauses) / 2
