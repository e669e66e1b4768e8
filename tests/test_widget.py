"""The widget's Python side, and the whole of it in a real JupyterLab."""

import base64
import json
import os
import re
import subprocess
import sys

import psutil
import pytest
from commands import wait_until
from playwright.sync_api import expect

import ohno_sat as oh
from ohno_sat.display.widget.view import PuzzleWidget
from ohno_sat.formats.writing import TEXT_FORMATS

UNIQUE = ".1..\n..1.\n....\n22#2\n"
POOLS = 'extends = "ohno"\n[[rule]]\nname = "no pools"\nforbid = ["OO", "OO"]\n'


class Driver:
    """Talks to a widget as its front end does."""

    def __init__(self, puzzle):
        self.widget, self.replies = oh.edit(puzzle), []
        self.widget.send = self.replies.append

    def __call__(self, action, **values):
        before = len(self.replies)
        self.widget._receive(None, {"id": "x", "action": action, "values": values}, [])
        wait_until(lambda: len(self.replies) > before)
        return self.replies[-1].get("error") or self.replies[-1]["result"]

    def report(self, key):
        wait_until(lambda: self.widget._state["report"].get(key) is not None)
        return self.widget._state["report"]


@pytest.fixture
def drive():
    drivers = []
    yield lambda puzzle: drivers.append(Driver(puzzle)) or drivers[-1]
    for driver in drivers:
        driver.widget.close()


def test_the_report_follows_each_edit(drive):
    do = drive(oh.parse("2..."))
    assert do.report("band")["text"].startswith("Unique")
    do("clue", index=0, value=1)
    report = do.report("suggestion")
    assert (report["text"], report["undecided"]) == ("3 solutions", [2, 3])
    do("accept", revision=do.widget._state["revision"])
    assert oh.count(do.widget.puzzle).value == 1
    do("clue", index=0, value=1, number=9)
    assert do.report("conflict")["conflict"] == [0]
    for _ in range(3):
        do("undo")
    assert do.widget.puzzle == oh.parse("2...")


def test_a_slow_count_neither_blocks_nor_shows_late(drive):
    others = set(psutil.Process().children())
    do = drive(oh.Puzzle(oh.family("kuromasu"), 20))
    do.report("undecided")
    (counting,) = set(psutil.Process().children()) - others
    seen, before = [], counting.cpu_times().user
    wait_until(lambda: counting.cpu_times().user > before + 0.2)
    do.widget.observe(lambda change: seen.append(change["new"]), "_state")
    do.widget.puzzle = oh.parse("2...")
    do.report("band")
    assert {state["report"].get("verdict") for state in seen} == {None, "unique"}
    assert not counting.is_running()
    do.widget.close()
    wait_until(lambda: set(psutil.Process().children()) <= others)


def test_sizes_rules_and_pictures(drive):
    do = drive(oh.parse(UNIQUE))
    do.report("band")
    do("clue", index=1)
    do("reveal", index=1, solution=0)
    do("resize", height=2)
    do("switch", name="reds_apart", on=True)
    assert do.widget.puzzle == oh.parse(".1..\n..1.", rules="ohno+reds_apart")
    do("rules", spec="sudoku")
    do("resize", width=7)
    assert do.widget.puzzle.shape == (8, 8)
    assert "Sudoku is a square" in do("resize", width=40)
    do("rules", spec="nonogram")
    do("paint", index=1, value=1)
    do("resize", height=2)
    assert next(oh.solutions(do.widget.puzzle)) == ((0, 1, *[0] * 6), (0,) * 8)
    assert "limit" in do("resize", width=10**9)


def upload(do, name, text):
    return do("open", name=name, content=base64.b64encode(text.encode()).decode())


def test_a_rule_file_is_uploaded_switched_resized_and_chosen_again(drive):
    do = drive(oh.parse(UNIQUE))
    assert upload(do, "cave.toml", "\ufeff" + POOLS) == "Loaded the rules cave."
    assert do.widget.puzzle.text() == UNIQUE
    do("switch", name="no pools", on=False)
    do("resize", height=2)
    mine = do.widget.puzzle
    assert (mine.text(), mine.rules.switch_settings["no pools"]) == (".1..\n..1.\n", False)
    do("switch", name="no pools", on=True)
    do("rules", spec="cave")
    assert do.widget.puzzle.rules == oh.family("cave")
    do("rules", spec=do.widget._state["choices"][-1])
    assert do.widget.puzzle.rules == mine.rules.with_switch("no pools", True)
    assert upload(do, "bad.toml", POOLS.replace("OO", "OX")).startswith("bad.toml: rule")
    assert upload(do, "bad.toml", "=").startswith("bad.toml: not TOML")


