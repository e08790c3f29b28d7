"""Still pictures of a maze, a state, a run or a maze's measures."""

from collections.abc import Iterable
from io import BytesIO

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..maze import Cell, Maze, MazeError
from ..measures import Measures
from ..trace import State, Trace
from ..trace.program.trace import ProgramState, ProgramTrace
from .layout import TITLE, add_legend, lay_out, legend_handles, require_axes, set_title
from .program.board import BoardScene
from .scene import Scene
from .style import COLORS
from .tree import TreeScene
from .wording import ending, position

Drawable = Maze | State | Trace | Measures
HEAT = ListedColormap(colormaps["YlOrRd"](np.linspace(0.1, 0.8, 64)))  # never as dark as a wall


def plot(thing: Drawable, ax: Axes | None = None, *, mark: Iterable[Cell] = ()) -> Axes:
    """Draw a maze, a state, a finished run or a heat map, with a ring on each cell of `mark`.

    >>> import mazelib as ml
    >>> plot(ml.solve(ml.example("classic"))).get_title()
    'Depth-first search\\nstep 28 of 28, route of 23 cells'
    """
    parts(thing)  # refuses what cannot be drawn, before a figure is made for it
    try:
        cells = [(int(row), int(col)) for row, col in mark]
    except (TypeError, ValueError):
        raise MazeError("mark= takes a list of cells, such as [(1, 2)].") from None
    if ax is not None:
        return _draw(thing, require_axes(ax), cells, with_legend=False)
    import matplotlib.pyplot as plt

    return _draw(thing, _add_axes(plt.figure(dpi=100), thing), cells)


def to_figure(thing: Drawable, dpi: float = 100, mark: Iterable[Cell] = ()) -> Figure:
    """The picture of `plot` in a figure that pyplot knows nothing of, so none piles up."""
    figure = Figure(dpi=dpi)
    _draw(thing, _add_axes(figure, thing), list(mark))
    return figure


def to_png(thing: Drawable, mark: Iterable[Cell] = ()) -> bytes:
    """The picture of `plot` as a PNG."""
    buffer = BytesIO()
    to_figure(thing, mark=mark).savefig(buffer, format="png", dpi="figure", facecolor="white")
    return buffer.getvalue()


def parts(thing: Drawable) -> tuple[Maze, Trace | None]:
    """The maze of anything that can be drawn, and its run if it has one."""
    if not isinstance(thing, Drawable):
        raise MazeError(
            f"Expected a Maze, a Trace or a State, not {type(thing).__name__}. "
            "Make a maze from rows of 0 and 1 with Maze(grid)."
        )
    if isinstance(thing, State | Trace):
        trace = thing.trace if isinstance(thing, State) else thing
        return trace.maze, trace
    return thing if isinstance(thing, Maze) else thing.maze, None


def is_program(thing: Drawable) -> bool:
    """Is this the run of a whole program, or one of its states?"""
    return isinstance(thing, ProgramTrace | ProgramState)


def _add_axes(figure: Figure, thing: Drawable) -> Axes:
    if is_program(thing):
        return figure.add_axes((0.1, 0.04, 0.84, 0.76))
    return lay_out(figure, *parts(thing), title=0 if isinstance(thing, Maze) else TITLE)


def _draw(thing: Drawable, ax: Axes, marked: list[Cell], with_legend: bool = True) -> Axes:
    state = thing[-1] if isinstance(thing, Trace) else thing
    if isinstance(state, ProgramState):
        _draw_program(state, ax)
        return ax
    scene = Scene(ax, *parts(thing))
    scene.show(state if isinstance(state, State) else None, finished=isinstance(thing, Trace))
    scene.image.set_data(scene.codes)
    scene.place("marked", marked)
    if isinstance(thing, Measures):
        set_title(ax, "Moves from the start")
        _add_heat(scene, thing)
    elif isinstance(thing, State):
        set_title(ax, thing.trace.title, f"{position(thing)}: {thing.action} {thing.cell}")
        if with_legend:
            add_legend(ax.figure, legend_handles(scene, COLORS.keys() - {"route"}))
    elif isinstance(thing, Trace):
        set_title(ax, thing.title, f"{position(thing[-1])}, {ending(thing)}")
        hidden = set() if thing.route is None else {"top", "stack"}
        if with_legend and thing.outcome != "carved":
            add_legend(ax.figure, legend_handles(scene, COLORS.keys() - hidden))
    return ax


def _draw_program(state: ProgramState, ax: Axes) -> None:
    """Draw a program's board or, if it has none, its search tree."""
    trace = state.trace
    if trace.board:
        BoardScene(ax, trace, trace.board).show(state)
    elif trace.tree:
        TreeScene(ax, trace.tree).show(state.step)
    else:
        ax.set_axis_off()
    set_title(ax, trace.title, position(state))


def _add_heat(scene: Scene, measures: Measures) -> None:
    size, (rows, cols) = scene.block, measures.distances.shape
    padded = np.pad(measures.distances, [(0, -rows % size), (0, -cols % size)], mode="edge")
    furthest = padded.reshape(-1, size, padded.shape[1] // size, size).max(axis=(1, 3))
    heat = scene.ax.imshow(
        np.ma.masked_less(furthest, 0),
        cmap=HEAT,
        vmin=0,
        vmax=max(1, furthest.max()),
        extent=scene.image.get_extent(),
    )
    below = -0.1 * scene.ax.figure.dpi / scene.ax.bbox.height
    bar = scene.ax.inset_axes((0, 1.7 * below, 1, -0.8 * below))
    scene.ax.figure.colorbar(
        heat, cax=bar, orientation="horizontal", ticks=MaxNLocator(5, integer=True)
    ).ax.tick_params(labelsize=8, length=2, pad=1, colors=COLORS["cross"])
