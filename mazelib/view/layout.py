"""The parts of a figure around the picture itself: its size, its title and its legend."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.font_manager import get_font
from matplotlib.lines import Line2D

from ..core.maze import Maze, MazeError
from ..trace.maze_trace import MazeTrace
from .scene import SMALLEST, Scene, illegal, margin
from .style import COLORS, drawable_title

# Lengths in 1/100 inch.
MAX_MAZE_HEIGHT, MAX_CELL, MIN_FIGURE_WIDTH = 405, 60, 400
SIDE_MARGINS, TOP_MARGIN, TITLE = 58, 8, 44
LABELS = 38  # the room for the row numbers on the left, and for the legend below


def lay_out(
    figure: Figure,
    maze: Maze,
    trace: MazeTrace | None,
    width: int = 640,
    title: int = TITLE,
    labels: int = LABELS,
) -> Axes:
    """Size a figure so that a cell is a whole number of pixels. Lengths are in 1/100 inch."""
    zoom = figure.dpi / 100
    rows, cols = np.add(maze.grid.shape, 2 * margin(trace))
    pixels = zoom * min(width / cols, MAX_MAZE_HEIGHT / rows, MAX_CELL)
    pixels = int(pixels) if pixels >= 1 else 1 / np.ceil(1 / pixels)
    inner = np.array([cols, rows]) * pixels
    margins = zoom * np.array([SIDE_MARGINS + labels, TOP_MARGIN + LABELS + labels + title])
    outer = np.ceil(np.maximum(inner + margins, [zoom * MIN_FIGURE_WIDTH, 0]))
    corner = np.round([(outer[0] - inner[0] + zoom * labels) / 2, zoom * LABELS])
    outer += 1e-6  # Matplotlib rounds the size down
    figure.set(size_inches=outer / figure.dpi, facecolor="white", layout_engine="none")
    return figure.add_axes((*corner / outer, *inner / outer), facecolor="white")


def require_axes(ax: object) -> Axes:
    """Return `ax`, or raise MazeError if it is not a Matplotlib Axes."""
    if not isinstance(ax, Axes):
        raise MazeError(f"ax= must be one Matplotlib Axes, not {type(ax).__name__}.")
    return ax


def set_title(ax: Axes, name: str, caption: str = "") -> None:
    """Write a name, which may be a student's, and a caption under it."""
    name, font = drawable_title(name)
    title = f"{name}\n{caption}" if caption else name
    families = ["DejaVu Sans", get_font(font).family_name]  # the name's font may lack Latin letters
    ax.set_title(title, family=families, fontsize=11, color=COLORS["ink"], parse_math=False)


def add_legend(figure: FigureBase, handles: list[Artist], size: float = 8.5) -> None:
    """Put a legend in one line at the bottom."""
    legend = figure.legend(
        handles=handles,
        loc="lower center",
        ncols=len(handles) or 1,
        frameon=False,
        fontsize=size,
        labelcolor=COLORS["ink"],
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=0.9,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # a student's wall may be "$"


def legend_handles(scene: Scene, names: Iterable[str]) -> list[Artist]:
    """Return a sample of each of the named marks that the scene's run uses."""
    assert scene.trace is not None
    handles: list[Artist] = []
    for name, label in legend_labels(scene.trace).items():
        if name not in names or (name == "group" and not scene.shows_groups):
            continue
        handle = Line2D([], [], ls="none", marker="s", mec=COLORS["rule"], mfc=COLORS[name])
        if name in scene.lines and (scene.points >= SMALLEST or name in ("top", "fault")):
            handle.update_from(scene.lines[name])
        handle.set(label=label, visible=True, markersize=8, linewidth=2.5, markeredgewidth=1)
        handles.append(handle)
    return handles


def legend_labels(trace: MazeTrace) -> dict[str, str]:
    """Return the marks that a run's pictures use, each with its meaning."""
    labels = {}
    if trace.container:
        labels["stack"] = "stack" if trace.stack_is_route else f"in {trace.container}"
    labels["top"] = "top" if trace.stack_is_route else "current"
    if trace.group_label:
        labels["group"] = trace.group_label
    if not trace.digs and trace.dead_end_flags.any():
        labels["dead"] = "dead end"
    if not trace.digs and not trace.stack_is_route:
        labels["visited"] = "visited"
    if trace.route is not None:
        labels["route"] = "path"
    if illegal(trace, trace.cells).any():
        labels["fault"] = "not open"
    return labels
