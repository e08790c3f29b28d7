"""The still picture of a maze, of its measures, or of a run on it."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..core.maze import Cell, Maze
from ..core.measures import Measures
from ..trace.maze_trace import MazeState, MazeTrace
from .layout import TITLE, add_legend, lay_out, legend_handles, set_title
from .scene import Scene
from .style import COLORS
from .wording import ending, position

HEAT = ListedColormap(colormaps["YlOrRd"](np.linspace(0.1, 0.8, 64)))  # never as dark as a wall


class MazeDrawing:
    """A `Drawing` of anything that has a maze."""

    def __init__(self, thing: Maze | Measures | MazeTrace | MazeState) -> None:
        self.thing = thing
        whole = thing.trace if isinstance(thing, MazeState) else thing
        self.maze = whole if isinstance(whole, Maze) else whole.maze
        self.trace = whole if isinstance(whole, MazeTrace) else None
        self.side = max(self.maze.rows, self.maze.cols)

    def add_axes(self, figure: Figure) -> Axes:
        return lay_out(figure, self.maze, self.trace, title=0 if self.thing is self.maze else TITLE)

    def draw(self, ax: Axes, marked: list[Cell], with_legend: bool) -> None:
        thing, scene = self.thing, Scene(ax, self.maze, self.trace)
        state = thing[-1] if isinstance(thing, MazeTrace) else thing
        scene.show(state if isinstance(state, MazeState) else None, finished=thing is self.trace)
        scene.image.set_data(scene.codes)
        scene.place("marked", marked)
        if isinstance(thing, Measures):
            set_title(ax, "Moves from the start")
            _add_heat(scene, thing)
        elif isinstance(thing, MazeState):
            set_title(ax, thing.trace.title, f"{position(thing)}: {thing.action} {thing.cell}")
            if with_legend:
                add_legend(ax.figure, legend_handles(scene, COLORS.keys() - {"route"}))
        elif isinstance(thing, MazeTrace):
            set_title(ax, thing.title, f"{position(thing[-1])}, {ending(thing)}")
            hidden = set() if thing.route is None else {"top", "stack"}
            if with_legend and thing.outcome != "carved":
                add_legend(ax.figure, legend_handles(scene, COLORS.keys() - hidden))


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
