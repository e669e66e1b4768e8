"""Where a setter wants the clues: in a symmetric pattern, or on the cells of a mask."""

import re
from collections.abc import Callable

from ohno_sat.base.errors import InputError, excerpt
from ohno_sat.base.grid import Cell, Shape

SYMMETRIES: dict[str, Callable[[int, int, Shape], Cell]] = {
    "half-turn": lambda r, c, shape: (shape[0] - 1 - r, shape[1] - 1 - c),
    "quarter-turn": lambda r, c, shape: (c, shape[0] - 1 - r),
    "mirror": lambda r, c, shape: (r, shape[1] - 1 - c),
    "diagonal": lambda r, c, shape: (c, r),
}
NEED_A_SQUARE = ("quarter-turn", "diagonal")
_CLUE_MARKS, _BLANK_MARKS = "xX", ".-_"


def orbit(cell: Cell, shape: Shape, symmetry: str | None) -> list[Cell]:
    """The cell and its images, in reading order.

    >>> orbit((0, 1), (4, 4), "quarter-turn")
    [(0, 1), (1, 3), (2, 0), (3, 2)]
    """
    cells = [cell]
    while symmetry and (image := SYMMETRIES[symmetry](*cells[-1], shape)) != cell:
        cells.append(image)
    return sorted(cells)


def read_mask(text: str) -> tuple[Shape, tuple[Cell, ...]]:
    """A drawing with ``x`` for a clue and ``.`` for none. A title may stand above it.

    >>> read_mask("Corners\\nx . .\\n. . x")
    ((2, 3), ((0, 0), (1, 2)))
    """
    if not isinstance(text, str):
        raise InputError(f"a mask is text, with x for a clue and . for none, not {excerpt(text)}")
    rows: list[str] = []
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        marks = re.sub(r'[\s,;|"]', "", line)
        unknown = [mark for mark in marks if mark not in _CLUE_MARKS + _BLANK_MARKS]
        if not marks or (not rows and 2 * len(unknown) > len(marks)):
            continue
        if unknown:
            raise InputError(f"mask, line {number}: {unknown[0]!r} is neither x nor .")
        if rows and len(marks) != len(rows[0]):
            raise InputError(f"mask, line {number}: {len(marks)} cells, not {len(rows[0])}")
        rows.append(marks)
    if not rows:
        raise InputError("the mask has no row of x and .")
    marked = ((r, c) for r, row in enumerate(rows) for c, m in enumerate(row) if m in _CLUE_MARKS)
    return (len(rows), len(rows[0])), tuple(marked)
