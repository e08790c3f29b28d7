"""Draw a program's graph, with its search and with what the program notes on each vertex."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from ...view.sketch import (
    FAINT,
    LINE,
    Box,
    Clickable,
    Label,
    Layer,
    Shape,
    Sketch,
    Stroke,
    curve,
    text_width,
    with_arrowhead,
)
from ...view.style import COLORS
from ..interpret.cache import VersionedCache
from ..interpret.graph import RecordedGraph
from ..interpret.graph_run import GraphRun, GraphState
from ..interpret.reachability import nearest, visits
from ..interpret.text import shorten
from ..interpret.trace import ProgramState
from ..record.calls import NEVER
from .common import MARK, READ, TITLE, WHITE, LegendEntry, edge_point, label_of, title_line
from .graph_layout import lay_out

HEIGHT, LONGEST_NAME, LEGEND, LINK, NOTE_INK = 19, 10, 104, "#6b7685", "#6a2fb0"
VERTEX = Box(0, 0, HEIGHT, HEIGHT, WHITE, COLORS["ink"], radius=HEIGHT / 2)


class GraphSketcher:
    """Draws a graph at each step. Each vertex keeps its place through the whole run."""

    def __init__(self, run: GraphRun, graph: RecordedGraph) -> None:
        self._run, self._graph = run, graph
        self._flag = next((note for note in run.attributes if note.is_boolean), None)
        self._captions = [note for note in run.attributes if note is not self._flag]
        self._names = {
            node: shorten(graph.label(node, NEVER), LONGEST_NAME) for node in graph.all_edges
        }
        widths = {node: max(HEIGHT, text_width(name) + 8) for node, name in self._names.items()}
        side = max(*widths.values(), 50 if self._captions else 0, 0) / 2 + 4
        room = max(widths.values()) + 12, HEIGHT + 14 + 10 * len(self._captions)
        across = math.sqrt(len(widths))
        width = min(520, max(200, 1.7 * across * room[0]))
        height = min(300, max(110, 1.25 * across * room[1]))
        self._boxes = {
            node: VERTEX._replace(x=side + x, y=TITLE + 24 + y, width=widths[node])
            for node, (x, y) in lay_out(graph, width, height, room).items()
        }
        self._right = width + 2 * side
        self._bottom = TITLE + 24 + height + HEIGHT / 2 + 3 + (LINE - 2) * len(self._captions)
        self._sketches = VersionedCache[Sketch]()

    def sketch(self, title: str, state: ProgramState, now: GraphState) -> Sketch:
        """Return the graph at a step."""
        version = title, state.trace.changes_by(state.step), now.current_edge
        return self._sketches.get(version, partial(self._draw, title, state, now))

    def _draw(self, title: str, state: ProgramState, now: GraphState) -> Sketch:
        notes = {note.name: note.at(state.step) for note in self._run.attributes}
        nodes = [node for node in self._boxes if node in now.edges]
        vertices = [Layer(list(self._vertex(node, state, now, notes))) for node in nodes]
        shapes = [self._legend, *title_line(title), Layer(list(self._edges(now))), *vertices]
        alt = f"{title}: a graph with {len(nodes)} vertices."
        if now.current:
            alt += f" The search is at {self._names.get(now.current[0])}."
        return Sketch(self._right + LEGEND, self._bottom, shapes, alt)

    @cached_property
    def _legend(self) -> Layer:
        legend = []
        for search in self._run.frontiers:
            legend.append(LegendEntry(search.place, COLORS["waiting"]))
            legend.append(LegendEntry("current", COLORS["top"]))
        legend.append(LegendEntry("edge in use", edge=READ))
        if self._flag:
            legend.append(LegendEntry(self._flag.name.rpartition(".")[2][:13], MARK))
        shapes: list[Shape] = []
        legend = list(dict.fromkeys(legend))
        for line, entry in enumerate(legend):
            shapes += entry.shapes(self._right, TITLE + 8 + line * LINE)
        texts = [note.name.rpartition(".")[2][:14] for note in self._captions]
        for line, text in enumerate(["under a vertex:", *texts] if texts else [], len(legend)):
            color = NOTE_INK if line > len(legend) else FAINT
            shapes.append(Label(self._right, TITLE + 12 + line * LINE, text, color, "start"))
        return Layer(shapes)

    def _vertex(
        self, node: Any, state: ProgramState, now: GraphState, notes: dict[str, Any]
    ) -> Iterator[Shape]:
        box, name, times = self._boxes[node], self._names[node], now.held.count(node)
        fill = MARK if self._flag and node in notes[self._flag.name] else WHITE
        if times or node in now.current:
            fill = COLORS["top" if node in now.current else "waiting"]
        step, remark = self._clicks[node]
        yield Clickable(
            [box._replace(fill=fill), Label(box.x, box.y, name)], name, step, remark=remark
        )
        if times > 1:
            yield Label(box.x + box.width / 2, box.y - 9, f"×{times}", anchor="start", is_bold=True)
        for line, note in enumerate(self._captions):
            if node in notes[note.name]:
                value, (holder, key) = notes[note.name][node]
                text = "✓" if note.is_boolean else self._value_text(value, node, state.step)
                y = box.y + HEIGHT / 2 + 6 + line * (LINE - 2)
                shapes = [Label(box.x, y, text, NOTE_INK)]
                origin = state.trace.origins.of_items(holder, state.step)[key]
                yield Clickable(shapes, f"{note.name} of {name}: {text}", origin)

    def _value_text(self, value: Any, node: Any, step: int) -> str:
        """Return the text for a value under a vertex. Another vertex is shown by its name."""
        may_be_vertex = type(value) is type(node) and type(value) is not int
        if may_be_vertex and self._names.get(value):
            return self._names[value]
        return label_of(value, step, 9)

    def _edges(self, now: GraphState) -> Iterator[Shape]:
        route = set(pairwise(now.held)) if now.container and now.container.is_route else set()
        drawn = set()
        for node in self._boxes:
            for other in (other for other in self._boxes if other in now.edges.get(node, ())):
                weight = now.edges[node][other]
                is_two_way = not self._graph.is_directed and node in now.edges[other]
                if is_two_way and (other, node) in drawn:
                    continue
                drawn.add((node, other))
                ways = {(node, other), (other, node)} if is_two_way else {(node, other)}
                color, width = LINK, 1.0
                if now.current_edge in ways:
                    color, width = READ, 3
                elif ways & route:
                    color, width = COLORS["stack"], 2.4
                points = self._path(node, other)
                shapes: list[Shape] = [
                    Stroke(points if is_two_way else with_arrowhead(points), color, width)
                ]
                if weight is not None:
                    (x, y), text = _middle(points), f"{weight:g}"
                    shapes += [
                        Box(x, y, text_width(text) + 2, LINE - 2, WHITE),
                        Label(x, y, text, FAINT),
                    ]
                title = f"{self._names[node]} to {self._names[other]}"
                yield Clickable(shapes, title, self._edge_origins.get((node, other), 0))

    def _path(self, node: Any, other: Any) -> list[tuple[float, float]]:
        start, end = self._boxes[node], self._boxes[other]
        if start is end:
            angles = [turn * 0.45 for turn in range(-5, 6)]
            return [
                (start.x + 7 * math.sin(a), start.y - HEIGHT / 2 - 4 - 8 * math.cos(a))
                for a in angles
            ]
        bend = 7 if self._graph.is_directed and node in self._graph.all_edges[other] else 0
        aim = _middle(curve(start[:2], end[:2], 2 * bend))
        return curve(edge_point(start, aim), edge_point(end, aim), bend)

    @cached_property
    def _edge_origins(self) -> dict[tuple[Any, Any], int]:
        """The step that first made each edge."""
        found: dict[tuple[Any, Any], int] = {}
        count = sum(map(len, self._graph.all_edges.values()))
        for step in self._graph.steps:
            made = self._run.recording.step_that_made(step)
            for node, others in self._graph.edges_at(step).items():
                found |= {(node, other): made for other in others if (node, other) not in found}
            if len(found) >= count:
                break
        return found

    @cached_property
    def _clicks(self) -> dict[Any, tuple[int, str]]:
        """For each vertex: the step that first reached it, or else the last one near it."""
        run, edges = self._run, self._graph.all_edges
        entries = [
            visit
            for search, nodes in zip(run.frontiers, run.nodes)
            for visit in visits(run.recording, search, nodes)
            if visit[0] in edges and run.graph_at(visit[1] + 1) is self._graph
        ]
        last = {node: held for node, _, held in entries}
        # Follow the edges forwards first, and only then backwards.
        near = nearest(last, edges.__getitem__)
        near = nearest(near, lambda node: [other for other in edges if node in edges[other]])
        made, found = run.recording.step_that_made(self._graph.steps[0]), {}
        for node, name in self._names.items():
            remark = f"The search never reached {name}."
            if node in near:
                found[node] = near[node], f"{remark} It was last nearby at this step."
            else:
                found[node] = made, f"{remark} No edge joins it to the search." if entries else ""
        return found | {node: (added, "") for node, added, _ in reversed(entries)}


def _middle(points: list[tuple[float, float]]) -> tuple[float, float]:
    (x, y), (other_x, other_y) = points[(len(points) - 1) // 2], points[len(points) // 2]
    return (x + other_x) / 2, (y + other_y) / 2
