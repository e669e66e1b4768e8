"""Every number that a notebook or the findings page states must be in the output that it cites.

A paragraph with numbers ends in a comment such as ``<!-- cell 4: 6x6 | 9x9; cell 6 -->``. It
names cells of the notebook, counted from 0, and in a table the rows, by how they begin.
"""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WALKTHROUGHS = {"01-tour", "07-design"}
NOT_RESULTS = r"<!--.*?-->|\]\(.*?\)|`.*?`|\$.*?\$|0h n0|\d+x\d+|log10|95%|50% point"


def numbers(text):
    return {float(number) for number in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?(?![\dx])", text)}


def cells(notebook):
    return json.loads(notebook.read_text("utf-8"))["cells"]


def printed_lines(cell):
    texts = [out.get("text") or out["data"].get("text/plain", "") for out in cell["outputs"]]
    lines = "\n".join(map("".join, texts)).splitlines()
    return [" ".join(line.split()) + " " for line in lines if not line.startswith("<Figure")]


def cited_lines(paragraph, notebook):
    for comment in re.findall(r"<!--(.*?)-->", paragraph):
        for index, rows in re.findall(r"cell (\d+):?([^;]*)", comment):
            lines = printed_lines(cells(notebook)[int(index)])
            for row in map(str.strip, rows.split("|")):
                found = [line for line in lines if not row or line.startswith(f"{row} ")]
                assert found, f"cell {index} of {notebook.name} prints no row {row!r}"
                yield from found


def unsupported(text, notebook):
    """For each paragraph, the numbers that are not in what it cites."""
    found = []
    for paragraph in text.split("\n\n"):
        claimed = numbers(re.sub(NOT_RESULTS, " ", paragraph))
        if missing := claimed - numbers("".join(cited_lines(paragraph, notebook))):
            found.append((paragraph[:50], missing))
    return found


@pytest.mark.parametrize("notebook", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.stem)
def test_a_notebooks_text_agrees_with_its_outputs(notebook):
    prose = ["".join(cell["source"]) for cell in cells(notebook) if cell["cell_type"] == "markdown"]
    outputs = [output for cell in cells(notebook) for output in cell.get("outputs", [])]
    assert outputs and not [output for output in outputs if output.get("name") == "stderr"]
    assert unsupported("\n\n".join(prose), notebook) == []


def test_the_findings_agree_with_their_notebooks():
    sections = (ROOT / "docs/findings.md").read_text("utf-8").split("\n## ")[1:]
    cited = {re.search(r"notebooks/(\S+)\.ipynb", section)[1] for section in sections}
    assert cited == {path.stem for path in ROOT.glob("notebooks/*.ipynb")} - WALKTHROUGHS
    for section in sections:
        notebook = ROOT / re.search(r"notebooks/\S+\.ipynb", section)[0]
        assert "<!-- cell" in section and unsupported(section, notebook) == []


def test_the_readmes_headline_agrees_with_its_notebook():
    paragraphs = (ROOT / "README.md").read_text("utf-8").split("\n\n")
    (headline,) = (paragraph for paragraph in paragraphs if "<!-- cell" in paragraph)
    assert unsupported(headline, ROOT / "notebooks/02-uniqueness.ipynb") == []


def test_a_number_from_another_row_is_no_support():
    notebook = ROOT / "notebooks/02-uniqueness.ipynb"
    (row,) = cited_lines("<!-- cell 3: 20x20 -->", notebook)
    claim = f"It is {row.split()[2]}."
    assert not unsupported(f"{claim} <!-- cell 3: 20x20 -->", notebook)
    assert unsupported(f"{claim} <!-- cell 3: 10x10 -->", notebook) and unsupported(claim, notebook)
