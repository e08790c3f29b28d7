"""A search tree with a label in every node, as it has grown by one step."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from ..trace.tree import NO_NODE, SearchTree
from ..trace.words import pluralize
from .folding import DOT, Folder, Spot, extent
from .sketch import LETTER, Box, Link, Shape, Sketch, Stroke, Words
from .style import COLORS

WIDTH, HEIGHT = 600, 256  # pixels, in a player
LINE, LEVEL_GAP, FLAT_LEVEL_GAP, HEADING = 12, 13, 8, 20  # pixels
LONGEST_LINE = 15  # letters: a longer label takes two lines
JUDGED_NODES = 200
EDGE, FAINT, DROPPED = "#8792a2", "#5f6673", "#b3125f"
# For each kind of node: its fill, its edge, the color of its words, and its line in the legend.
LOOKS = {
    "now": (COLORS["top"], COLORS["ink"], COLORS["ink"], "now"),
    "open": (COLORS["visited"], COLORS["stack"], COLORS["ink"], "on the way"),
    "answer": ("#c9f0d3", COLORS["start"], COLORS["ink"], "answer"),
    "quiet": ("#f3f4f6", "#d1d5db", FAINT, "turned away"),
    "other": (COLORS["open"], EDGE, COLORS["ink"], ""),
}


def heading_of(tree: SearchTree, step: int) -> str:
    """Such as "Search tree: 13 calls"."""
    name = "Tree of pushes" if tree.noun == "item" else "Search tree"
    return f"{name}: {pluralize(bisect_right(tree.born, step), tree.noun)}"


def sketcher_for(tree: SearchTree, width: float) -> "TreeSketcher":
    """Of tall nodes and flat ones, take those that show more of the finished tree."""
    sketchers = [TreeSketcher(tree), TreeSketcher(tree, is_flat=True)]
    return max(sketchers, key=lambda one: one.labels_shown(tree.born[-1], width))


class TreeSketcher:
    """Makes the sketch of each step. A node is as wide at the start as it will be at the end.

    A flat node has its label and its result on one line, so that a deep tree fits.
    """

    def __init__(self, tree: SearchTree, is_flat: bool = False) -> None:
        self.tree, self._is_flat = tree, is_flat
        judged = [*range(len(tree.parents))[:JUDGED_NODES], *range(len(tree.parents))[-20:]]
        results = {tree.result(node) for node in [*judged, *sorted(tree.answers)[:1]]}
        self._has_results = bool(tree.dropped or results - {"", "None"})
        self._lines = cache(lambda node: _wrapped(tree.label(node), is_flat))
        lines = max((len(self._lines(node)) for node in judged), default=1)
        self._box_height = (lines + (self._has_results and not is_flat)) * LINE + 3
        self.level_height = self._box_height + (FLAT_LEVEL_GAP if is_flat else LEVEL_GAP)
        self._folder = Folder(tree, cache(self._width_of))
        self._answers = sorted(tree.answers)
        depths = {NO_NODE: 0}
        for node, parent in enumerate(tree.parents):
            depths[node] = depths[parent] + 1
        self._levels = max(depths.values())

    def labels_shown(self, step: int, width: float) -> int:
        """How many nodes have their label in the sketch of a step."""
        links = [one for one in self.sketch(step, width).shapes if isinstance(one, Link)]
        return sum(len(link.shapes) > 1 and not link.title.endswith("folded") for link in links)

    def sketch(
        self, step: int, width: float = WIDTH, height: float = HEIGHT, with_heading: bool = True
    ) -> Sketch:
        """The part of the tree that fits. `is_whole` then says whether that is all of it."""
        tree, top_margin = self.tree, HEADING * with_heading
        grown, branch = bisect_right(tree.born, step), tree.branch_at(step)
        # Once the search has come back, the way to its last answer is the one to keep open.
        answers = self._answers[: bisect_right(self._answers, grown - 1)]
        focus = branch or tree.path_to((answers or [grown - 1])[-1])
        levels = max(4, int((height - top_margin) // self.level_height))
        top = self._folder.fold(grown, focus, width - 8, levels)
        left, right = extent(top)
        self._step, self._branch, self._kinds, self.is_whole = step, branch, set[str](), True
        above_the_roots = top_margin + self._box_height / 2 + 2 - self.level_height
        shapes = list(self._shapes(top, -left + 4, above_the_roots))
        heading = list(self._heading(step)) if with_heading else []
        last = heading[-1] if heading else None
        heading_width = last.x + LETTER * len(last.text) if isinstance(last, Words) else 0
        used = max(right - left + 8, heading_width)
        shift = (used - (right - left + 8)) / 2
        heading = [shape._replace(x=shape.x - shift) for shape in heading]
        needed = self._levels if with_heading else _depth(top)  # a player's keeps one height
        height = min(height, top_margin + needed * self.level_height + 4)
        shapes.sort(key=lambda shape: not isinstance(shape, Stroke))
        return Sketch((-shift, 0, used, height), [*heading, *shapes], heading_of(tree, step))

    def _heading(self, step: int) -> Iterator[Box | Words]:
        text = heading_of(self.tree, step)
        yield Words(4, 9, text, anchor="start")
        x = 4 + LETTER * len(text) + 14
        for kind, (fill, edge, _, meaning) in LOOKS.items():
            if meaning and kind in self._kinds:
                yield Box(x, 9, 9, 9, fill, edge)
                yield Words(x + 8, 9, meaning, FAINT, "start")
                x += LETTER * len(meaning) + 24
        if not self.is_whole:
            yield Words(x - 5, 9, "+n folded", FAINT, "start")

    def _shapes(self, spot: Spot, x: float, y: float) -> Iterator[Shape]:
        bottom = y + (DOT if spot.kind == "dot" else self._box_height) / 2
        for child in spot.children:
            child_y = y + self.level_height
            if spot.node != NO_NODE:
                is_on_way = child.node in self._branch
                end = x + child.x, child_y - self._box_height / 2
                color, width = (COLORS["stack"], 2) if is_on_way else (EDGE, 1)
                yield Stroke((x, bottom), end, color, width)
            yield from self._shapes(child, x + child.x, child_y)
        self.is_whole &= not spot.folded and spot.kind == "node"
        if spot.kind == "group":
            words = Words(x, y, f"+{spot.folded:,}", FAINT)
            box = Box(x, y, spot.width, self._box_height, "white", EDGE, is_dashed=True)
            title = f"{pluralize(spot.folded, self.tree.noun)}, folded"
            yield Link([box, words], title, self.tree.born[spot.node])
        elif spot.node != NO_NODE:
            yield self._node(spot, x, y)
            if spot.folded:
                yield Words(x, bottom + LINE / 2, f"+{spot.folded:,}", FAINT)

    def _node(self, spot: Spot, x: float, y: float) -> Link:
        tree, node = self.tree, spot.node
        ended = tree.ended.get(node)
        kind = self._kind_of(node)
        self._kinds.add(kind)
        fill, edge, ink, _ = LOOKS[kind]
        result = self._result(node) if ended is not None and ended <= self._step else ""
        top = y - self._box_height / 2
        shapes: list[Box | Words] = [Box(x, top + DOT / 2, DOT, DOT, fill, EDGE)]
        if spot.kind == "node":
            shapes = [Box(x, y, spot.width, self._box_height, fill, edge)]
            beside = LETTER * (len(result) + 1) if self._is_flat and result else 0
            lines = self._lines(node)
            first = y - (len(lines) - 1 + bool(result and not beside)) * LINE / 2
            for row, text in enumerate(lines):
                shapes.append(Words(x - beside / 2, first + row * LINE, text, ink))
            if result:
                across = LETTER * (len(lines[0]) + 1) / 2 if beside else 0
                down = 0 if beside else len(lines) * LINE
                color = DROPPED if node in tree.dropped else ink
                shapes.append(Words(x + across, first + down, result, color, step=ended))
        return Link(shapes, f"{tree.label(node)} {result}".strip(), tree.born[node], ended)

    def _kind_of(self, node: int) -> str:
        tree = self.tree
        if node in self._branch:
            return "now" if node == self._branch[-1] else "open"
        if tree.ended.get(node, 2**31) > self._step:
            return "other"
        return "answer" if node in tree.answers else "quiet" if node in tree.quiet else "other"

    def _result(self, node: int) -> str:
        text = self.tree.result(node) if self._has_results else ""
        return text and f"→ {text}{' dropped' * (node in self.tree.dropped)}"

    def _width_of(self, node: int) -> float:
        lines = [*self._lines(node), self._result(node)]
        letters = len(" ".join(lines).rstrip()) if self._is_flat else max(map(len, lines))
        return LETTER * letters + 6


def _depth(spot: Spot) -> int:
    return max((1 + _depth(child) for child in spot.children), default=0)


def _wrapped(label: str, is_flat: bool) -> list[str]:
    """A long label is broken before the argument that is nearest to its middle."""
    parts = label.split(", ")
    breaks = [at for at in range(1, len(parts)) if "=" in parts[at] or " at " in parts[at]]
    if is_flat or len(label) <= LONGEST_LINE or not breaks:
        return [label]
    options = [[", ".join(parts[:at]) + ",", ", ".join(parts[at:])] for at in breaks]
    return min(options, key=lambda lines: max(map(len, lines)))
