"""Example boards, made for this project. Any reader takes ``example:NAME`` for a file."""

import json
from importlib.resources import files

from ohno_sat.base.errors import one_of


def example_bytes(name: str) -> bytes:
    """A file of this folder, or one puzzle of the collection in it."""
    folder = files(__name__)
    collection = folder.joinpath("five-families.jsonl").read_bytes()
    known = {json.loads(line)["id"]: line for line in collection.splitlines()}
    known["five-families"] = collection
    known["ohno-sparse"] = folder.joinpath("ohno-sparse.txt").read_bytes()
    return known[one_of(name, known, "example")]
