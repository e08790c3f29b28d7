"""The pictures of a program's lane. Steps between which one does not change share it."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...view.blitting import DPI, Blitter
from ...view.lane import Picture
from ...view.sketch import Sketch
from ...view.tree_sketch import WIDTH as TREE_WIDTH
from ...view.tree_sketch import TreeSketcher, sketcher_for
from ..interpret.board import Board
from ..interpret.graph import Graph
from ..interpret.graph_run import GraphRun
from ..interpret.trace import ProgramState, ProgramTrace
from . import legend
from .board import BoardScene
from .cell_reads import read_shapes
from .graph import GraphScene

BOARD_SIZE, GRAPH_SIZE, LARGE_GRAPH_SIZE = (3.5, 2.56), (4.4, 2.56), (6.6, 3.0)  # inches
LARGE_GRAPH = 12  # nodes


class BoardRenderer:
    """Pictures of the board, and the marks that go on top of them."""

    def __init__(self, trace: ProgramTrace, board: Board) -> None:
        self.size = BOARD_SIZE
        ax = _add_axes(self.size, left=0.27, below=0.1, above=0.25, right=legend.WIDTH + 0.08)
        self._scene = BoardScene(ax, trace, board)
        legend.add_legend(ax.figure, self._scene.legend())
        self._blitter, self._changes = Blitter(_figure_of(ax), self._scene.artists), -1
        corners = ax.figure.bbox.get_points()
        (left, bottom), (right, top) = ax.transData.inverted().transform(corners)
        self.shape = self._scene.appearance.shape
        self.view = left, top, right - left, bottom - top  # the whole picture, in cells

    def render(self, state: ProgramState) -> Picture:
        changes = int(state.trace.jumps["change"].searchsorted(state.step, side="right"))
        if changes != self._changes:
            self._scene.show(state)
            self._blitter.clear()
            newest = f", with the newest cell at {state.cell}" if state.cell else ""
            alt = f"The {self.shape[0]} by {self.shape[1]} board{newest}"
            self._picture = Picture(self._blitter.draw(self._scene.artists), alt)
            self._changes = changes
        return self._picture

    def overlay(self, state: ProgramState) -> Sketch:
        return Sketch(self.view, read_shapes(state, self.shape))


class GraphRenderer:
    """Pictures of the graph."""

    def __init__(self, run: GraphRun) -> None:
        self._run, self._key = run, None
        self._scenes: dict[Graph, tuple[GraphScene, Blitter]] = {}
        is_large = max(len(graph.all_edges) for graph in run.graphs) > LARGE_GRAPH
        self.size = LARGE_GRAPH_SIZE if is_large else GRAPH_SIZE

    def render(self, state: ProgramState) -> Picture:
        now = state.graph
        changes = int(state.trace.jumps["change"].searchsorted(state.step, side="right"))
        key: Any = changes, now and now.edge_at_hand
        if key != self._key:
            scene, blitter = self._scene_of(now.graph if now else self._run.graphs[0])
            scene.show(now)
            blitter.clear()
            alt = f"The graph {self._run.name}"
            if now and now.at_work:
                alt += f", with the search at {now.graph.label(now.at_work[0], state.step)}"
            self._key, self._picture = key, Picture(blitter.draw(scene.artists), alt)
        return self._picture

    def _scene_of(self, graph: Graph) -> tuple[GraphScene, Blitter]:
        if graph not in self._scenes:
            ax = _add_axes(self.size, right=legend.WIDTH)
            scene = GraphScene(ax, self._run, graph)
            legend.add_legend(ax.figure, scene.legend())
            self._scenes[graph] = scene, Blitter(_figure_of(ax), scene.artists)
        return self._scenes[graph]


class TreeRenderer:
    """Sketches of the search tree, in the room that a picture of this width in inches leaves."""

    def __init__(self, beside: float) -> None:
        self._width = max(300, min(TREE_WIDTH + 300, TREE_WIDTH + 100 * (BOARD_SIZE[0] - beside)))
        self._sketchers: dict[int, TreeSketcher] = {}
        self._key: Any = None

    def render(self, state: ProgramState) -> Sketch | None:
        tree = state.trace.tree_at(state.step) or state.trace.tree
        if tree is None or not tree.parents:
            return None
        key = id(tree), tree.moves_by(state.step), state.action == "return"
        if key != self._key:
            if id(tree) not in self._sketchers:
                self._sketchers[id(tree)] = sketcher_for(tree, self._width)
            self._key, self._sketch = key, self._sketchers[id(tree)].sketch(state.step, self._width)
        return self._sketch


def _add_axes(
    size: tuple[float, float], left: float = 0, right: float = 0, below: float = 0, above: float = 0
) -> Axes:
    """Axes that fill a new figure, but for these margins in inches."""
    figure, (width, height) = Figure(size, DPI), size
    figure.set(facecolor="white", layout_engine="none")  # whatever style the notebook has set
    inner = 1 - (left + right) / width, 1 - (below + above) / height
    return figure.add_axes((left / width, below / height, *inner))


def _figure_of(ax: Axes) -> Figure:
    assert isinstance(ax.figure, Figure)
    return ax.figure
