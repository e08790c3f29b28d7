"""The lane of a program's run: its board and its search tree, beside its source and variables."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ...trace.program.trace import ProgramState, ProgramTrace
from ..lane import Frame, Jump, Picture
from ..plot import position
from ..style import COLORS
from ..tree import TreeScene
from .board import BoardScene
from .panels import panels

WIDTH, DPI = 4.2, 150  # inches, and pixels to the inch


class ProgramLane:
    """A `Lane` for the traces of `watch_code` and `%%watch`."""

    def __init__(self, trace: ProgramTrace) -> None:
        self.trace, self.title, self.source = trace, trace.title, trace.source
        self.jumps = {kind: Jump.between(kind, steps) for kind, steps in trace.jumps.items()}
        self.jumps["over"] = Jump("Step over", trace.step_over, "Back over", trace.step_back_over)
        self._board = self._tree = None
        if trace.board:
            canvas = _Canvas(height=3.3 if trace.tree else 4)
            self._board = BoardScene(canvas.add_axes(0.42, 0.3, 0.45), trace, trace.board)
            _add_legend(canvas.figure, self._board)
            self._board_canvas = canvas.freeze(self._board.artists)
        if trace.tree:
            canvas = _Canvas(height=2.3 if trace.board else 3.4)
            self._tree = TreeScene(canvas.add_axes(0.2, 0.06, 0.24), trace.tree)
            self._heading = canvas.figure.text(0.01, 0.98, "", va="top", fontsize=9)
            self._tree_canvas = canvas.freeze(self._tree.artists)

    def __len__(self) -> int:
        return len(self.trace)

    def frame(self, step: int) -> Frame:
        state = ProgramState(self.trace, step)
        caption, reason, result = position(state), state.explanation, ""
        if step == len(self) - 1:
            caption, result = f"{caption} · {self.trace.outcome}", self.trace.summary
            reason = reason.removesuffix(result)
        return Frame(
            self._pictures(state), caption, reason, state.line, panels(state), result=result
        )

    def _pictures(self, state: ProgramState) -> list[Picture]:
        pictures = []
        if self._board:
            canvas, board = self._board_canvas, self._board
            version = int(self.trace.jumps["change"].searchsorted(state.step, side="right"))
            if canvas.version != version:
                board.show(state)
                rows, cols = board.look.shape
                newest = f", with the newest cell at {state.cell}" if state.cell else ""
                canvas.draw(version, board.artists, f"The {rows} by {cols} board{newest}")
            pictures.append(canvas.picture)
        if self._tree:
            canvas, tree = self._tree_canvas, self._tree
            version = tree.tree.moves_by(state.step)
            if canvas.version != version:
                tree.show(state.step)
                self._heading.set(text=tree.heading, color=COLORS["cross"])
                canvas.draw(version, [*tree.artists, self._heading], tree.heading)
            pictures.append(canvas.picture)
        return pictures

    def table(self) -> Iterator[Sequence[object]]:
        """No field begins with the program's text, so no spreadsheet can take one for a formula."""
        yield ["step", "action", "line", "calls", "explanation"]
        for step in range(len(self)):
            state = ProgramState(self.trace, step)
            words = state.explanation
            safe = words if words[0].isalnum() else f"Then {words}"
            yield [step, state.action, state.line + 1, len(state.calls), safe]


class _Canvas:
    """A figure whose fixed parts are drawn once. Steps that look the same share one picture."""

    picture: Picture

    def __init__(self, height: float) -> None:
        self.figure = Figure((WIDTH, height), DPI, facecolor="white")
        self.figure.set_layout_engine("none")
        self._canvas = FigureCanvasAgg(self.figure)
        self.version: Hashable = None

    def add_axes(self, side: float, below: float, above: float) -> Axes:
        """Axes that fill the figure, but for these margins in inches."""
        width, height = self.figure.get_size_inches()
        inner = 1 - 2 * side / width, 1 - (below + above) / height
        return self.figure.add_axes((side / width, below / height, *inner))

    def freeze(self, moving: list[Artist]) -> "_Canvas":
        """Draw all but these artists."""
        for artist in moving:
            artist.set_animated(True)
        self._canvas.draw()
        self._background = np.array(self._canvas.buffer_rgba())
        return self

    def draw(self, version: Hashable, moving: list[Artist], alt: str) -> None:
        """Make the picture, from the fixed parts and these."""
        pixels = np.asarray(self._canvas.buffer_rgba())
        pixels[:] = self._background
        for artist in moving:
            self.figure.draw_artist(artist)
        self.version, self.picture = version, Picture(pixels.copy(), alt)


def _add_legend(figure: Figure, board: BoardScene) -> None:
    if handles := board.legend():
        legend = figure.legend(
            handles=handles,
            loc="lower center",
            ncols=len(handles),
            frameon=False,
            fontsize=8.5,
            handlelength=0.9,
            handletextpad=0.4,
            columnspacing=0.9,
            borderpad=0,
            labelcolor=COLORS["ink"],
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
