"""The clauses of 0h n0."""

from ohno_sat.base.grid import Cell
from ohno_sat.cnf.formula import FALSE, Formula
from ohno_sat.constraints.sight_checker import BLUE


def encode_no_lone_blue(f: Formula) -> None:
    for cell in f.board.cells:
        f.add([-f.holds(cell, BLUE), *(f.holds(near, BLUE) for near in f.board.neighbours(cell))])


def encode_reds_apart(f: Formula) -> None:
    for cell in f.board.cells:
        for near in f.board.neighbours(cell):
            if near > cell:
                f.add([f.holds(cell, BLUE), f.holds(near, BLUE)])


def encode_sees(f: Formula, cell: Cell, others: int) -> None:
    """Require that ``cell`` sees exactly ``others`` blues besides itself.

    An arm is a unary number: its k-th digit says that the first k cells are all blue.
    One digit past ``others`` is enough to notice an arm that is too long.
    """
    arms = [_arm(f, ray[: max(0, others + 1)]) for ray in f.board.rays(f.board.index(cell))]
    f.sum_is(arms, others)


def _arm(f: Formula, ray: range) -> list[int]:
    """Digits are named by the stretch they cover, so clues on one line share them."""
    digits = [f.TRUE]
    for index in ray:
        stretch = ("all blue", min(ray[0], index), max(ray[0], index))
        if stretch not in f.shared:
            f.shared[stretch] = [f.both(digits[-1], f.holds(f.board.cells[index], BLUE))]
        if f.shared[stretch] == [FALSE]:
            break
        digits += f.shared[stretch]
    return digits[1:]
