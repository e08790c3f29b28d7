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
    Layer,
    Link,
    Point,
    Shape,
    Sketch,
    Stroke,
    Words,
    curve,
    text_width,
    with_arrowhead,
)
from ...view.style import COLORS
from ...view.tree_layout import place_tree
from ..interpret.nodes import NodeLink, NodeTypes
from ..interpret.origins import Origins
from ..interpret.pictures import DataPicture
from ..interpret.text import as_written, shorten
from ..interpret.trace import ProgramState
from ..record.objects import HeapObject
from .parts import (
    POINTER,
    READ,
    READ_KEY,
    TITLE,
    WHITE,
    WIDTH,
    WRITTEN,
    WRITTEN_KEY,
    edge_point,
    label_of,
    outline,
    title_line,
    title_width,
)

MAX_FIELDS, ARROW, MARGIN, LINK = 3, 28, 28, "#4b5563"


class NodesSketcher:
    """Draws the nodes at the steps between two edits, through which they keep their places."""

    def __init__(self, picture: DataPicture, origins: Origins, types: NodeTypes) -> None:
        self._picture, self._origins, self._types = picture, origins, types
        self._nodes, self._step = picture.nodes, picture.step
        self._is_chain = picture.value.type_info in types.chains
        self._lines = {node: self._find_lines(node) for node in self._nodes}
        self._children: dict[HeapObject, list[HeapObject | None]] = {}
        self._boxes = self._place(self._span())
        fields = dict.fromkeys(
            as_written(link.field) for links in self._nodes.values() for link in links
        )
        self._fields = f" (links: {', '.join(fields)})" if fields else ""
        self._node, self._links = cache(self._draw_node), cache(self._draw_links)

    def sketch(self, picture: DataPicture, state: ProgramState) -> Sketch:
        """Return the links, then the nodes, and then the variables that hold them."""
        boxes, marks = self._boxes, _marks(picture, state)
        held = state.graph.held if state.graph else []
        shapes: list[Shape] = []
        for node, links in self._nodes.items():
            colors = (
                [dict(marks.get(link.holder, ())).get(link.key) for link in links] if marks else []
            )
            shapes.append(self._links(node, tuple(colors) if any(colors) else ()))
        shapes += [
            self._node(node, node in held, frozenset(marks.get(node, ()))) for node in self._nodes
        ]
        used = {color for node in self._nodes for _, color in marks.get(node, ())}
        keys = [key for key in (READ_KEY, WRITTEN_KEY) if key.edge in used]
        shapes.append(
            Layer([*self._variables(picture), *title_line(picture.title + self._fields, keys)])
        )
        right = max(box.x + box.width / 2 for box in boxes.values()) + (
            44 if self._is_chain else 60
        )
        bottom = max(box.y + box.height / 2 for box in boxes.values()) + 16
        alt = f"{picture.title}: nodes {', '.join(lines[0][1] for lines in self._lines.values())}."
        return Sketch(
            max(right, title_width(picture.title + self._fields), 280),
            max(bottom, 100),
            shapes,
            alt,
        )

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
        found = {root: None}
        for node in (waiting := [root]):
            targets = (link.target for link in self._forward(node))
            new = {t: None for t in targets if t and t in self._nodes and t not in found}
            found |= new
            waiting += new
        return waiting

    def _span(self) -> list[HeapObject]:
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
            for node in (waiting := [root]):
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
        sizes = {
            node: (max(22, *(text_width(text) + 8 for _, text in lines)), LINE * len(lines) + 6)
            for node, lines in self._lines.items()
        }
        width, height = map(max, zip(*sizes.values()))
        if self._is_chain:
            places, _ = place_tree(roots, self._children.__getitem__, lambda node: 1)
            pitch = max(width + ARROW, 66)
            columns = max(3, int((WIDTH - MARGIN) // pitch))
            # A long chain goes on in the next row.
            rows = sorted({(int(row), depth // columns) for row, depth in places.values()})
            centers = {
                node: (
                    MARGIN + depth % columns * pitch + width / 2,
                    TITLE
                    + 32
                    + height / 2
                    + rows.index((int(row), depth // columns)) * (height + 44),
                )
                for node, (row, depth) in places.items()
            }
        else:
            places, _ = place_tree(
                roots, self._children.__getitem__, lambda node: sizes[node][0] + 12
            )
            centers = {
                node: (MARGIN + x, TITLE + 23 + height / 2 + depth * (height + ARROW - 4))
                for node, (x, depth) in places.items()
            }
        return {node: Box(*centers[node], *sizes[node], WHITE, LINK, radius=4) for node in centers}

    def _draw_node(
        self, node: HeapObject, is_held: bool, marks: frozenset[tuple[Any, str]]
    ) -> Layer:
        box, lines, origins = self._boxes[node], self._lines[node], self._origins
        if is_held:
            box = box._replace(fill=COLORS["visited"])
        steps = origins.of_items(node, self._step)
        shapes: list[Shape] = [Link([box], lines[0][1], origins.of_object(node))]
        for row, (field, text) in enumerate(lines):
            words = Words(box.x, box.y + (row - (len(lines) - 1) / 2) * LINE, text)
            step = steps.get(field, origins.of_object(node))
            shapes.append(Link([words], f"{as_written(field)}: {text}", step))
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
                points = self._path(node, link.target)
                is_back = link not in forward
                shapes: list[Shape] = [Stroke(points, "#ffffff00", 8)]  # a wider target for a click
                shapes.append(
                    Stroke(
                        with_arrowhead(points),
                        EDGE if is_back and width < 2 else color,
                        width,
                        is_back,
                    )
                )
                if _has_label(link):
                    x, y = ((a + b) / 2 for a, b in zip(points[0], points[-1]))
                    shapes.append(
                        Words(x - 3, y - 2, label_of(link.key, self._step, 6), FAINT, "end")
                    )
            elif link in forward and (link.target or self._is_chain or width > 1.1):
                shapes = self._stub(box, link, forward, color, width)
            else:
                continue
            found.append(Link(shapes, as_written(link.field), step))
        return Layer(found)

    def _stub(
        self, box: Box, link: NodeLink, forward: list[NodeLink], color: str, width: float
    ) -> list[Shape]:
        """Return a short line for a link to None, or to a node that is not drawn."""
        text, share = "…" if link.target else "None", (forward.index(link) + 0.5) / len(forward)
        has_next = any(other.target in self._boxes for other in forward)
        if self._is_chain and len(forward) > 1 and (has_next or share < 0.5):
            return [
                Stroke(
                    [(box.x - box.width / 2, box.y), (box.x - box.width / 2 - 6, box.y)],
                    color,
                    width,
                )
            ]
        if self._is_chain:
            right = box.x + box.width / 2
            line = Stroke(with_arrowhead([(right, box.y), (right + 12, box.y)]), color, width)
            return [line, Words(right + 14, box.y, text, FAINT, "start")]
        x, bottom = box.x + (share - 0.5) * box.width * 1.6, box.y + box.height / 2
        line = Stroke([((box.x + x) / 2, bottom), (x, bottom + 7)], color, width)
        return [line, Words(x, bottom + 11, "…" if link.target else "×", FAINT)]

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
        is_straight = is_child or (box.y != other.y and node not in self._children[target])
        bend = 0 if is_straight else 7 if node in self._children[target] else 22
        if box.y == other.y and other.x > box.x:
            bend = -bend  # under the chain, since the variables stand above it
        aim = curve(box[:2], other[:2], 2 * bend)[len(curve(box[:2], other[:2], bend)) // 2]
        start, end = (
            edge_point(box, aim if bend else other[:2]),
            edge_point(other, aim if bend else box[:2]),
        )
        return curve(start, end, bend / 2)

    def _variables(self, picture: DataPicture) -> Iterator[Shape]:
        """Yield the names above the nodes of a chain, and beside those of a tree."""
        nodes, by_node = list(picture.nodes), defaultdict(list)
        for marker in picture.markers:
            by_node[nodes[marker.at]].append(
                (shorten(as_written(marker.text), 14), marker.is_index)
            )
        for node, labels in by_node.items():
            box = self._boxes[node]
            labels = sorted(labels, key=lambda label: not label[1])[:2]
            top = box.y - box.height / 2
            if self._is_chain:
                yield Stroke(with_arrowhead([(box.x, top - 9), (box.x, top - 1)]), POINTER, 1.2)
            for row, (text, is_lit) in enumerate(labels):
                color = POINTER if is_lit else FAINT
                if self._is_chain:
                    x = max(box.x, text_width(text) / 2)
                    yield Words(x, top - 15 - row * (LINE - 2), text, color, is_bold=is_lit)
                else:
                    is_left = any(
                        node in below and self._boxes[up].x > box.x
                        for up, below in self._children.items()
                    )
                    reach = text_width(text) / 2  # on the side away from the parent's link
                    x = max(reach, box.x - reach + 2) if is_left else box.x + reach + 4
                    y = top - 7 - row * (LINE - 2)
                    yield Box(x, y, text_width(text), LINE - 3, "#ffffffd0")
                    yield Words(x, y, text, color, is_bold=is_lit)
            if not self._is_chain and labels[0][1]:
                yield Box(box.x, box.y, box.width + 4, box.height + 4, edge=POINTER, radius=6)


def _marks(picture: DataPicture, state: ProgramState) -> dict[HeapObject, set[tuple[Any, str]]]:
    """Return each object's keys that the step reads or writes, with the color of their marks."""
    trace = state.trace
    fields = trace.values_read.fields(state.step) if state.action == "line" else set()
    events = trace.recording.probe_log.of_step(state.step)
    items = {(event.values[0], event.values[1]) for event in events if event.site.kind == "read"}
    read = {place for place in fields | items if type(place[0]) is HeapObject}
    edited = trace.recording.edited_at(state.step)
    written = {(obj, key) for obj in edited for key in picture.keys_written(obj)}
    marks: dict[HeapObject, set[tuple[Any, str]]] = defaultdict(set)
    for (holder, key), color in (
        dict.fromkeys(read, READ) | dict.fromkeys(written, WRITTEN)
    ).items():
        marks[holder].add((key, color))
    return marks


def _has_label(link: NodeLink) -> bool:
    """Return whether a link's key tells more than its place does, as a letter in a trie does."""
    if link.holder.type_info.shape == "dict":
        return link.key is not link.target
    return link.holder.type_info.shape == "list" and None in link.holder.items
