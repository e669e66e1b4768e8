"""A picture tells a given cell from a solved one, whatever the look."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import ohno_sat as oh


def grey_picture(puzzle, grid):
    canvas = FigureCanvasAgg(Figure((1, 1)))
    oh.plot(puzzle, grid, ax=canvas.figure.add_axes((0, 0, 1, 1)))
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].mean(axis=2)


@pytest.mark.parametrize("rules", ["ohno", "mosaic", "nonogram", "binary"])
@pytest.mark.parametrize("value", [0, 1])
@pytest.mark.parametrize("finished", [False, True])
def test_a_given_differs_from_a_solved_cell_even_in_grey(rules, value, finished):
    empty = oh.Puzzle(oh.family(rules), 2)
    grid = [[value, 0], [1, 1 if finished else None]]
    given = empty.with_clues([oh.Clue((0, 0), value)])
    assert (abs(grey_picture(given, grid) - grey_picture(empty, grid)) > 40).sum() > 30
