"""The words beside the picture, as HTML. The player, the quiz and the exported page share them."""

from html import escape

import numpy as np

from ..trace import State, Trace
from ..words import pluralize
from .plot import ending

ROWS = 7  # the entries shown of a container, before it is shortened
LINES = 13  # the lines shown of a long source
NARROW = 52  # a source with a line longer than this gets a wider panel
SPEEDS = (1, 2, 5, 10, 20, 100, 1000, 10000)  # steps a second
ORDERS = {"stack": "top first", "queue": "front first", "heap": "lowest first"}


class Panels:
    """A run's panels. Each has a fixed height, so that nothing jumps as the steps go by."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.is_wide = max(map(len, trace.source)) > NARROW
        firsts = np.unique(np.ascontiguousarray(trace.cells).view(np.int32), return_index=True)[1]
        self._visited = np.bincount(firsts, minlength=len(trace)).cumsum(dtype=np.int32)
        self._depth = trace.changes.cumsum(dtype=np.int32)
        self.backtracks = trace.jumps["backtrack"]

        kind = trace.container
        self._curve = self._depth if kind else self._visited
        self._measure = {None: "cells reached", "stack": "stack depth"}.get(kind, f"{kind} size")
        edges = np.unique(np.linspace(0, len(trace) - 1, 300).astype(int))
        self._peak = max(1, int(self._curve.max()))
        heights = np.maximum.reduceat(self._curve, edges) * 100 / self._peak
        self._points = " ".join(
            f"{self._across(step):.1f},{100 - height:.0f}" for step, height in zip(edges, heights)
        )

    def heading(self, state: State) -> str:
        """The run's name and its counts."""
        counts = [f"step {state.step:,} of {len(self.trace) - 1:,}"]
        if not self.trace.digs:
            counts.append(f"{self._visited[state.step]:,} visited")
        if state.step == len(self.trace) - 1:
            counts.append(ending(self.trace))
        title = escape(self.trace.title)
        return f'<div class="ml-heading"><b>{title}</b> <span>{" · ".join(counts)}</span></div>'

    def reason(self, state: State) -> str:
        """Why the step was made and, at the last one, how the run ended."""
        end = f" <b>{escape(self.trace.summary)}</b>" * (state.step == len(self.trace) - 1)
        return f'<div class="ml-reason">{escape(state.explanation)}{end}</div>'

    def chart(self, state: State) -> str:
        """The container's size over the whole run, with the present marked."""
        now, across = int(self._curve[state.step]), f"{self._across(state.step):.2f}%"
        return (
            f'{self.backdrop}<i style="left:{across}"></i>'
            f'<u style="left:{across};bottom:{100 * now / self._peak:.0f}%"></u></div>'
            f"<span>{self._measure} <b>{now:,}</b><br>peak {self._peak:,}</span></div>"
        )

    @property
    def backdrop(self) -> str:
        """The start of every `chart`: the part that never changes."""
        return (
            '<div class="ml-chart"><div><svg viewBox="0 0 100 100" preserveAspectRatio="none">'
            f'<polygon points="0,100 {self._points} 100,100"/></svg>'
        )

    def source(self, state: State) -> str:
        """The code, or the part of it around the line that ran, with that line lit."""
        lines = self.trace.source
        first = max(0, min(state.line - LINES // 2, len(lines) - LINES))
        shown = "".join(
            f'<div class="{"ml-lit" * (index == state.line)}" title="{escape(line.strip())}">'
            f"{escape(line) or ' '}</div>"
            for index, line in enumerate(lines[first : first + LINES], first)
        )
        height = min(len(lines), LINES) + self.is_wide  # a long line wraps while it is lit
        return f'<div class="ml-source" style="--lines:{height}">{shown}</div>'

    def container(self, state: State) -> str:
        """The stack, queue or heap, with the entry that leaves next at the top."""
        trace, held = self.trace, state.pushed_at
        if trace.container is None:
            steps = self.trace[max(0, state.step - ROWS) : state.step + 1][::-1]
            rows = [_row(past.step, past, past.action, "ml-in" * (past == state)) for past in steps]
            return _box("Last steps", "newest first; it keeps no stack or queue", rows)

        size, top_first = len(held), trace.container in ("stack", "list")
        gone = state.change < 0
        rows = [_row("", state, "", "ml-out", f"→ {state.action}") if gone else "<div></div>"]
        places = list(range(min(size, ROWS)))
        if size > ROWS:
            places[-3:] = [-1, size - 2, size - 1]
            if state.change > 0:  # keep a new entry in sight, wherever it lands
                index = int(np.argmax(held == state.step))
                if ROWS - 3 <= (place := size - 1 - index if top_first else index) < size - 2:
                    places[-4:] = [-1, place, -1, size - 1]
        for position, place in enumerate(places):
            if place == -1:
                hidden = places[position + 1] - places[position - 1] - 1
                rows.append(f'<div class="ml-more">⋮ {hidden:,} more</div>')
                continue
            index = size - 1 - place if top_first else place
            entry = self.trace[held[index]]
            note = state.note(index)
            new = ("ml-in", f"← {state.action}") if entry == state else ("", "")
            rows.append(_row(index, entry, note, *new))
        order = ORDERS.get(trace.container, "newest first")
        about = f"{pluralize(size, 'cell')}, {order}" if size else "empty"
        return _box(trace.container_label, about, rows)

    def _across(self, step: int) -> float:
        return 100 * step / max(1, len(self.trace) - 1)


def _row(index: int | str, entry: State, note: str, kind: str, tag: str = "") -> str:
    return (
        f'<div class="ml-entry {kind}"><small>{index}</small><b>{entry.cell}</b>'
        f"<span>{escape(note)}</span><em>{tag}</em></div>"
    )


def _box(title: str, about: str, rows: list[str]) -> str:
    return (
        f'<div class="ml-box" style="--lines:{ROWS + 2}">'
        f"<div><b>{escape(title)}</b> <small>{about}</small></div>{''.join(rows)}</div>"
    )
