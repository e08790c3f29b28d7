"""A search tree with a label in every node, as it has grown by one step."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from ..trace.tree import NO_NODE, SearchTree
from ..trace.words import pluralize
from .sketch import (
    EDGE,
    FAINT,
    LINE,
    Box,
    Clickable,
    Label,
    Layer,
    Shape,
    Sketch,
    Stroke,
    text_width,
)
from .style import COLORS
from .tree_layout import place_tree

WIDTH, HEIGHT, NARROWEST, HEADING, GAP, LEVEL_GAP = 560, 260, 380, 29, 4, 9
LONGEST_LINE = 15  # letters: a longer label takes two lines
SAMPLED_NODES, MAX_NODES = 200, 200
RUNAWAY_DEPTH = 500  # levels: the first calls of so deep a branch show how it missed its base case
PARAMETER = r"(?:^|, )(\w+)="
SHORTENED = r"""'(?P<letters>[^\W\d_]+)'|(?P<string>'.*?'|".*?")|\b\w+=|, """
DROPPED = "#b3125f"
# For each kind of node: its fill, its edge, and its words in the legend.
NODE_STYLES = {
    "now": (COLORS["top"], COLORS["ink"], "now"),
    "open": (COLORS["visited"], COLORS["stack"], "active"),
    "answer": ("#c9f0d3", COLORS["start"], "answer"),
    "remembered": ("#e6d4fb", "#7a3fc0", "from a memo"),
    "quiet": ("#f3f4f6", "#d1d5db", "returned at once"),
    "other": (COLORS["open"], EDGE, ""),
}
Places = dict[int, tuple[float, int]]  # the x and the level of each node


def heading_of(tree: SearchTree, step: int) -> str:
    """Return a heading such as "Call tree: 13 calls"."""
    name = {"item": "Tree of pushes", "cell": "Search tree", "call": "Call tree"}[tree.noun]
    return f"{name}: {pluralize(bisect_right(tree.created_at, step), tree.noun)}"


class NodeStyle:
    """How labels are written. A flat node has one line, and a short one has no parameter names."""

    def __init__(self, tree: SearchTree, is_flat: bool, is_short: bool) -> None:
        self._tree, self._is_flat, self._is_short = tree, is_flat, is_short
        sample = [*range(min(len(tree.parents), SAMPLED_NODES)), *sorted(tree.answers)[:1]]
        results = set(map(tree.result, sample))
        self._shows_none = any(not re.match("None$|$|prints |keeps ", text) for text in results)
        self.lines, self.width = cache(self._lines), cache(self._width)
        self.height = LINE * max(len(self.lines(node, True)) for node in sample) + 2
        names = {", ".join(re.findall(PARAMETER, tree.label(node))) for node in sample}
        is_one_function = not any(re.match(r"\w+\(", tree.label(node)) for node in sample)
        self.names = max(names, key=len) if is_short and is_one_function else ""

    def _lines(self, node: int, has_ended: bool) -> list[str]:
        label, result = self._tree.label(node), self._tree.result(node)
        lines = [label]
        if not self._is_flat and len(label) > LONGEST_LINE and not re.match(r"\w+\(", label):
            lines = re.split(r", (?=\w+=|\S+ at |put )", label, maxsplit=1)
        if has_ended and result and (result != "None" or self._shows_none):
            lines.append(f"→ {result} dropped" if node in self._tree.dropped else f"→ {result}")
        if self._is_short:
            lines = [re.sub(SHORTENED, _shortened, line) for line in lines]
        return [" ".join(lines)] if self._is_flat else lines

    def _width(self, node: int) -> float:
        return max(map(text_width, self.lines(node, True))) + 6


class TreeSketcher:
    """Makes the sketch of each step.

    If the finished tree fits, each node has its final place from the start. A tree that has grown
    too large is shown as the current branch with its siblings, and the rest is counted.
    """

    def __init__(self, tree: SearchTree, width: float = WIDTH, height: float = HEIGHT) -> None:
        self._tree, self._width, self._height = tree, width, height
        self._children: dict[int, list[int]] = {}
        depths = {NO_NODE: 0}
        for node, parent in enumerate(tree.parents):
            self._children.setdefault(parent, []).append(node)
            depths[node] = depths[parent] + 1
        self._depth, self._answers = max(depths.values()), sorted(tree.answers)
        self._node = lru_cache(maxsize=4096)(self._draw_node)
        self._place_first = cache(self._place)
        for is_short, is_flat in product([False, True], repeat=2):
            self._style = NodeStyle(tree, is_flat, is_short)
            self._whole = self._place(len(tree.parents))
            if self._whole:
                return
        is_long = len(tree.label(len(tree.parents) // 2)) > LONGEST_LINE
        self._style = NodeStyle(tree, is_flat=False, is_short=is_long)
        if self._depth > self._levels:
            self._style = NodeStyle(tree, is_flat=True, is_short=is_long)

    @property
    def is_whole(self) -> bool:
        """Whether every node is drawn."""
        return self._whole is not None

    @property
    def _pitch(self) -> float:
        return self._style.height + LEVEL_GAP

    @property
    def _levels(self) -> int:
        return max(4, int((self._height - HEADING) // self._pitch))

    def sketch(self, step: int, with_heading: bool = True) -> Sketch:
        """Return the tree at a step."""
        tree, shapes = self._tree, list[Shape]()
        grown, branch = bisect_right(tree.created_at, step), tree.branch_at(step)
        places, width = self._whole or self._place_first(grown) or ({}, self._width)
        if not places:
            places = self._place_branch(self._focus(branch, grown), grown, shapes)
        on_branch, kinds = {*branch[-self._levels :], *branch[: self._levels]}, set()
        for node, place in places.items():
            if node < grown:
                kinds.add(kind := self._kind_of(node, step, on_branch, branch[-1:]))
                has_ended = tree.ended.get(node, step + 1) <= step
                below = self._born_under(node, grown)
                is_folded = bool(below) and not any(child in places for child in below[-40:])
                above = places.get(tree.parents[node])
                shapes.append(self._node(node, place, above, kind, has_ended, is_folded))
        height, heading = min(self._depth, self._levels) * self._pitch, heading_of(tree, step)
        if not with_heading:
            return Sketch(width, height, shapes, heading)
        full = max(width, NARROWEST) if self._whole else self._width
        remarks = [f"Each call shows {self._style.names}."] if self._style.names else []
        if grown > len(places):
            remarks.append(f"{grown - len(places):,} more are not drawn.")
        shapes = [*_heading(heading, kinds, full), Layer(shapes, (full - width) / 2, HEADING)]
        shapes.append(Label(2, LINE + 7, " ".join(remarks), FAINT, "start"))
        return Sketch(full, HEADING + height, shapes, heading)

    def _focus(self, branch: list[int], grown: int) -> list[int]:
        """Return the current branch, and the way on to the last answer or the newest node."""
        answers = self._answers[: bisect_left(self._answers, grown)]
        for node in [*answers[-1:], grown - 1]:
            path = self._tree.path_to(node)
            if path[: len(branch)] == branch:
                return path[: max(len(branch), self._levels - 1)] if branch else path
        return branch

    def _born_under(self, node: int, grown: int) -> list[int]:
        children = self._children.get(node, [])
        return children[: bisect_left(children, grown)]

    def _place(self, grown: int) -> tuple[Places, float] | None:
        """Return the places of the first nodes and their width, or None if they do not fit."""
        if grown > MAX_NODES:
            return None
        places, width = place_tree(
            self._born_under(NO_NODE, grown),
            lambda node: self._born_under(node, grown),
            lambda node: self._style.width(node) + GAP,
        )
        fits = width <= self._width and all(level < self._levels for _, level in places.values())
        return (places, width) if fits else None

    def _place_branch(self, focus: list[int], grown: int, shapes: list[Shape]) -> Places:
        """Place a row of siblings on each level, and add a count for those that are left out."""
        rows = list(zip([NO_NODE, *focus], [*focus, None]))
        if not self._born_under(rows[-1][0], grown):
            rows.pop()
        head = self._levels // 2 if len(rows) > RUNAWAY_DEPTH else 1
        skipped = (
            rows[head : head + len(rows) - self._levels + 1] if len(rows) > self._levels else []
        )
        places: Places = {}
        for level, (parent, chosen) in enumerate(rows[:head] + rows[head + len(skipped) :]):
            if skipped and level >= head:
                level += 1
            siblings = self._born_under(parent, grown)
            shown = self._that_fit(siblings, chosen)
            label = f"+{len(siblings) - len(shown):,}" if len(shown) < len(siblings) else ""
            widths = [self._style.width(node) + GAP for node in shown]
            total, middle = (
                sum(widths) + text_width(label),
                places.get(parent, (self._width / 2,))[0],
            )
            left = max(0.0, min(middle - total / 2, self._width - total)) + text_width(label)
            if label:
                last = next(node for node in reversed(siblings) if node not in shown)
                shapes.append(self._count(label, left - text_width(label) / 2, level, last))
            for node, width in zip(shown, widths):
                places[node], left = (left + width / 2, level), left + width
        if skipped:
            label = f"⋮ {pluralize(len(skipped), 'more level')}"
            shapes.append(self._count(label, self._width / 2, head, skipped[-1][1] or 0))
        return places

    def _that_fit(self, siblings: list[int], chosen: int | None) -> list[int]:
        """Return the chosen node and the newest of its siblings, as many as fit in a row."""
        shown, room = set[int](), self._width - text_width("+000")
        for node in dict.fromkeys([siblings[-1] if chosen is None else chosen, *siblings[:-40:-1]]):
            room -= self._style.width(node) + GAP
            if room < 0 and shown:
                break
            shown.add(node)
        return sorted(shown)

    def _count(self, label: str, x: float, level: int, node: int) -> Clickable:
        words = Label(x, level * self._pitch + self._style.height / 2 + 1, label, FAINT)
        return Clickable(
            [words], "Go to the last one that is not drawn", self._tree.created_at[node]
        )

    def _draw_node(
        self,
        node: int,
        place: tuple[float, int],
        above: tuple[float, int] | None,
        kind: str,
        has_ended: bool,
        is_folded: bool,
    ) -> Layer:
        tree, (x, level), (fill, edge, _) = self._tree, place, NODE_STYLES[kind]
        top, height = level * self._pitch + 1, self._style.height
        shapes: list[Shape] = []
        if above:
            color, width = (COLORS["stack"], 2) if kind in ("now", "open") else (EDGE, 1)
            shapes.append(Stroke([(above[0], top - LEVEL_GAP), (x, top)], color, width))
        if is_folded:
            tips = [(x - 4, top + height + 5), (x, top + height), (x + 4, top + height + 5)]
            shapes.append(Stroke(tips, EDGE))
        lines = self._style.lines(node, has_ended)
        parts: list[Shape] = [Box(x, top + height / 2, self._style.width(node), height, fill, edge)]
        for row, text in enumerate(lines):
            color = DROPPED if "→" in text and node in tree.dropped else COLORS["ink"]
            parts.append(
                Label(x, top + height / 2 + (row - (len(lines) - 1) / 2) * LINE, text, color)
            )
        return Layer(
            [
                *shapes,
                Clickable(parts, tree.label(node), tree.created_at[node], tree.ended.get(node)),
            ]
        )

    def _kind_of(self, node: int, step: int, on_branch: set[int], newest: list[int]) -> str:
        tree = self._tree
        if node in on_branch:
            return "now" if [node] == newest else "open"
        if tree.ended.get(node, step + 1) <= step:
            kinds = {"answer": tree.answers, "remembered": tree.memoized, "quiet": tree.pruned}
            return next((kind for kind, nodes in kinds.items() if node in nodes), "other")
        return "other"


def _shortened(found: re.Match[str]) -> str:
    """Return what stands for a string, a comma or a parameter's name in a short label."""
    if found["letters"]:
        return found["letters"]
    return found["string"] or ("," if found[0] == ", " else "")


def _heading(text: str, kinds: set[str], width: float) -> Iterator[Shape]:
    yield Label(2, 8, text, anchor="start", is_bold=True)
    x = text_width(text) + 16
    for kind, (fill, edge, meaning) in NODE_STYLES.items():
        if meaning and kind in kinds and x + 8 + text_width(meaning) <= width:
            yield Box(x, 8, 9, 9, fill, edge)
            yield Label(x + 8, 8, meaning, FAINT, "start")
            x += text_width(meaning) + 22
