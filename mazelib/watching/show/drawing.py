"""The still picture of a program's run, as `plot` draws it."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.maze import Cell
from ...view.layout import set_title
from ...view.tree import TreeScene
from ...view.wording import position
from ..interpret.trace import ProgramState, ProgramTrace
from .board import BoardScene
from .cell_reads import read_shapes
from .graph import GraphScene
from .legend import add_legend


class ProgramDrawing:
    """A `Drawing` of a program's graph or board or, if it has neither, of its search tree."""

    side = 0

    def __init__(self, obj: ProgramTrace | ProgramState) -> None:
        self.state = obj if isinstance(obj, ProgramState) else obj[-1]

    def add_axes(self, figure: Figure) -> Axes:
        return figure.add_axes((0.07, 0.04, 0.76, 0.76))

    def draw(self, ax: Axes, marked: list[Cell], with_legend: bool) -> None:
        state, trace = self.state, self.state.trace
        scene: GraphScene | BoardScene | None = None
        if trace.graph:
            graph = state.graph.graph if state.graph else trace.graph.graphs[0]
            scene = GraphScene(ax, trace.graph, graph)
            scene.show(state.graph)
        elif trace.board:
            scene = BoardScene(ax, trace, trace.board)
            scene.show(state)
            for shape in read_shapes(state, scene.appearance.shape):
                shape.draw(ax)
        elif trace.tree:
            TreeScene(ax, trace.tree).show(state.step)
        else:
            ax.set_axis_off()
        if scene and with_legend:
            add_legend(ax.figure, scene.legend())
        set_title(ax, trace.title, position(state))
