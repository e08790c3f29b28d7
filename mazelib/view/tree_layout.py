"""Lay out a tree with one column for each leaf. A parent stands over the middle of its children."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

TreeNode = TypeVar("TreeNode", bound=Hashable)


def place_tree(
    roots: Sequence[TreeNode],
    children_of: Callable[[TreeNode], Sequence[TreeNode | None]],
    width_of: Callable[[TreeNode], float],
) -> tuple[dict[TreeNode, tuple[float, int]], float]:
    """Return the x and the depth of each node, and the width of the whole tree.

    A child that is None keeps some room, so that a lone child shows which side it is on.

    >>> place_tree(["a"], lambda node: ["b", None] if node == "a" else [], lambda node: 10)
    ({'a': (9.0, 0), 'b': (5.0, 1)}, 16.0)
    """
    order, depths = list(roots), dict.fromkeys(roots, 0)
    children: dict[TreeNode, Sequence[TreeNode | None]] = {}
    for node in order:  # the list grows as the loop goes through it
        present = [child for child in children_of(node) if child is not None]
        children[node] = children_of(node) if present else []
        depths.update(dict.fromkeys(present, depths[node] + 1))
        order += present

    widths: dict[TreeNode, float] = {}
    middles: dict[TreeNode, float] = {}  # from the left of the node's own columns
    lefts: dict[TreeNode, float] = {}  # of those columns, from the left of the parent's
    for node in reversed(order):
        own, used, xs = width_of(node), 0.0, []
        for child in children[node]:
            if child is not None:
                lefts[child] = used
            xs.append(used + (0.3 * own if child is None else middles[child]))
            used += 0.6 * own if child is None else widths[child]
        middle = (xs[0] + xs[-1]) / 2 if xs else own / 2
        shift = max(0.0, own / 2 - middle)
        for child in children[node]:
            if child is not None:
                lefts[child] += shift
        middles[node] = middle + shift
        widths[node] = max(used + shift, middles[node] + own / 2)

    total = 0.0
    for root in roots:
        lefts[root], total = total, total + widths[root]
    for node in order:
        for child in children[node]:
            if child is not None:
                lefts[child] += lefts[node]
    return {node: (lefts[node] + middles[node], depths[node]) for node in order}, total
