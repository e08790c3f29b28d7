"""The still picture of a program's run, as `plot` draws it."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core.maze import Cell
from ...view.layout import set_title
from ...view.sketch import joined
from ...view.wording import position
from ..interpret.trace import ProgramState, ProgramTrace
from .sketches import Sketcher

UNITS_PER_INCH, TITLE_INCHES = 75, 0.55


class ProgramDrawing:
    """A `Drawing` of a program's pictures or, if it has none, of its search tree."""

    side = 0

    def __init__(self, run: ProgramTrace | ProgramState) -> None:
        self._state = run if isinstance(run, ProgramState) else run[-1]
        sketcher = Sketcher(self._state.trace)
        sketches = sketcher.sketches(self._state) or [*filter(None, [sketcher.tree(self._state)])]
        self._sketch = joined(sketches, is_across=False) if sketches else None

    def add_axes(self, figure: Figure) -> Axes:
        size = (self._sketch.width, self._sketch.height) if self._sketch else (0, 1)
        width, height = (units / UNITS_PER_INCH for units in size)
        figure.set(size_inches=(max(width, 3), height + TITLE_INCHES), layout_engine="none")
        return figure.add_axes((0, 0, 1, height / (height + TITLE_INCHES)))

    def draw(self, ax: Axes, marked: list[Cell], with_legend: bool) -> None:
        ax.set_axis_off()
        if self._sketch:
            self._sketch.draw(ax)
        set_title(ax, self._state.trace.title, position(self._state))
