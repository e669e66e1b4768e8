"""Draw boards."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from ohno_sat.base.grid import Cell, PartialGrid, entries
from ohno_sat.display.plotting.figures import axes_or_new, new_figure
from ohno_sat.display.scene import BLUE, EMPTY, INK, MARK, PAPER, RED, Scene, scene_of
from ohno_sat.model.puzzle import Puzzle, require_fit

Point = tuple[float, float]  # (row, column), like a cell

_MARGIN_STEP = 0.72
_ENTRY = "#0a6aa8"
_DISC = Path.circle(radius=0.45)


def rectangle(width: float, height: float) -> Path:
    x, y = width / 2, height / 2
    return Path([(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)], closed=True)


RED_BAR = rectangle(0.4, 0.09)


@lru_cache(maxsize=4096)
def _glyphs(text: str, bold: bool, size: float) -> Path:
    """Text as an outline in board units, so that it scales with the cells."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    outline = TextPath((0, 0), text.replace("$", r"\$"), size=1, prop=font)
    box = outline.get_extents()
    scale = min(size, 1.25 * size / max(box.width, 1e-9))
    points = (outline.vertices - ((box.x0 + box.x1) / 2, 0.365)) * (scale, -scale)
    return Path(points, outline.codes)


def stamp(ax: Axes, shapes: Iterable[tuple[Path, Point]], **style: object) -> None:
    paths = [Path(np.add(path.vertices, (c, r)), path.codes) for path, (r, c) in shapes]
    ax.add_collection(PathCollection(paths, **{"linewidths": 0, **style}), autolim=False)  # type: ignore[arg-type]


def write(
    ax: Axes,
    labels: Iterable[tuple[str, Point]],
    colour: str,
    bold: bool = True,
    size: float = 0.52,
) -> None:
    shapes = ((_glyphs(text, bold, size), at) for text, at in labels if text)
    stamp(ax, shapes, facecolors=colour, zorder=4)


def extent(puzzle: Puzzle) -> tuple[float, float]:
    """Width and height of the drawing, in cells."""
    above, left = scene_of(puzzle).margin_size
    return puzzle.shape[1] + left * _MARGIN_STEP + 0.3, puzzle.shape[0] + above * _MARGIN_STEP + 0.3


def figure_size(puzzle: Puzzle) -> tuple[float, float]:
    width, height = extent(puzzle)
    inches = min(0.42, max(6.5 / max(width, height), min(0.16, 24 / max(width, height))))
    return max(1.2, width * inches), max(0.8, height * inches)


def frame(ax: Axes, scene: Scene, title: str | None) -> None:
    height, width = scene.board.shape
    above, left = scene.margin_size
    ax.set_xlim(-0.65 - left * _MARGIN_STEP, width - 0.35)
    ax.set_ylim(height - 0.35, -0.65 - above * _MARGIN_STEP)
    ax.set_aspect("equal")
    ax.set_axis_off()
    if title:
        ax.set_title(title, parse_math=False, fontsize=10)
    labels = []
    for line, numbers in scene.margins.items():
        for back, number in enumerate(reversed(numbers)):
            offset = -0.95 - back * _MARGIN_STEP
            at = (line.index, offset) if line.axis == "row" else (offset, line.index)
            labels.append((number, at))
    write(ax, labels, INK, bold=False, size=0.5)


def _draw_discs(ax: Axes, scene: Scene) -> None:
    tiles = list(zip(scene.tiles, scene.board.cells))
    red = scene.board.values[0]
    fills = [
        EMPTY if tile.value is None else RED if tile.value == red else BLUE for tile, _ in tiles
    ]
    stamp(ax, ((_DISC, cell) for _, cell in tiles), facecolors=fills)
    undecided = ((_DISC, cell) for tile, cell in tiles if tile.value is None)
    stamp(ax, undecided, facecolors="none", edgecolors="#a9adb3", linewidths=0.5)  # survives print
    stamp(ax, ((RED_BAR, cell) for tile, cell in tiles if tile.value == red), facecolors=PAPER)
    write(ax, ((tile.label, cell) for tile, cell in tiles), INK)