def test_rule_files_are_loaded_from_python(drive, tmp_path):
    (rules := tmp_path / "pools.toml").write_text(POOLS)
    (tmp_path / "board.txt").write_text("2..")
    widget = drive(oh.parse(UNIQUE)).widget
    widget.load(rules)
    assert widget.puzzle == oh.parse(UNIQUE, rules=oh.family(rules))
    widget.load(tmp_path / "board.txt", rules=str(rules))
    assert widget.puzzle == oh.parse("2..", rules=oh.family(rules))


def test_binary_sides_may_be_odd_and_only_line_clues_have_a_picture(drive):
    do = drive(oh.Puzzle(oh.family("binary"), 4))
    do("resize", width=5)
    assert do.widget.puzzle.shape == (4, 5)
    do("rules", spec="cave")
    do.report("verdict")
    assert (do.widget.puzzle.clues, do.widget._state["picture"]) == ((), None)


def test_advice_names_the_value_where_the_number_is_there_already(drive):
    do = drive(oh.parse("1 1", rules="mosaic"))
    assert "shaded at r1c" in do.report("suggestion")["suggestion"]["text"]
    do("accept", revision=do.widget._state["revision"])
    assert [clue.numbers for clue in do.widget.puzzle.clues] == [(1,), (1,)]
    assert oh.count(do.widget.puzzle).value == 1


def test_a_grid_of_digits_is_read_under_the_current_rules(drive):
    text = "1...\n..2.\n....\n.3..\n"
    do = drive(oh.Puzzle(oh.family("mosaic"), 3))
    assert upload(do, "text", "1........\n" + ".........\n" * 8) == "Loaded as mosaic."
    upload(do, "text", text)
    do("resize", height=2)
    assert do.widget.puzzle == oh.parse(text[:10], rules="mosaic")


MODEL = """async ([source, choices, state]) => {
  const { default: widget } = await import(URL.createObjectURL(
    new Blob([source], { type: "text/javascript" })));
  const traits = { _choices: choices, _state: state, mode: "edit" }, listeners = {};
  const send = async (message) => {
    const [reply, state] = await window.toPython(JSON.stringify(message));
    traits._state = state;
    listeners["change:_state"]();
    listeners["msg:custom"](reply);
  };
  const model = { get: (name) => traits[name], on: (name, f) => (listeners[name] = f), send };
  widget.render({ model, el: document.body });
}"""


def show_editor(tab, do):
    """The real front end on the real widget, without the wait for Jupyter."""

    def to_python(text):
        do.widget._receive(None, json.loads(text), [])
        return json.loads(json.dumps([do.replies[-1], do.widget._state]))

    tab.expose_function("toPython", to_python)
    tab.add_style_tag(content=str(PuzzleWidget._css))
    start = [str(PuzzleWidget._esm), do.widget._choices, do.widget._state]
    tab.evaluate(MODEL, json.loads(json.dumps(start)))


def test_brushes_and_keys_follow_what_a_number_means(drive, tab):
    do = drive(oh.Puzzle(oh.family("ohno"), (1, 3)))
    show_editor(tab, do)
    cell, number = tab.locator("[data-index='0']"), tab.get_by_role("button", name="Number")

    def holds(words):
        expect(cell).to_have_attribute("aria-label", re.compile(f": {words}(, [a-z]+)?$"))

    tab.get_by_label("Rules").select_option("mosaic")
    shaded = tab.get_by_role("button", name="shaded", exact=True)
    shaded.click()
    cell.press("2")
    holds("undecided, number 2")
    cell.click()
    holds("shaded, number 2, given")
    assert do.widget.puzzle.clues == (oh.Clue((0, 0), 0, (2,)),)
    tab.get_by_label("Rules").select_option("minesweeper")
    holds("undecided")
    number.click()
    cell.click()
    holds("safe, number 1, given")
    tab.get_by_label("Rules").select_option("binary")
    expect(number).to_have_count(0)
    chosen = {"name": "pools.toml", "mimeType": "text/plain", "buffer": POOLS.encode()}
    tab.locator("input[type=file]").set_input_files(chosen)
    tab.get_by_role("checkbox", name="no pools").uncheck()
    expect(tab.get_by_label("Rules")).to_have_value("pools-no pools (own)")


