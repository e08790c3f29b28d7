"""The still picture of a program's run."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.maze import Cell
from ...view.layout import set_title
from ...view.tree import TreeScene
from ...view.wording import position
from ..interpret.trace import ProgramState, ProgramTrace
from .board import BoardScene


class ProgramDrawing:
    """A `Drawing` of a program's board or, if it has none, of its search tree."""

    side = 0

    def __init__(self, thing: ProgramTrace | ProgramState) -> None:
        self.state = thing if isinstance(thing, ProgramState) else thing[-1]

    def add_axes(self, figure: Figure) -> Axes:
        return figure.add_axes((0.1, 0.04, 0.84, 0.76))

    def draw(self, ax: Axes, marked: list[Cell], with_legend: bool) -> None:
        trace = self.state.trace
        if trace.board:
            BoardScene(ax, trace, trace.board).show(self.state)
        elif trace.tree:
            TreeScene(ax, trace.tree).show(self.state.step)
        else:
            ax.set_axis_off()
        set_title(ax, trace.title, position(self.state))
