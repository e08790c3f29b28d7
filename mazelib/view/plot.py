"""Still pictures of a maze, a state, a run or a maze's measures."""

import base64
from collections.abc import Iterable
from functools import partial, singledispatch
from html import escape
from io import BytesIO
from typing import Protocol

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core.maze import Cell, Maze, MazeError
from ..core.measures import Measures
from ..trace.maze_trace import MazeState, MazeTrace
from ..trace.trace import State, Trace
from .layout import require_axes
from .maze_drawing import MazeDrawing
from .playback import Playback
from .still_image import StillImage
from .wording import alt_text

Drawable = Maze | State | Trace | Measures
OnMaze = Maze | MazeState | MazeTrace | Measures


class Drawing(Protocol):
    """Draws a maze, a state or a run on Matplotlib axes."""

    side: int  # the cells along its longer side, each of which needs a pixel

    def add_axes(self, figure: Figure) -> Axes:
        """Size an empty figure, and add the Axes to draw in."""

    def draw(self, ax: Axes, marked: list[Cell], with_legend: bool) -> None:
        """Draw the thing, with a ring on each marked cell."""


@singledispatch
def drawing_of(thing: object) -> Drawing:
    """Return the drawing of a thing. Each kind of run registers its own."""
    raise MazeError(
        f"Expected a Maze, a Trace or a State, not {type(thing).__name__}. "
        "Make a maze from rows of 0 and 1 with Maze(grid)."
    )


drawing_of.register(OnMaze, MazeDrawing)


def plot(thing: Drawable, ax: Axes | None = None, *, mark: Iterable[Cell] = ()) -> Axes:
    """Draw a maze, a state, a finished run or a heat map, with a ring on each cell of `mark`.

    >>> import mazelib as ml
    >>> plot(ml.solve(ml.example("classic"))).get_title()
    'Depth-first search\\nstep 28 of 28, path of 23 cells'
    """
    drawing = drawing_of(thing)
    try:
        cells = [(int(row), int(col)) for row, col in mark]
    except (TypeError, ValueError):
        raise MazeError("mark= takes a list of cells, such as [(1, 2)].") from None
    if ax is not None:
        drawing.draw(require_axes(ax), cells, with_legend=False)
        return ax
    import matplotlib.pyplot as plt

    figure = plt.figure(dpi=100)
    figure._repr_html_ = partial(_to_html, figure, alt_text(thing, cells))  # type: ignore[method-assign]
    ax = drawing.add_axes(figure)
    drawing.draw(ax, cells, with_legend=True)
    return ax


def to_figure(thing: Drawable, dpi: float = 100, mark: Iterable[Cell] = ()) -> Figure:
    """Return the picture of `plot` in a figure that pyplot does not keep open."""
    drawing, figure = drawing_of(thing), Figure(dpi=dpi)
    drawing.draw(drawing.add_axes(figure), list(mark), with_legend=True)
    return figure


def to_png(thing: Drawable, mark: Iterable[Cell] = ()) -> bytes:
    """Return the picture of `plot` as a PNG."""
    buffer = BytesIO()
    to_figure(thing, mark=mark).savefig(buffer, format="png", dpi="figure", facecolor="white")
    return buffer.getvalue()


def to_still_image(run: Trace | State) -> StillImage:
    """Return what a player shows at a state, or at the end of a run."""
    state = run[-1] if isinstance(run, Trace) else run
    return Playback([state.trace]).still_image(state.step)


def to_output(thing: Drawable, mark: Iterable[Cell] = ()) -> dict[str, str]:
    """Return a picture and its alt text, as `display(..., raw=True)` takes them."""
    cells = list(mark)
    png = to_png(thing, cells) if isinstance(thing, OnMaze) else to_still_image(thing).picture().png
    return _with_alt(png, alt_text(thing, cells))


def _to_html(figure: Figure, alt: str) -> str:
    """Return a figure as it is when its cell ends, with whatever the cell has added to it."""
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi="figure", bbox_inches="tight")
    return _with_alt(buffer.getvalue(), alt)["text/html"]


def _with_alt(png: bytes, alt: str) -> dict[str, str]:
    """Return a picture as HTML, which has alt text, and as a PNG, which other viewers need."""
    data = base64.b64encode(png).decode()
    html = f'<img alt="{escape(alt)}" src="data:image/png;base64,{data}">'
    return {"text/html": html, "image/png": data}
