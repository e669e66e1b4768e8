"""Draw the pictures of docs/extending.md from the page's own examples."""

import re
import tempfile
from contextlib import chdir
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = (HERE.parent / "extending.md").read_text("utf-8")
BLOCK = r'^```(\w+)\n(.*?)^```\n(?:\n<img src="figures/(\S+)")?'

names: dict = {}
with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    for kind, code, picture in re.findall(BLOCK, PAGE.partition("## Functions")[0], re.M | re.S):
        if kind == "toml":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif kind == "pycon":
            exec("\n".join(re.findall(r"^>>> (.*)", code, re.M)), names)
        elif kind == "python":
            exec(code, names)
        if picture:
            names["ax"].figure.savefig(HERE / picture, dpi=90, bbox_inches="tight")
