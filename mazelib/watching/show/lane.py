"""The lane of a program's run: its board and its search tree, beside its source and variables."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...trace.tree import SearchTree
from ...view.blitting import DPI, Blitter
from ...view.lane import Frame, Jump, Picture
from ...view.layout import add_legend
from ...view.style import COLORS
from ...view.tree import TreeScene
from ...view.wording import position
from ..interpret.trace import ProgramState, ProgramTrace
from ..record.boards import BoardHistory
from .board import BoardScene
from .panels import panels

WIDTH = 4.2  # inches


class ProgramLane:
    """A `Lane` for the traces of `watch_code` and `%%watch`."""

    def __init__(self, trace: ProgramTrace) -> None:
        self.trace, self.title, self.source = trace, trace.title, trace.source
        self.jumps = {kind: Jump.between(kind, steps) for kind, steps in trace.jumps.items()}
        self.jumps["over"] = Jump("Step over", trace.step_over, "Back over", trace.step_back_over)
        self._renderers: list[BoardRenderer | TreeRenderer] = []
        if trace.board:
            self._renderers.append(BoardRenderer(trace, trace.board))
        if trace.tree:
            self._renderers.append(TreeRenderer(trace, trace.tree))

    def __len__(self) -> int:
        return len(self.trace)

    def frame(self, step: int) -> Frame:
        state = ProgramState(self.trace, step)
        caption, reason, result = position(state), state.explanation, ""
        if step == len(self) - 1:
            caption, result = f"{caption} · {self.trace.outcome}", self.trace.summary
            reason = reason.removesuffix(result)
        pictures = [renderer.render(state) for renderer in self._renderers]
        return Frame(pictures, caption, reason, state.line, panels(state), result=result)

    def table(self) -> Iterator[Sequence[object]]:
        """No field begins with the program's text, so no spreadsheet can take one for a formula."""
        yield ["step", "action", "line", "calls", "explanation"]
        for step in range(len(self)):
            state = ProgramState(self.trace, step)
            words = state.explanation
            safe = words if words[0].isalnum() else f"Then {words}"
            yield [step, state.action, state.line + 1, len(state.calls), safe]


class BoardRenderer:
    """Pictures of the board. Steps between which it does not change share one."""

    def __init__(self, trace: ProgramTrace, board: BoardHistory) -> None:
        figure = Figure((WIDTH, 3.3 if trace.tree else 4), DPI)
        self._scene = BoardScene(_add_axes(figure, 0.42, 0.3, 0.45), trace, board)
        add_legend(figure, self._scene.legend())
        self._blitter, self._changes = Blitter(figure, self._scene.artists), -1

    def render(self, state: ProgramState) -> Picture:
        changes = int(state.trace.jumps["change"].searchsorted(state.step, side="right"))
        if changes != self._changes:
            self._scene.show(state)
            self._blitter.clear()
            rows, cols = self._scene.appearance.shape
            newest = f", with the newest cell at {state.cell}" if state.cell else ""
            alt = f"The {rows} by {cols} board{newest}"
            pixels = self._blitter.draw(self._scene.artists)
            self._changes, self._picture = changes, Picture(pixels, alt)
        return self._picture


class TreeRenderer:
    """Pictures of the search tree. Steps between which the search does not move share one."""

    def __init__(self, trace: ProgramTrace, tree: SearchTree) -> None:
        figure = Figure((WIDTH, 2.3 if trace.board else 3.4), DPI)
        self._scene = TreeScene(_add_axes(figure, 0.2, 0.06, 0.24), tree)
        self._heading = figure.text(0.01, 0.98, "", va="top", fontsize=9, color=COLORS["cross"])
        self._blitter, self._moves = Blitter(figure, self._scene.artists), -1

    def render(self, state: ProgramState) -> Picture:
        scene, moves = self._scene, self._scene.tree.moves_by(state.step)
        if moves != self._moves:
            scene.show(state.step)
            self._heading.set_text(scene.heading)
            self._blitter.clear()
            pixels = self._blitter.draw([*scene.artists, self._heading])
            self._moves, self._picture = moves, Picture(pixels, scene.heading)
        return self._picture


def _add_axes(figure: Figure, side: float, below: float, above: float) -> Axes:
    """Axes that fill the figure, but for these margins in inches."""
    figure.set(facecolor="white", layout_engine="none")  # whatever style the notebook has set
    width, height = figure.get_size_inches()
    inner = 1 - 2 * side / width, 1 - (below + above) / height
    return figure.add_axes((side / width, below / height, *inner))
