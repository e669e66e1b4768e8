"""The built-in families, and rule specs such as ``ohno+reds_apart``."""

import re
from dataclasses import fields
from functools import lru_cache

from ohno_sat.base.errors import InputError, excerpt, one_of
from ohno_sat.families.binary import Binary
from ohno_sat.families.nonogram import Nonogram
from ohno_sat.families.ohno import OhNo
from ohno_sat.families.sudoku import Sudoku
from ohno_sat.model.family import Family

_BUILT_IN: tuple[type[Family], ...] = (OhNo, Binary, Nonogram, Sudoku)
PRESETS = {name: kind for kind in _BUILT_IN for name in kind.presets}


def family(spec: str | Family) -> Family:
    """The rules that a spec names: a preset, then any number of ``+switch`` or ``-switch``.

    >>> family("kuromasu-blues_connected").reds_apart
    True
    """
    if isinstance(spec, Family):
        return spec
    if not isinstance(spec, str):
        raise InputError(f"rules {excerpt(spec)}: expected a spec such as 'ohno+reds_apart'")
    return _from_spec(spec)


def names_switch(spec: str | Family | None, switch: str) -> bool:
    """Whether the user set this switch, as opposed to leaving it to the preset."""
    if isinstance(spec, str):
        return any(change[1:] == switch for change in _split(spec)[1:])
    return spec is not None


def _split(spec: str) -> list[str]:
    return re.split(r"(?=[+-])", re.sub(r"\s+", "", spec).lower())


@lru_cache(maxsize=256)
def _from_spec(spec: str) -> Family:
    name, *changes = _split(spec)
    try:
        kind = PRESETS[one_of(name, PRESETS, "preset")]
        switches = dict(kind.presets[name])
        known = [field.name for field in fields(kind)]
        for change in changes:
            switches[one_of(change[1:], known, f"{name} switch")] = change[0] == "+"
    except InputError as error:
        raise InputError(f"rules {excerpt(spec)}: {error}") from None
    return kind(**switches)
