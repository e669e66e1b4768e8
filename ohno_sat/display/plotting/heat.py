"""Draw how often each cell is blue."""

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ohno_sat.base.errors import InputError
from ohno_sat.counting.analysis import Analysis
from ohno_sat.display.plotting.boards import RED_BAR, figure_size, frame, stamp, write
from ohno_sat.display.plotting.figures import axes_or_new
from ohno_sat.display.scene import BLUE, INK, PAPER, RED, scene_of
from ohno_sat.results import Exact


def plot_heat(analysis: Analysis, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """A heat map of the share of solutions in which each cell is blue.

    Clues are bold; undecided cells show their percentage; a bar marks a certain red.

    >>> from ohno_sat import analyse, parse
    >>> len(plot_heat(analyse(parse(".1."))).images)
    1
    """
    puzzle, total = analysis.puzzle, analysis.count
    if analysis.blue_counts is None or not isinstance(total, Exact) or not total.value:
        raise InputError("a heat map needs a two-valued puzzle with solutions, counted per cell")
    width, height = figure_size(puzzle)
    ax = axes_or_new(ax, width + 1.2, max(height, 2))
    shares = [[blues / total.value for blues in row] for row in analysis.blue_counts]
    colours = LinearSegmentedColormap.from_list("red to blue", [RED, PAPER, BLUE])
    image = ax.imshow(shares, cmap=colours, vmin=0, vmax=1)
    scene = scene_of(puzzle)
    frame(ax, scene, title)
    name = puzzle.board.name(puzzle.board.values[1])
    ax.figure.colorbar(image, ax=ax, shrink=0.8, label=f"share of solutions: {name}")
    counts = {(r, c): analysis.blue_counts[r][c] for r, c in puzzle.board.cells}
    write(ax, zip((tile.label for tile in scene.tiles), puzzle.board.cells), INK)
    undecided = [(r, c) for (r, c), blues in counts.items() if 0 < blues < total.value]
    percent = ((str(min(99, max(1, round(100 * shares[r][c])))), (r, c)) for r, c in undecided)
    write(ax, percent, INK, bold=False, size=0.32)
    if puzzle.board.look == "discs":
        bars = ((RED_BAR, cell) for cell, blues in counts.items() if not blues)
        stamp(ax, bars, facecolors=PAPER)
    return ax