def _draw_squares(ax: Axes, scene: Scene, has_grid: bool) -> None:
    board = scene.board
    tiles = list(zip(scene.tiles, board.cells))
    square = rectangle(1, 1)
    if board.look == "shading":
        filled = [cell for tile, cell in tiles if tile.value == board.values[-1]]
        stamp(ax, ((square, cell) for cell in filled), facecolors=INK)
        unfinished = any(tile.value is None for tile in scene.tiles)
        known_empty = [cell for tile, cell in tiles if tile.value == board.values[0] and unfinished]
        write(ax, (("×", cell) for cell in known_empty), "#8a8f96", bold=False)
    else:
        if has_grid:
            stamp(ax, ((square, cell) for tile, cell in tiles if tile.given), facecolors=EMPTY)
        write(ax, ((tile.label, cell) for tile, cell in tiles if tile.given), INK, size=0.6)
        entered = ((tile.label, cell) for tile, cell in tiles if not tile.given)
        write(ax, entered, _ENTRY, bold=False, size=0.6)
    height, width = board.shape
    box_height, box_width = board.box or board.shape
    rules = [
        ([(-0.5, r - 0.5), (width - 0.5, r - 0.5)], r % box_height == 0 or r == height)
        for r in range(height + 1)
    ]
    rules += [
        ([(c - 0.5, -0.5), (c - 0.5, height - 0.5)], c % box_width == 0 or c == width)
        for c in range(width + 1)
    ]
    for heavy, colour, weight in ((False, "#a9adb3", 0.5), (True, INK, 1.3)):
        segments = [segment for segment, is_heavy in rules if is_heavy == heavy]
        lines = LineCollection(segments, colors=colour, linewidths=weight, capstyle="projecting")
        ax.add_collection(lines, autolim=False)


def plot(
    puzzle: Puzzle,
    solution: PartialGrid | None = None,
    *,
    marked: Iterable[Cell] = (),
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a puzzle, filled in with ``solution`` if given, with a frame on ``marked`` cells.

    >>> from ohno_sat import parse
    >>> plot(parse(".1."), [[0, 1, 1]], title="solved").get_title()
    'solved'
    """
    if solution is not None:
        require_fit(puzzle, solution)
    ax = axes_or_new(ax, *figure_size(puzzle))
    scene = scene_of(puzzle, solution)
    frame(ax, scene, title)
    if scene.board.look == "discs":
        _draw_discs(ax, scene)
    else:
        _draw_squares(ax, scene, solution is not None)
    outline = rectangle(0.96, 0.96)
    frames = ((outline, cell) for cell in marked)
    stamp(ax, frames, facecolors="none", edgecolors=MARK, linewidths=2.2, zorder=5)
    return ax


def plot_difference(
    puzzle: Puzzle, first: PartialGrid, second: PartialGrid, *, axes: Sequence[Axes] | None = None
) -> Sequence[Axes]:
    """Draw two solutions side by side, and mark the cells in which they differ.

    >>> from ohno_sat import parse, solutions
    >>> len(plot_difference(parse(".1."), *solutions(parse(".1."))))
    2
    """
    if axes is None:
        import matplotlib.pyplot as plt

        width, height = figure_size(puzzle)
        axes = plt.subplots(1, 2, figsize=(2 * width + 0.3, height + 0.7), layout="constrained")[1]
    differing = [(r, c) for (r, c), value in entries(first) if value != second[r][c]]
    for number, (ax, grid) in enumerate(zip(axes, (first, second)), 1):
        plot(puzzle, grid, marked=differing, title=f"solution {number}", ax=ax)
    return axes


def board_png(puzzle: Puzzle) -> bytes:
    figure = new_figure(*figure_size(puzzle))
    plot(puzzle, ax=figure.subplots())
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=90)
    return buffer.getvalue()
