"""Every number that a notebook or the findings page states must be among the outputs."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOT_RESULTS = r"\]\(.*?\)|`.*?`|\$.*?\$|0h n0|\d+x\d+|log10|95%|50% point"


def numbers(text):
    return {float(number) for number in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)}


def claimed(text):
    return numbers(re.sub(NOT_RESULTS, " ", text))


def printed(notebook):
    outputs = [output for cell in cells(notebook) for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    texts = [output.get("text") or output["data"].get("text/plain", "") for output in outputs]
    return numbers(re.sub(r"<Figure.*?>", "", " ".join(map("".join, texts))))


def cells(notebook):
    return json.loads(notebook.read_text("utf-8"))["cells"]


@pytest.mark.parametrize("notebook", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda p: p.stem)
def test_a_notebooks_text_agrees_with_its_outputs(notebook):
    prose = ["".join(cell["source"]) for cell in cells(notebook) if cell["cell_type"] == "markdown"]
    assert printed(notebook)
    assert claimed(" ".join(prose)) - printed(notebook) == set()


def test_the_findings_agree_with_their_notebooks():
    sections = (ROOT / "docs/findings.md").read_text("utf-8").split("\n## ")[1:]
    assert len(sections) == 7
    for section in sections:
        notebook = ROOT / re.search(r"notebooks/\S+\.ipynb", section)[0]
        assert claimed(section) and claimed(section) - printed(notebook) == set()