@pytest.mark.parametrize("format", [*TEXT_FORMATS, "pack"])
def test_boards_are_saved_and_loaded(drive, format):
    rules = {"non": "nonogram", "sudoku-line": "sudoku", "ohno-json": "ohno"}.get(
        format, "kuromasu"
    )
    puzzle = oh.generate(rules, 9 if rules == "sudoku" else 5).puzzle
    do = drive(puzzle)
    content = do("write", format=format)
    do("clear")
    assert do("open", name="f", content=content) == f"Loaded as {rules}."
    assert do.widget.puzzle == puzzle
    assert "f, line" in do("open", name="f", content=base64.b64encode(b"1.\n.").decode())


def test_hints_and_a_new_puzzle_of_the_same_band(drive):
    puzzle = oh.generate("ohno", 6, band="medium").puzzle
    do = drive(puzzle)
    assert do("hint", values=do.widget._state["puzzle"]["givens"])["text"] == oh.hint(puzzle).text
    do("another")
    assert do.widget.puzzle != puzzle and oh.grade(do.widget.puzzle).band == "medium"


@pytest.fixture
def lab(lab_installed, browser, tmp_path):
    """The address of a notebook on a JupyterLab of our own."""
    import nbformat

    sources = [
        f"import ohno_sat as oh\nw = oh.edit(oh.parse({UNIQUE!r}))\nw",
        "print([w.puzzle.text()])",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "try.ipynb")
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    flags = [
        *"--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser".split(),
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | dict.fromkeys(homes, str(tmp_path / "home"))
    command = [sys.executable, "-m", "jupyterlab", *flags]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            record = tmp_path / f"home/jpserver-{server.pid}.json"
            wait_until(lambda: record.exists() and record.read_text().endswith("}"))
            info = json.loads(record.read_text())
            yield f"http://127.0.0.1:{info['port']}/lab/tree/try.ipynb?token={info['token']}"
        finally:
            server.terminate()


def test_in_jupyterlab_removing_a_clue_changes_the_verdict_and_the_puzzle(lab, tab):
    def run_cell(number):
        tab.locator(".jp-CodeCell .cm-content").nth(number).click()
        tab.keyboard.press("Control+Enter")

    expect.set_options(timeout=60_000)
    tab.goto(lab)
    expect(tab.get_by_text("| Idle")).to_be_visible()
    run_cell(0)
    verdict = tab.locator(".ohno-verdict")
    expect(verdict).to_contain_text("Unique")
    tab.locator("[data-index='1']").click()
    edited = UNIQUE.replace("1", ".", 1)
    expect(verdict).to_contain_text(f"{oh.count(oh.parse(edited)).value} solutions")
    expect(tab.locator(".ohno-ambiguous").first).to_be_visible()
    run_cell(1)
    expect(tab.locator(".jp-OutputArea-output").last).to_have_text(repr([edited]))

    boards = []
    for name in ("Solution 1", "Solution 2"):
        tab.get_by_role("button", name=name).click()
        boards.append(tab.locator("[data-index]").evaluate_all("c => c.map(x => x.dataset.value)"))
    assert boards[0] != boards[1]
    tab.get_by_role("button", name="Hide solution").click()
    tab.locator("[data-index='1']").focus()
    tab.keyboard.press("1")
    expect(verdict).to_contain_text("Unique")

    tab.locator(".ohno").get_by_role("button", name="Play").click()
    status = tab.locator(".ohno-player .ohno-status")
    for _ in range(16):
        tab.get_by_role("button", name="Hint").click()
        tab.get_by_role("button", name="Place").click()
        if "Solved" in status.inner_text():
            break
    expect(tab.locator(".ohno-ending")).to_contain_text("Techniques needed")
