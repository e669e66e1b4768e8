"""The exported page, in a real browser."""

import json
from random import Random

import oracle
import pytest
from commands import cli
from custom import ThreeColours
from playwright.sync_api import expect

import ohno_sat as oh
from ohno_sat.base.grid import rows_of
from ohno_sat.display.web.assets import asset
from ohno_sat.display.web.payload import flat, puzzle_json
from ohno_sat.studies.trials import cross, draw

SMALL = {"ohno": "4x5", "kuromasu": "5x4", "binary": "4x6", "nonogram": "4x5", "sudoku": "4x4"}
HOSTILE = "</script></title><script>alert(1)</script> $x^$ <img src=x> &amp;"


class Game:
    def __init__(self, page):
        self.page, self.status = page, page.get_by_role("status")

    def cell(self, index):
        return self.page.locator(f"[data-index='{index}']")

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).click()

    def says(self, index):
        return self.cell(index).get_attribute("aria-label").partition(": ")[2]


@pytest.fixture
def opened(tab, tmp_path):
    def open_page(puzzles, **options):
        oh.export(puzzles, tmp_path / "play.html", **options)
        tab.goto((tmp_path / "play.html").as_uri())
        return Game(tab)

    return open_page


@pytest.mark.parametrize("rules", SMALL)
def test_a_page_is_played_to_the_end_by_clicks(opened, rules):
    puzzle = oh.generate(rules, SMALL[rules], seed=3).puzzle
    game = opened(puzzle)
    for index, value in enumerate(flat(next(oh.solutions(puzzle)))):
        if rules == "nonogram" and not value:
            continue
        for _ in range(6):
            if not game.says(index).startswith(puzzle.board.name(value)):
                game.cell(index).click()
    expect(game.status).to_contain_text("Solved in")
    ending = game.page.locator(".ohno-ending").inner_text()
    score = sum(
        sum(clue.numbers) if clue.numbers or rules != "sudoku" else clue.value
        for clue in puzzle.clues
    )
    assert rules == "binary" or f"Score {score} " in ending
    assert all(technique in ending for technique in oh.grade(puzzle).techniques)


@pytest.mark.parametrize("rules", SMALL)
def test_a_page_is_played_to_the_end_by_hints(opened, rules):
    puzzle = oh.generate(rules, SMALL[rules], seed=4).puzzle
    game = opened(puzzle)
    game.cell(0).focus()
    for step in oh.steps(puzzle):
        if "Solved" not in game.status.inner_text():
            game.page.keyboard.press("h")
            assert game.status.inner_text() == step.text
            game.page.keyboard.press("h")
    expect(game.status).to_contain_text("Solved in")


def test_entries_history_check_and_pause(opened):
    game = opened(oh.parse("2..."))
    game.cell(0).click()
    assert game.says(0) == "blue, number 2, sees 0, given"
    game.cell(1).click()
    assert game.cell(0).inner_text().split() == ["1/", "2"]
    game.page.keyboard.press("ArrowRight")
    game.page.keyboard.press("r")
    game.press("Check")
    assert game.status.inner_text() == "Not yet: the 2 at r1c1 sees 1."
    assert game.says(0).endswith("wrong")
    game.press("Hint")
    assert game.status.inner_text() == "No solution has red at r1c3."
    assert game.says(2).startswith("red")
    game.press("Place")
    assert game.says(2) == "undecided"
    game.press("Undo", "Undo", "Redo")
    assert game.says(2) == "red"
    game.press("Reset", "Pause")
    expect(game.cell(0)).to_be_hidden()
    game.press("Resume")
    assert [game.says(1), game.says(2)] == ["undecided"] * 2


def test_the_clock_stops_during_a_pause(tab, opened):
    tab.clock.install()
    game = opened(oh.parse("2..."))
    tab.clock.run_for(61_000)
    game.press("Pause")
    tab.clock.run_for(120_000)
    assert tab.get_by_role("timer").inner_text().startswith("1:")


