"""Still pictures of a maze, a state, a run or a maze's measures."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..maze import Cell, Maze, MazeError
from ..measures import Measures
from ..trace import State, Trace
from ..trace.program.trace import ProgramState, ProgramTrace
from ..words import pluralize
from .program.board import BoardScene
from .scene import SMALLEST, Scene, margin, strays
from .style import COLORS, drawable_title
from .tree import TreeScene

Drawable = Maze | State | Trace | Measures
HEAT = ListedColormap(colormaps["YlOrRd"](np.linspace(0.1, 0.8, 64)))  # never as dark as a wall


def plot(thing: Drawable, ax: Axes | None = None, *, mark: Iterable[Cell] = ()) -> Axes:
    """Draw a maze, a state, a finished run or a heat map, with a ring on each cell of `mark`.

    >>> import mazelib as ml
    >>> plot(ml.solve(ml.example("classic"))).get_title()
    'Depth-first search\\nstep 28 of 28, route of 23 cells'
    """
    parts(thing)
    own_figure = ax is None
    if ax is None:
        import matplotlib.pyplot as plt

        ax = _lay_out_still(plt.figure(dpi=100), thing)
    elif not isinstance(ax, Axes):
        raise MazeError(f"ax= must be one Matplotlib Axes, not {type(ax).__name__}.")
    if is_program(thing):
        return _draw_program(thing, ax)
    scene = _draw(thing, ax, with_legend=own_figure)
    try:
        scene.place("marked", np.array([(row, col) for row, col in mark], int))
    except (TypeError, ValueError):
        raise MazeError("mark= takes a list of cells, such as [(1, 2)].") from None
    return ax


def to_figure(thing: Drawable, dpi: float = 100, mark: Iterable[Cell] = ()) -> Figure:
    """The picture of `plot` in a figure that pyplot knows nothing of, so none piles up."""
    figure = Figure(dpi=dpi)
    ax = _lay_out_still(figure, thing)
    if is_program(thing):
        _draw_program(thing, ax)
    else:
        _draw(thing, ax, with_legend=True).place("marked", list(mark))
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


def lay_out(
    figure: Figure, maze: Maze, trace: Trace | None, width: int = 640, title: int = 44
) -> Axes:
    """Size a figure so that a cell is a whole number of pixels. Lengths are in 1/100 inch."""
    zoom = figure.dpi / 100
    rows, cols = np.add(maze.grid.shape, 2 * margin(trace))
    pixels = zoom * min(width / cols, 405 / rows, 60)
    pixels = int(pixels) if pixels >= 1 else 1 / np.ceil(1 / pixels)
    inner = np.array([cols, rows]) * pixels
    outer = np.ceil(np.maximum(inner + zoom * np.array([96, 84 + title]), [400 * zoom, 0]))
    figure.set_size_inches(*(outer + 1e-6) / figure.dpi)
    figure.set_facecolor("white")
    figure.set_layout_engine("none")
    corner = np.round([(outer[0] - inner[0] + 38 * zoom) / 2, 38 * zoom])
    left, bottom, across, up = np.append(corner, inner) / np.tile(outer + 1e-6, 2)
    return figure.add_axes((left, bottom, across, up), facecolor="white")


def add_legend(scene: Scene, names: Iterable[str]) -> None:
    """Explain those of the named marks that the scene's run uses."""
    assert scene.trace is not None
    handles = []
    for name, label in legend(scene.trace).items():
        if name not in names or (name == "group" and not scene.shows_groups):
            continue
        handle = Line2D([], [], ls="none", marker="s", mec=COLORS["rule"], mfc=COLORS[name])
        if name in scene.lines and (scene.points >= SMALLEST or name in ("top", "fault")):
            handle.update_from(scene.lines[name])
        handle.set(label=label, visible=True, markersize=8, linewidth=2.5, markeredgewidth=1)
        handles.append(handle)
    scene.ax.figure.legend(
        handles=handles,
        loc="lower center",
        ncols=len(handles) or 1,
        frameon=False,
        fontsize=8.5,
        labelcolor=COLORS["ink"],
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=0.9,
    )


def legend(trace: Trace) -> dict[str, str]:
    """The marks that a run's pictures use, each with its meaning."""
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
        labels["route"] = "route"
    if strays(trace, trace.cells).any():
        labels["fault"] = "not open"
    return labels


def position(state: State) -> str:
    """Where a state is in its run. Every view counts this way, from step 0."""
    return f"step {state.step:,} of {len(state.trace) - 1:,}"


def ending(trace: Trace) -> str:
    """A few words on how a run ended."""
    if trace.route is None:
        return trace.outcome.replace("_", " ")
    return f"route of {pluralize(len(trace.route), 'cell')}"


def is_program(thing: Drawable) -> bool:
    """Is this the run of a whole program, or one of its states?"""
    return isinstance(thing, ProgramTrace | ProgramState)


def _draw_program(thing: Drawable, ax: Axes) -> Axes:
    """Draw a program's board or, if it has none, its search tree."""
    state = thing[-1] if isinstance(thing, ProgramTrace) else thing
    assert isinstance(state, ProgramState)
    trace = state.trace
    if trace.board:
        BoardScene(ax, trace, trace.board).show(state)
    elif trace.tree:
        TreeScene(ax, trace.tree).show(state.step)
    else:
        ax.set_axis_off()
    title = f"{drawable_title(trace.title)[0]}\n{position(state)}"
    ax.set_title(title, parse_math=False, fontsize=11, color=COLORS["ink"])
    return ax


def _lay_out_still(figure: Figure, thing: Drawable) -> Axes:
    if is_program(thing):
        return figure.add_axes((0.1, 0.04, 0.84, 0.76))
    return lay_out(figure, *parts(thing), title=0 if isinstance(thing, Maze) else 44)


def _draw(thing: Drawable, ax: Axes, with_legend: bool) -> Scene:
    maze, trace = parts(thing)
    scene = Scene(ax, maze, trace)
    state = thing if isinstance(thing, State) else None if trace is None else trace[-1]
    scene.show(state, finished=isinstance(thing, Trace))
    scene.image.set_data(scene.codes)
    if isinstance(thing, Measures):
        ax.set_title("Moves from the start", fontsize=11, color=COLORS["ink"])
        _add_heat(scene, thing)
    elif trace and state:
        if thing is state:
            caption, hidden = f"{position(state)}: {state.action} {state.cell}", {"route"}
        else:
            caption = f"{position(state)}, {ending(trace)}"
            hidden = set() if trace.route is None else {"top", "stack"}
        name, font = drawable_title(trace.title)
        title = f"{name}\n{caption}"
        ax.set_title(title, font=Path(font), fontsize=11, color=COLORS["ink"], parse_math=False)
        if with_legend and not (thing is trace and trace.outcome == "carved"):
            add_legend(scene, COLORS.keys() - hidden)
    return scene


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
