"""Draw a program's own graph at one step."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import CSS4_COLORS, to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch

from ...view.style import COLORS, usual_font_has
from ..interpret.frontier import Frontier
from ..interpret.graph import Graph
from ..interpret.graph_run import GraphRun, GraphState
from ..interpret.text import shorten, to_text
from ..record.objects import HeapObject
from .appearance import text_of
from .board import MARK
from .cell_reads import READ
from .graph_layout import lay_out
from .legend import add_absence, swatch

FONT, SMALL_FONT, LETTER = 9, 7.5, 5.6  # points, as are all lengths here
HALF_HEIGHT, MARGIN, LONGEST_NAME, NOTE_HEIGHT = 8.5, 16, 10, 10
EDGE = "#6b7685"


class GraphScene:
    """Artists that are made once for one graph, and that `show` restyles for each step."""

    def __init__(self, ax: Axes, run: GraphRun, graph: Graph) -> None:
        self._ax, self._run, self._graph = ax, run, graph
        width, height = np.multiply(ax.bbox.size, 72 / ax.figure.dpi)
        names = {node: _drawable(graph.label(node, 2**31)) for node in graph.all_edges}
        self._half_widths = {n: max(HALF_HEIGHT, LETTER * len(names[n]) / 2 + 4) for n in names}
        widest = max(self._half_widths.values())
        side = max(widest + 3, MARGIN + 8 * bool(run.notes))
        room = 2 * widest + 8, 2 * HALF_HEIGHT + 14
        self._places = lay_out(graph, width - 2 * side, height - 2 * MARGIN - 12, room)
        ax.set(xlim=(-side, width - side), ylim=(height - MARGIN - 4, -MARGIN - 4))
        ax.set_axis_off()
        self._boxes = {node: self._add_box(node) for node in names}
        self._names = {node: self._add_text(self._places[node], FONT) for node in names}
        below = (0, HALF_HEIGHT + 5.5)
        self._notes = {n: self._add_text(self._places[n] + below, SMALL_FONT, True) for n in names}
        self._lines: dict[tuple[Any, Any], Any] = {}
        self._weights: dict[tuple[Any, Any], Any] = {}
        for node, others in graph.all_edges.items():
            for other, weight in others.items():
                self._add_edge(node, other, weight)
        parts = self._lines, self._weights, self._notes, self._boxes, self._names
        self.artists: list[Artist] = [one for part in parts for one in dict.fromkeys(part.values())]
        self._absence = add_absence(ax, run.name)
        self.artists.append(self._absence)

    def legend(self) -> list[Artist]:
        """What each color means."""
        handles: list[Artist] = []
        for one in self._run.frontiers:
            handles.append(
                swatch("open calls" if one.is_calls else f"in {one.kind}", COLORS["waiting"])
            )
            handles.append(swatch(_current(one), COLORS["top"]))
        if self._run.frontiers:
            handles.append(Line2D([], [], color=READ, linewidth=3, label="edge at hand"))
        if member := self._member_note():
            handles.append(swatch(member.name.split(".")[-1], MARK))
        for note in self._run.notes:
            if note is not member:
                name = note.name.split(".")[-1]
                handles.append(swatch(f"✓ {name}" if note.is_yes_or_no else f"{name} ↓", "none"))
                handles[-1].set(edgecolor="none")
        return list({handle.get_label(): handle for handle in handles}.values())

    def show(self, state: GraphState | None) -> None:
        """Show the edges that the graph has at a step, and how its search stands."""
        for artist in self.artists:
            artist.set_visible(False)
        if state is None:
            self._absence.set_visible(True)
            return
        held, member = Counter(state.held), self._member_note()
        notes = {note: note.at(state.step) for note in self._run.notes}
        for node in state.edges.keys() & self._boxes.keys():
            values = [
                one[node] for note, one in notes.items() if note is not member and node in one
            ]
            fill: Any = MARK if member and notes[member].get(node) else "white"
            fill = next(filter(None, map(_named_color, values)), fill)
            if node in held or node in state.at_work:
                fill = COLORS["top" if node in state.at_work else "waiting"]
            words = [_note_text(value, state) for value in values]
            words += [f"×{held[node]}"] * (held[node] > 1)
            self._boxes[node].set(visible=True, facecolor=fill)
            self._names[node].set(visible=True, text=_drawable(self._graph.label(node, state.step)))
            self._notes[node].set(visible=bool(words), text=_drawable(" ".join(words), 14))
        self._show_edges(state)

    def _show_edges(self, state: GraphState) -> None:
        present = [edge for edge in self._lines if edge[1] in state.edges.get(edge[0], ())]
        for edge in present:
            self._style(edge, EDGE, 1)
            weight = state.edges[edge[0]][edge[1]]
            if edge in self._weights and weight is not None:
                self._weights[edge].set(visible=True, text=f"{weight:g}")
        if state.container and state.container.is_route:
            for edge in set(pairwise(state.held)).intersection(present):
                self._style(edge, COLORS["stack"], 2.4)
        if state.edge_at_hand and state.edge_at_hand in self._lines:
            self._style(state.edge_at_hand, READ, 3.2)

    def _style(self, edge: tuple[Any, Any], color: str, width: float) -> None:
        line = self._lines[edge]
        line.set(visible=True, edgecolor=color, linewidth=width)
        line.set_facecolor("none" if isinstance(line, Circle) else color)

    def _member_note(self) -> Any:
        """The first note that only says yes or no, as `visited` does. It colors the nodes."""
        return next((note for note in self._run.notes if note.is_yes_or_no), None)

    def _has_written_notes(self) -> bool:
        return any(note is not self._member_note() for note in self._run.notes)

    def _add_box(self, node: Any) -> FancyBboxPatch:
        half = self._half_widths[node]
        corner = self._places[node] - (half, HALF_HEIGHT)
        style = f"round,pad=0,rounding_size={HALF_HEIGHT}"
        box = FancyBboxPatch(
            tuple(corner), 2 * half, 2 * HALF_HEIGHT, style, ec=COLORS["ink"], zorder=3
        )
        self._ax.add_patch(box)
        return box

    def _add_text(self, place: Any, size: float, has_ground: bool = False) -> Any:
        text = self._ax.text(
            place[0], place[1], "", ha="center", va="center_baseline", size=size, zorder=4
        )
        text.set(color=COLORS["ink"], parse_math=False)
        if has_ground:
            text.set(bbox={"fc": "white", "ec": "none", "pad": 0.5, "alpha": 0.85}, zorder=2)
        return text

    def _add_edge(self, node: Any, other: Any, weight: Any) -> None:
        graph, start, end = self._graph, self._places[node], self._places[other]
        if not graph.is_directed and (other, node) in self._lines:
            self._lines[node, other] = self._lines[other, node]
            return
        bend = 0.15 if graph.is_directed and node in graph.all_edges[other] else 0
        middle = (start + end) / 2 + np.array([start[1] - end[1], end[0] - start[0]]) * bend / 2
        line: Any = Circle(tuple(start - (0, HALF_HEIGHT + 2)), 6, fill=False)
        if node is other or node == other:
            middle = start - (12, HALF_HEIGHT + 5)
        else:
            line = FancyArrowPatch(tuple(start), tuple(end), connectionstyle=f"arc3,rad={bend}")
            line.set(arrowstyle="-|>" if graph.is_directed else "-", mutation_scale=10)
            line.shrinkA = self._reach(node, end - start)
            line.shrinkB = self._reach(other, start - end)
            is_from_below = end[1] < start[1] and abs(end[0] - start[0]) < start[1] - end[1]
            if graph.is_directed and is_from_below and self._has_written_notes():
                line.shrinkB += NOTE_HEIGHT  # or the note would hide the arrow's head
        self._lines[node, other] = self._ax.add_patch(line)
        if weight is not None:
            self._weights[node, other] = self._add_text(middle, SMALL_FONT, has_ground=True)

    def _reach(self, node: Any, way: np.ndarray) -> float:
        """How far it is from a node's center to its edge, along a way."""
        across, down = np.abs(way) / (np.linalg.norm(way) + 1e-9)
        straight = self._half_widths[node] - HALF_HEIGHT
        if HALF_HEIGHT * across <= straight * down:
            return HALF_HEIGHT / max(down, 1e-9) + 0.5
        return straight * across + np.sqrt(max(0, HALF_HEIGHT**2 - (straight * down) ** 2)) + 0.5


def _current(frontier: Frontier) -> str:
    if frontier.is_calls:
        return "newest call"
    return "newest" if frontier.is_route else "last out"


def _named_color(value: Any) -> tuple[float, ...] | None:
    """A pale form of a color that the program names, so that the node's name can still be read."""
    if type(value) is not str or value.lower() not in CSS4_COLORS:
        return None
    return tuple(0.4 * part + 0.6 for part in to_rgb(value.lower()))


def _note_text(value: Any, state: GraphState) -> str:
    if value is True:
        return "✓"
    return to_text(value, state.step, 10) if type(value) in (tuple, HeapObject) else text_of(value)


def _drawable(text: str, most: int = LONGEST_NAME) -> str:
    return "".join(letter if usual_font_has(letter) else "?" for letter in shorten(text, most))