@pytest.mark.parametrize(("clicks", "counts"), [((0, 2, 2), [1, 1]), ((0, 0, 2), [1, 1])])
def test_any_valid_solution_wins_and_shows_every_count(opened, clicks, counts):
    game = opened(oh.parse(".1."))
    for index in clicks:
        game.cell(index).click()
    expect(game.status).to_contain_text("Solved")
    assert [int(n) for n in game.page.get_by_role("grid").inner_text().split()] == counts


def test_pencil_marks_and_candidates(opened):
    game = opened(oh.parse("1...\n..2.\n....\n.3..", rules="sudoku"))
    game.cell(1).click()
    game.press("Pencil", "4", "1", "3", "1")
    assert game.says(1) == "undecided, candidates 3 4"
    game.press("Candidates")
    assert game.says(1) == "undecided, candidates 2 4"
    game.press("Pencil", "2")
    assert (game.says(1), game.says(2)) == ("2", "undecided, candidates 3 4")


def test_a_new_puzzle_has_the_same_band(opened):
    bands = ["easy", "hard", "easy"]
    game = opened([oh.generate("ohno", 6, band=b, seed=n).puzzle for n, b in enumerate(bands)])
    game.press("New puzzle")
    assert game.page.get_by_label("Puzzle").input_value() == "Puzzle 3: ohno 6x6, easy"


def test_a_family_of_ones_own_can_be_played(opened):
    game = opened(oh.parse("A.", rules=ThreeColours()))
    game.cell(1).click()
    game.page.keyboard.press("a")
    expect(game.status).to_contain_text("Not yet")
    game.page.keyboard.press("c")
    expect(game.status).to_contain_text("Solved")


def test_titles_stay_text_and_nothing_is_fetched(tab, saved, tmp_path):
    board = saved(json.dumps({"id": HOSTILE, "rules": "ohno", "puzzle": "2..."}), "one.jsonl")
    assert cli("export", board, "--out", tmp_path / "p.html", "--title", HOSTILE).status == 0
    events = []
    tab.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
    tab.on("request", lambda request: events.append(request.url))
    tab.goto((tmp_path / "p.html").as_uri())
    assert tab.title() == tab.locator("h1").inner_text() == HOSTILE
    assert HOSTILE in tab.get_by_label("Puzzle").input_value()
    assert events == [(tmp_path / "p.html").as_uri()]


def test_the_pages_rules_agree_with_the_python_checker(tab):
    shapes = dict.fromkeys(oracle.OHNO_SPECS, ("1x5", "4x3", "6x7"))
    shapes |= dict.fromkeys(["binary", "binary-distinct_lines"], ("2x2", "6x4", "6x8"))
    shapes |= {"nonogram": ("1x1", "5x8"), "sudoku": (4, 6, 9), "sudoku+tall_boxes": (6,)}
    rng, cases, expected = Random(0), [], []
    for setting in (s for rules in shapes for s in cross(rules=rules, shape=[*shapes[rules]])):
        for index in range(25):
            trial = draw(setting, 0, index)
            puzzle = trial.puzzle(rng.randint(0, len(trial.clues)))
            board, values, givens = puzzle.board, flat(trial.grid), puzzle.givens
            free = [i for i, cell in enumerate(board.cells) if cell not in givens]
            partial = [
                None if i in free and rng.random() < 0.5 else v for i, v in enumerate(values)
            ]
            for i in rng.sample(free, min(len(free), rng.choice([0, 1, 2, 30]))):
                values[i] = rng.choice(board.values)
            faults = oh.check(puzzle, rows_of(values, board.shape[1]))
            cases += [(puzzle_json(puzzle), values), (puzzle_json(puzzle), partial)]
            expected += [sorted([f.rule, sorted(map(board.index, f.cells))] for f in faults), []]
    tab.add_script_tag(content=asset("dom.js", "rules.js"))
    script = "text => JSON.stringify(JSON.parse(text).map(([p, values]) => faultsOf(p, values)))"
    found = json.loads(tab.evaluate(script, json.dumps(cases)))
    assert [sorted([f["rule"], sorted(f["cells"])] for f in faults) for faults in found] == expected
    assert len({rule for faults in expected for rule, _ in faults}) == 11
