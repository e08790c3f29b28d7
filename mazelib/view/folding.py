"""Choose the part of a search tree that fits in a picture with its labels, and lay it out.

The branch that the search is on stays open. Whatever else does not fit is folded, and counted.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..trace.tree import NO_NODE, SearchTree

GAP, DOT = 6, 7  # pixels: between two nodes, and across a node that has no label
MAX_OPENED, MAX_CHILDREN = 60, 12
RUNAWAY = 500  # levels: the first calls of so deep a branch show how it missed its base case


@dataclass
class Spot:
    """One thing that is drawn. A "group" stands for some nodes that are left out."""

    kind: Literal["node", "dot", "group"]
    node: int  # of a group, the last one in it
    width: float
    folded: int = 0  # the nodes that it hides
    children: list["Spot"] = field(default_factory=list)
    x: float = 0  # from its parent's


class Folder:
    """`width_of` gives the room that a node's label needs, or a group's."""

    def __init__(self, tree: SearchTree, width_of: Callable[[int], float]) -> None:
        self._tree, self._width_of = tree, width_of
        self._children: dict[int, list[int]] = {}
        self._sizes = [1] * (len(tree.parents) + 1)  # the last place stands for NO_NODE
        for node, parent in enumerate(tree.parents):
            self._children.setdefault(parent, []).append(node)
        for node in reversed(range(len(tree.parents))):
            self._sizes[tree.parents[node]] += self._sizes[node]
        # In this order, the nodes under each one stand together, right after it.
        self._places, free = [0] * len(tree.parents), {NO_NODE: 0}
        for node, parent in enumerate(tree.parents):
            self._places[node], free[node] = free[parent], free[parent] + 1
            free[parent] += self._sizes[node]
        self._in_order = np.argsort(self._places)

    def fold(self, grown: int, branch: list[int], width: float, levels: int) -> Spot:
        """The tree of the first `grown` nodes, under a Spot that stands above the roots."""
        self._grown, self._branch, self._levels = grown, branch, levels
        # A long branch keeps its start and its end, with a level to spare for what is under that.
        self._head = levels // 2 if len(branch) > RUNAWAY else 1
        tail = max(1, levels - self._head - 1 - bool(branch and self._below(branch[-1])))
        self._skipped = branch[self._head : -tail] if len(branch) > levels else []
        self._open, self._has_dots, self._most = {NO_NODE, *branch}, False, grown
        if grown <= MAX_OPENED * 2 and not self._skipped:
            self._open.update(range(grown))
            if _width(top := self._laid_out()) <= width:
                return top
        self._open, self._has_dots, self._most = {NO_NODE, *branch}, True, MAX_CHILDREN
        while _width(top := self._laid_out()) > width and self._most > 1:
            self._most -= 1
        waiting = deque(_closed(top))
        for _ in range(MAX_OPENED):
            if waiting:
                self._open.add(node := waiting.popleft())
                if _width(wider := self._laid_out()) <= width:
                    top = wider
                    waiting += [one for one in self._born_under(node)[::-1] if self._below(one)]
                else:
                    self._open.remove(node)
        return top

    def _laid_out(self) -> Spot:
        top = self._spot(NO_NODE, level=0)
        _place(top)
        return top

    def _spot(self, node: int, level: int) -> Spot:
        spot = Spot("node", node, 0 if node == NO_NODE else self._width_of(node))
        is_near = self._branch[-1:] in ([node], [self._tree.parents[node]])
        if self._has_dots and node in self._tree.quiet and not is_near:
            spot.kind, spot.width = "dot", DOT
        if node not in self._open or level == self._levels:
            spot.folded = self._below(node)
        elif self._skipped and node == self._branch[self._head - 1]:
            rest = self._spot(self._branch[self._head + len(self._skipped)], level + 2)
            hidden = self._below(node) - self._below(rest.node) - 1
            spot.children = [Spot("group", self._skipped[-1], 70, hidden, [rest])]
        else:
            children = self._born_under(node)
            shown = {*children[-self._most :], *set(self._branch).intersection(children)}
            spot.children = [self._spot(child, level + 1) for child in sorted(shown)]
            if len(shown) < len(children):
                hidden = self._below(node) - sum(1 + self._below(child) for child in shown)
                last = next(child for child in reversed(children) if child not in shown)
                spot.children.insert(0, Spot("group", last, 7 * len(f"+{hidden:,}") + 6, hidden))
        return spot

    def _born_under(self, node: int) -> list[int]:
        children = self._children.get(node, [])
        return children[: bisect_right(children, self._grown - 1)]

    def _below(self, node: int) -> int:
        """How many of the grown nodes are under one."""
        if node == NO_NODE or self._sizes[node] == 1:
            return self._grown * (node == NO_NODE)
        first = self._places[node] + 1
        return int((self._in_order[first : first + self._sizes[node] - 1] < self._grown).sum())


def extent(spot: Spot) -> tuple[float, float]:
    """How far a laid-out tree reaches to the left and to the right of its top."""
    left, right = -spot.width / 2, spot.width / 2
    for child in spot.children:
        its_left, its_right = extent(child)
        left, right = min(left, child.x + its_left), max(right, child.x + its_right)
    return left, right


def _width(top: Spot) -> float:
    left, right = extent(top)
    return right - left


def _closed(top: Spot) -> list[int]:
    """The folded nodes, the deepest and newest first."""
    found = [node for child in top.children[::-1] for node in _closed(child)]
    return found + [top.node] * (top.kind == "node" and top.folded > 0)


def _place(spot: Spot) -> list[tuple[float, float]]:
    """Push the children as close together as they go. Gives the left and right of each level."""
    outline: list[tuple[float, float]] = []
    for child in spot.children:
        its = _place(child)
        child.x = max(
            (right + GAP - left for (_, right), (left, _) in zip(outline, its)), default=0
        )
        moved = [(left + child.x, right + child.x) for left, right in its]
        both = [(old[0], new[1]) for old, new in zip(outline, moved)]
        outline = both + outline[len(both) :] + moved[len(both) :]
    middle = spot.children[-1].x / 2 if spot.children else 0
    for child in spot.children:
        child.x -= middle
    below = [(left - middle, right - middle) for left, right in outline]
    return [(-spot.width / 2, spot.width / 2), *below]
