"""Draw linked objects as boxes and arrows: a chain from left to right, and a tree from the top."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from typing import Any

from ...view.sketch import (
    EDGE,
    FAINT,
    LINE,
    Box,
    Clickable,
    Label,
    Layer,
    Point,
    Shape,
    Sketch,
    Stroke,
    curve,
    text_width,
    with_arrowhead,
)
from ...view.style import COLORS
from ...view.tree_layout import place_tree
from ..interpret.nodes import NodeLink, NodeTypes
from ..interpret.origins import Origins
from ..interpret.pictures import DataPicture
from ..interpret.pointers import Pointer
from ..interpret.text import as_written, shorten
from ..interpret.trace import ProgramState
from ..record.objects import HeapObject
from .common import (
    POINTER,
    READ,
    READ_ENTRY,
    TITLE,
    WHITE,
    WIDTH,
    WRITTEN,
    WRITTEN_ENTRY,
    edge_point,
    label_of,
    outline,
    title_line,
    title_width,
)

MAX_FIELDS, ARROW, MARGIN, LINK = 3, 28, 28, "#4b5563"
Marks = dict[HeapObject, set[tuple[Any, str]]]  # each object's marked keys, with their colors
PerNode = dict[HeapObject, tuple[float, float]]  # each node's size or its center


class NodesSketcher:
    """Draws the nodes at the steps between two edits, through which they keep their places."""

    def __init__(self, picture: DataPicture, origins: Origins, types: NodeTypes) -> None:
        self._picture, self._origins, self._types = picture, origins, types
        self._nodes, self._step = picture.nodes, picture.step
        self._is_chain = picture.value.type_info in types.chains
        self._lines = {node: self._find_lines(node) for node in self._nodes}
        self._children: dict[HeapObject, list[HeapObject | None]] = {}
        self._boxes = self._place(self._spanning_trees())
        fields = dict.fromkeys(
            as_written(link.field) for links in self._nodes.values() for link in links
        )
        self._fields = f" (links: {', '.join(fields)})" if fields else ""
        self._node, self._links = cache(self._draw_node), cache(self._draw_links)

    def sketch(self, picture: DataPicture, state: ProgramState) -> Sketch:
        """Return the links, then the nodes, and then the variables that hold them."""
        marks = _marks(picture, state)
        held = state.graph.held if state.graph else []
        shapes: list[Shape] = []
        for node in self._nodes:
            shapes.append(self._links(node, self._link_colors(node, marks)))
        for node in self._nodes:
            shapes.append(self._node(node, node in held, frozenset(marks.get(node, ()))))
        used = {color for node in self._nodes for _, color in marks.get(node, ())}
        legend = [entry for entry in (READ_ENTRY, WRITTEN_ENTRY) if entry.edge in used]
        title = picture.title + self._fields
        shapes.append(Layer([*self._variables(picture), *title_line(title, legend)]))

        right = max(box.x + box.width / 2 for box in self._boxes.values())
        bottom = max(box.y + box.height / 2 for box in self._boxes.values())
        width = max(right + (44 if self._is_chain else 60), title_width(title), 280)
        alt = f"{picture.title}: nodes {', '.join(lines[0][1] for lines in self._lines.values())}."
        return Sketch(width, max(bottom + 16, 100), shapes, alt)

    def _link_colors(self, node: HeapObject, marks: Marks) -> tuple[str | None, ...]:
        """Return the color of each link that is read or written, or nothing if none is."""
        if not marks:
            return ()
        colors = tuple(dict(marks.get(link.holder, ())).get(link.key) for link in self._nodes[node])
        return colors if any(colors) else ()

    def _find_lines(self, node: HeapObject) -> list[tuple[str, str]]:
        """Return the field and the text of each line in a node's box."""
        fields = [
            (name, value)
            for name, value in self._picture.fields_of(node).items()
            if not self._types.is_link_field(node, name)
        ][:MAX_FIELDS]
        lines = [(name, label_of(value, self._step, 12)) for name, value in fields]
        if len(lines) > 1 or any(value is None or type(value) is bool for _, value in fields):
            return [(name, f"{shorten(as_written(name), 12)}={text}") for name, text in lines]
        return lines or [("", "·")]

    def _forward(self, node: HeapObject) -> list[NodeLink]:
        return [link for link in self._nodes[node] if link.field not in self._types.back_fields]

    def _reachable(self, root: HeapObject) -> list[HeapObject]:
        """Return the root and the drawn nodes that its forward links lead to."""
        reached, seen = [root], {root}
        for node in reached:  # a breadth-first search: the list grows as the loop goes through it
            for link in self._forward(node):
                if link.target and link.target in self._nodes and link.target not in seen:
                    seen.add(link.target)
                    reached.append(link.target)
        return reached

    def _spanning_trees(self) -> list[HeapObject]:
        """Fill in each node's children, and return the roots. The largest trees come first."""
        targets = {
            link.target
            for node in self._nodes
            for link in self._forward(node)
            if link.target is not node
        }
        starts = [
            node for node in self._nodes if node not in targets or node is self._picture.value
        ]
        roots, placed = [], set[HeapObject]()
        for root in [*sorted(starts, key=lambda node: -len(self._reachable(node))), *self._nodes]:
            if root in placed:
                continue
            roots.append(root)
            placed.add(root)
            waiting = [root]
            for node in waiting:
                self._children[node] = []
                for link in self._forward(node):
                    if link.target and link.target in self._nodes and link.target not in placed:
                        placed.add(link.target)
                        waiting.append(link.target)
                        self._children[node].append(link.target)
                    elif not self._is_chain:
                        self._children[node].append(None)
        return roots

    def _place(self, roots: list[HeapObject]) -> dict[HeapObject, Box]:
        sizes: PerNode = {
            node: (max(22, *(text_width(text) + 8 for _, text in lines)), LINE * len(lines) + 6)
            for node, lines in self._lines.items()
        }
        centers = self._along_rows(roots, sizes) if self._is_chain else self._as_tree(roots, sizes)
        return {node: Box(*centers[node], *sizes[node], WHITE, LINK, radius=4) for node in centers}

    def _along_rows(self, roots: list[HeapObject], sizes: PerNode) -> PerNode:
        """Return the center of each node of some chains. A long chain goes on in the next row."""
        width, height = map(max, zip(*sizes.values()))
        places, _ = place_tree(roots, self._children.__getitem__, lambda node: 1)
        pitch = max(width + ARROW, 66)
        columns = max(3, int((WIDTH - MARGIN) // pitch))
        rows = sorted({(int(chain), depth // columns) for chain, depth in places.values()})
        centers = {}
        for node, (chain, depth) in places.items():
            row, column = rows.index((int(chain), depth // columns)), depth % columns
            x = MARGIN + column * pitch + width / 2
            centers[node] = x, TITLE + 32 + height / 2 + row * (height + 44)
        return centers

    def _as_tree(self, roots: list[HeapObject], sizes: PerNode) -> PerNode:
        """Return the center of each node of some trees, with the roots at the top."""
        height = max(height for _, height in sizes.values())
        places, _ = place_tree(roots, self._children.__getitem__, lambda node: sizes[node][0] + 12)
        return {
            node: (MARGIN + x, TITLE + 23 + height / 2 + depth * (height + ARROW - 4))
            for node, (x, depth) in places.items()
        }

    def _draw_node(
        self, node: HeapObject, is_held: bool, marks: frozenset[tuple[Any, str]]
    ) -> Layer:
        box, lines, origins = self._boxes[node], self._lines[node], self._origins
        if is_held:
            box = box._replace(fill=COLORS["visited"])
        steps = origins.of_items(node, self._step)
        shapes: list[Shape] = [Clickable([box], lines[0][1], origins.of_object(node))]
        for row, (field, text) in enumerate(lines):
            words = Label(box.x, box.y + (row - (len(lines) - 1) / 2) * LINE, text)
            step = steps.get(field, origins.of_object(node))
            shapes.append(Clickable([words], f"{as_written(field)}: {text}", step))
        colors = {color for field, color in marks if field in dict(lines)}
        if colors:
            shapes.append(outline(box, WRITTEN if WRITTEN in colors else READ))
        return Layer(shapes)

    def _draw_links(self, node: HeapObject, colors: tuple[str | None, ...]) -> Layer:
        box, forward, found = self._boxes[node], self._forward(node), []
        for link, marked in zip_longest(self._nodes[node], colors):
            color, width = (marked, 2) if marked else (LINK, 1.1)
            step = self._origins.of_items(link.holder, self._step)[link.key]
            if link.target in self._boxes and link.target:
                is_back = link not in forward
                if is_back and not marked:
                    color = EDGE
                points = self._path(node, link.target)
                shapes: list[Shape] = [
                    Stroke(points, "#ffffff00", 8),  # an invisible, wider target for a click
                    Stroke(with_arrowhead(points), color, width, is_dashed=is_back),
                ]
                if _has_label(link):
                    x, y = ((start + end) / 2 for start, end in zip(points[0], points[-1]))
                    text = label_of(link.key, self._step, 6)
                    shapes.append(Label(x - 3, y - 2, text, FAINT, "end"))
            elif link in forward and (link.target or self._is_chain or marked):
                shapes = self._stub(box, link, forward, color, width)
            else:
                continue
            found.append(Clickable(shapes, as_written(link.field), step))
        return Layer(found)

    def _stub(
        self, box: Box, link: NodeLink, forward: list[NodeLink], color: str, width: float
    ) -> list[Shape]:
        """Return a short line for a link to None, or to a node that is not drawn."""
        text, share = "…" if link.target else "None", (forward.index(link) + 0.5) / len(forward)
        has_next = any(other.target in self._boxes for other in forward)
        if self._is_chain and len(forward) > 1 and (has_next or share < 0.5):
            left = box.x - box.width / 2
            return [Stroke([(left, box.y), (left - 6, box.y)], color, width)]
        if self._is_chain:
            right = box.x + box.width / 2
            line = Stroke(with_arrowhead([(right, box.y), (right + 12, box.y)]), color, width)
            return [line, Label(right + 14, box.y, text, FAINT, "start")]
        x, bottom = box.x + (share - 0.5) * box.width * 1.6, box.y + box.height / 2
        line = Stroke([((box.x + x) / 2, bottom), (x, bottom + 7)], color, width)
        return [line, Label(x, bottom + 11, "…" if link.target else "×", FAINT)]

    def _path(self, node: HeapObject, target: HeapObject) -> list[Point]:
        box, other = self._boxes[node], self._boxes[target]
        if target is node:
            x, angles = box.x + box.width / 2 + 6, [turn * 0.45 for turn in range(-5, 6)]
            return [(x + 9 * math.cos(angle), box.y + 8 * math.sin(angle)) for angle in angles]
        is_child = target in self._children[node]
        if is_child and self._is_chain and other.y > box.y and other.x < box.x:
            y, left = box.y + box.height / 2 + 9, other.x - other.width / 2
            bends = [(box.x, y), (left - 12, y), (left - 12, other.y), (left, other.y)]
            return [(box.x, box.y + box.height / 2), *bends]
        points_to_parent = node in self._children[target]
        if is_child or (box.y != other.y and not points_to_parent):
            return [edge_point(box, other[:2]), edge_point(other, box[:2])]
        bend = 7 if points_to_parent else 22
        if box.y == other.y and other.x > box.x:
            bend = -bend  # under the chain, since the variables stand above it
        wider = curve(box[:2], other[:2], 2 * bend)
        aim = wider[len(wider) // 2]
        return curve(edge_point(box, aim), edge_point(other, aim), bend / 2)

    def _variables(self, picture: DataPicture) -> Iterator[Shape]:
        """Yield the names of up to two variables at each node, those of the current call first."""
        nodes, by_node = list(picture.nodes), defaultdict(list)
        for marker in sorted(picture.markers, key=lambda marker: not marker.is_index):
            by_node[nodes[marker.at]].append(marker)
        for node in dict.fromkeys(nodes[marker.at] for marker in picture.markers):
            markers = by_node[node][:2]
            if self._is_chain:
                yield from _names_above(self._boxes[node], markers)
            else:
                yield from _names_beside(self._boxes[node], markers, self._is_left_child(node))

    def _is_left_child(self, node: HeapObject) -> bool:
        parents = (parent for parent, children in self._children.items() if node in children)
        return any(self._boxes[parent].x > self._boxes[node].x for parent in parents)


def _name_label(marker: Pointer, y: float) -> Label:
    """Return a variable's name, in bold if the current call has it. The caller sets its x."""
    color = POINTER if marker.is_index else FAINT
    return Label(0, y, shorten(as_written(marker.text), 14), color, is_bold=marker.is_index)


def _names_above(box: Box, markers: list[Pointer]) -> Iterator[Shape]:
    """Yield names above a node of a chain, with an arrow to it."""
    top = box.y - box.height / 2
    yield Stroke(with_arrowhead([(box.x, top - 9), (box.x, top - 1)]), POINTER, 1.2)
    for row, marker in enumerate(markers):
        label = _name_label(marker, top - 15 - row * (LINE - 2))
        yield label._replace(x=max(box.x, text_width(label.text) / 2))


def _names_beside(box: Box, markers: list[Pointer], is_left: bool) -> Iterator[Shape]:
    """Yield names at a node of a tree, on the side away from the link from its parent."""
    for row, marker in enumerate(markers):
        label = _name_label(marker, box.y - box.height / 2 - 7 - row * (LINE - 2))
        half = text_width(label.text) / 2
        x = max(half, box.x - half + 2) if is_left else box.x + half + 4
        yield Box(x, label.y, 2 * half, LINE - 3, "#ffffffd0")
        yield label._replace(x=x)
    if markers[0].is_index:
        yield Box(box.x, box.y, box.width + 4, box.height + 4, edge=POINTER, radius=6)


def _marks(picture: DataPicture, state: ProgramState) -> Marks:
    """Return each object's keys that the step reads or writes, with the color of their marks."""
    trace = state.trace
    fields = trace.values_read.fields(state.step) if state.action == "line" else set()
    events = trace.recording.probe_log.of_step(state.step)
    items = {(event.values[0], event.values[1]) for event in events if event.site.kind == "read"}
    read = {(obj, key) for obj, key in fields | items if type(obj) is HeapObject}
    edited = trace.recording.edited_at(state.step)
    written = {(obj, key) for obj in edited for key in picture.keys_changed(obj)}
    marks: Marks = defaultdict(set)
    for holder, key in read | written:
        marks[holder].add((key, WRITTEN if (holder, key) in written else READ))
    return marks


def _has_label(link: NodeLink) -> bool:
    """Return whether a link's key tells more than its place does, as a letter in a trie does."""
    if link.holder.type_info.shape == "dict":
        return link.key is not link.target
    return link.holder.type_info.shape == "list" and None in link.holder.items
