"""The lane of a run on a maze: its picture, its stack or queue, and the chart of their size."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..trace.maze_trace import MazeState, MazeTrace
from ..trace.words import pluralize
from .frames import FrameRenderer
from .lane import Frame, Jump
from .panels import Panel, Piece, Row, entry, more
from .queries import StepIndex
from .wording import LISTING_ORDERS, OPERATIONS, ending, position

ROWS = 7  # the entries shown of a container, before it is shortened
PANEL_LINES = ROWS + 2  # with the heading, and an entry that has just left
CHART_POINTS = 300


class MazeLane:
    """A `Lane` for the traces of `solve`, `carve` and `watch`."""

    index: StepIndex | None = None

    def __init__(self, trace: MazeTrace) -> None:
        self.trace, self.title, self.source = trace, trace.title_with_order, trace.source
        self.numbers = trace.line_numbers
        self.jumps = {kind: Jump.between(kind, steps) for kind, steps in trace.jumps.items()}
        self.renderer = FrameRenderer(trace)
        cell_numbers = np.ascontiguousarray(trace.cells).view(np.int32)
        first_visits = np.unique(cell_numbers, return_index=True)[1]
        self._visited = np.bincount(first_visits, minlength=len(trace)).cumsum(dtype=np.int32)
        self._sizes = trace.changes.cumsum(dtype=np.int32)
        if trace.container is None:
            self._chart = Chart("cells reached", self._visited)
        elif trace.container == "stack":
            self._chart = Chart("stack depth", self._sizes)
        else:
            self._chart = Chart(f"{trace.container} size", self._sizes)

    def __len__(self) -> int:
        return len(self.trace)

    def frame(self, step: int) -> Frame:
        state, counts, result = self.trace[step], [position(self.trace[step])], ""
        if not self.trace.digs:
            counts.append(f"{self._visited[step]:,} visited")
        if step == len(self) - 1:
            counts.append(ending(self.trace))
            result = self.trace.summary
        # An error is the reason for its own step, so it is told there and not again as the result.
        reason = state.explanation
        if state.action in ("crash", "stop"):
            reason, result = "", reason
        return Frame(
            pictures=[self.renderer.render(state)],
            caption=" · ".join(counts),
            reason=reason,
            line=state.line,
            panels=[_container(state) if self.trace.container else _last_steps(state)],
            chart=self._chart.html(step),
            result=result,
        )

    def table(self) -> Iterator[Sequence[object]]:
        """Yield the rows of the CSV."""
        # No field begins with a user's text, so no spreadsheet can take one for a formula.
        yield ["step", "action", "row", "col", "size", "explanation"]
        for state, size in zip(self.trace, self._sizes):
            yield [state.step, state.action, *state.cell, size, state.explanation]


class Chart:
    """A count over the whole run, with the present step marked."""

    def __init__(self, label: str, counts: np.ndarray) -> None:
        self._label, self._counts = label, counts
        self._last, self._peak = max(1, len(counts) - 1), max(1, int(counts.max()))
        steps = np.unique(np.linspace(0, len(counts) - 1, CHART_POINTS).astype(int))
        xs = 100 * steps / self._last
        ys = 100 - np.maximum.reduceat(counts, steps) / self._peak * 100
        self._points = " ".join(f"{x:.1f},{y:.0f}" for x, y in zip(xs, ys))

    def html(self, step: int) -> str:
        count, left = int(self._counts[step]), f"{100 * step / self._last:.1f}%"
        return (
            f'<div class="ml-chart" style="--done:{left}">'
            '<div aria-hidden="true"><svg viewBox="0 0 100 100" '
            f'preserveAspectRatio="none"><polygon points="0,100 {self._points} 100,100"/></svg>'
            f'<i style="left:{left}"></i>'
            f'<u style="left:{left};bottom:{count / self._peak:.0%}"></u></div>'
            f"<span>{self._label} <b>{count:,}</b>"
            f'<span class="ml-future"><br>peak {self._peak:,}</span></span></div>'
        )


def _last_steps(state: MazeState) -> Panel:
    earlier = state.trace[max(0, state.step - ROWS) : state.step]
    rows = [Row(_pieces(state.step, state, state.action), "in")]
    rows += [entry(*_pieces(past.step, past, past.action)) for past in reversed(earlier)]
    return Panel("Last steps", "newest first; it keeps no stack or queue", rows, PANEL_LINES)


def _container(state: MazeState) -> Panel:
    """Return the panel of the stack, queue or heap, with the next entry to leave on top."""
    trace, pushed_at = state.trace, state.pushed_at
    indexes = range(len(pushed_at))
    enters, leaves = OPERATIONS[trace.container or "list"]
    if trace.container in ("stack", "list"):
        indexes = indexes[::-1]
    rows = [Row()]  # the place of an entry that has just left
    if state.change < 0:
        rows = [entry(*_pieces("", state, ""), leaves=leaves)]
    previous = -1
    for place in _places_to_show(state, indexes):
        if place > previous + 1:
            rows.append(more(place - previous - 1))
        index, previous = indexes[place], place
        pieces = _pieces(index, trace[pushed_at[index]], state.note(index))
        rows.append(entry(*pieces, enters=enters if pushed_at[index] == state.step else ""))
    order = LISTING_ORDERS[trace.container or "list"]
    about = f"{pluralize(len(indexes), 'cell')}, {order}" if indexes else "empty"
    return Panel(trace.container_label, about, rows, PANEL_LINES)


def _places_to_show(state: MazeState, indexes: range) -> Sequence[int]:
    """Return the positions to list: both ends of a long container, and its new entry."""
    size = len(indexes)
    if size <= ROWS:
        return range(size)
    if state.change > 0:
        new = indexes.index(int(np.argmax(state.pushed_at == state.step)))
        if ROWS - 3 <= new < size - 2:
            return [*range(ROWS - 4), new, size - 1]
    return [*range(ROWS - 3), size - 2, size - 1]


def _pieces(index: int | str, state: MazeState, note: str) -> list[Piece]:
    return [Piece(f"{index:>2}", "index"), Piece(str(state.cell), "name"), Piece(note)]
