"""Imports point only downwards, and the core names no family."""

import ast
import subprocess
import sys
from pathlib import Path

import ohno_sat

PACKAGE = Path(ohno_sat.__file__).parent
LAYERS = [
    "version errors limits deadline files results progress shipping workers grid examples",
    "states spaces sat cnf kernel reasoning",
    "rules puzzle",
    "families compiler incremental uniqueness scene ledger effort bands",
    "counting cores sampling certificates formats",
    "analysis grading hinting briefing generation",
    "trials measures curves plotting web",
    "sweeping runs exporting widget",
    "cli __init__ __main__",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
READ_RULE_SPECS = {"formats", "generation", "trials", "widget", "cli", "__init__"}


def imports():
    """Pairs of top-level modules. A puzzle's picture in Jupyter is the one upward call."""
    for path in PACKAGE.rglob("*.py"):
        home = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("ohno_sat"):
                inner = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                yield from ((home, n) for n in inner if (home, n) != ("puzzle", "plotting"))


def test_imports_point_downwards():
    assert [pair for pair in imports() if LEVEL[pair[0]] < LEVEL[pair[1]]] == []


def test_only_readers_of_rule_specs_import_the_families():
    assert {home for home, used in imports() if used == "families"} == READ_RULE_SPECS | {
        "families"
    }


def test_no_module_shares_a_public_name():
    assert set(LEVEL) & set(ohno_sat.__all__) == {"results"}


def test_a_small_count_imports_nothing_heavy():
    code = "import sys, ohno_sat.cli as c; c.main(['count', 'example:ohno']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "unique" in loaded and not {"numpy", "pandas", "matplotlib", "networkx"} & set(loaded)
