"""Draw a search tree as it has grown by one step, with the current branch marked."""

import numpy as np
from matplotlib.axes import Axes

from ..core.maze import MazeError
from ..trace.trace import State, Trace
from ..trace.tree import NO_NODE, SearchTree
from .layout import require_axes, set_title
from .sketch import Sketch
from .style import COLORS, usual_font_has
from .tree_sketch import TreeSketcher, heading_of

FEWEST_COLUMNS = 7  # so that a young tree does not jump about as it grows
LEVEL_POINTS, LETTER_POINTS = 13, 5.2  # the room that a label needs: down, and for each letter
MAX_DOTS = 400
LARGEST = 1800, 1000  # pixels: a tree of calls that needs more has a dot for each call
EDGE = 0.04  # of the width: a label this near a side would be cut off if it were centered


def plot_tree(trace_or_state: Trace | State, ax: Axes | None = None) -> Axes:
    """Draw the search tree of a whole run, or as far as it has grown in one state.

    >>> import mazelib as ml
    >>> plot_tree(ml.solve(ml.example("classic"))).get_title()
    'Search tree: 26 cells'
    """
    if not isinstance(trace_or_state, Trace | State):
        raise MazeError(
            f"plot_tree draws a run, such as solve(maze), not a {type(trace_or_state).__name__}."
        )
    state = trace_or_state if isinstance(trace_or_state, State) else trace_or_state[-1]
    trace = state.trace
    tree = trace.tree
    if tree is None or not tree.parents:
        raise MazeError(f"{trace.title} made no search tree: it has no recursion and no stack.")
    room = LARGEST if ax is None else np.multiply(require_axes(ax).bbox.size, 100 / ax.figure.dpi)
    sketch = _labelled(tree, state.step, room[0], room[1])
    if ax is None:
        import matplotlib.pyplot as plt

        width, height = (sketch.width / 100, sketch.height / 100) if sketch else (6.4, 3.6)
        figure = plt.figure(figsize=(max(width, 3), height + 0.4), dpi=100, layout="none")
        side = (1 - width / max(width, 3)) / 2
        ax = figure.add_axes((side, 0, 1 - 2 * side, height / (height + 0.4)))
    if sketch:
        sketch.draw(ax)
    else:
        TreeScene(ax, tree).show(state.step)
    set_title(ax, heading_of(tree, state.step))
    return ax


def _labelled(tree: SearchTree, step: int, width: float, height: float) -> Sketch | None:
    """Return a tree of calls with every label and result, if all of them fit."""
    if tree.noun != "call" or step < tree.created_at[0]:
        return None
    sketcher = TreeSketcher(tree, width, height)
    return sketcher.sketch(step, with_heading=False) if sketcher.is_whole else None


class TreeScene:
    """Each leaf has a column of its own, and a parent stands over the middle of its leaves."""

    def __init__(self, ax: Axes, tree: SearchTree) -> None:
        self.ax, self.tree = ax, tree
        self._born, self._parents = np.array(tree.created_at), np.array(tree.parents)
        self._first_column, self._columns, self._depths = _lay_out(tree.parents)
        self._levels = int(self._depths.max()) + 1
        ax.set(xlim=(0, 1), ylim=(self._levels - 0.4, -0.6))
        ax.set_axis_off()
        (self._edges,) = ax.plot([], [], color="#8792a2", ms=4, solid_capstyle="round")
        (self._branch,) = ax.plot([], [], color=COLORS["stack"], lw=2.2)

    def show(self, step: int) -> None:
        """Show the nodes that have appeared by a step."""
        grown = int(self._born.searchsorted(step, side="right"))
        first, depths = self._first_column[:grown], self._depths[:grown]
        used = int(first.max(initial=0)) + 1
        width = max(used, min(FEWEST_COLUMNS, int(self._columns[0])))
        xs = (first + np.minimum(first + self._columns[:grown], used) + width - used) / (2 * width)

        # Of the edges that would cover the same pixels, one is drawn.
        box = self.ax.bbox
        children = np.flatnonzero(self._parents[:grown] != NO_NODE)
        parents = self._parents[children]
        rows = (depths[children] * min(1, box.height / self._levels)).astype(int)
        ends = (xs[[children, parents]] * box.width).astype(int)
        edge_numbers = np.ravel_multi_index((rows, ends[0], ends[1]), [2**16] * 3)
        _, keep = np.unique(edge_numbers, return_index=True)
        gap = np.full(len(keep), np.nan)
        children, parents = children[keep], parents[keep]
        self._edges.set_data(
            np.column_stack([xs[parents], xs[children], gap]).ravel(),
            np.column_stack([depths[parents], depths[children], gap]).ravel(),
        )
        is_small = grown <= MAX_DOTS and self._levels < box.height / 6
        self._edges.set(marker="o" if is_small else "", linewidth=1 if is_small else 0.5)
        roots = self._parents[:grown] == NO_NODE  # one that has no children is on no edge
        self.ax.scatter(xs[roots], depths[roots], s=16 if is_small else 4, color="#8792a2")
        branch = self.tree.branch_at(step)
        self._branch.set_data(xs[branch], depths[branch])
        self._show_labels(xs, branch, width)

    def _show_labels(self, xs: np.ndarray, branch: list[int], width: int) -> None:
        """Label every node if there is room, or else as many along the branch as fit."""
        across, down = np.multiply(self.ax.bbox.size, 72 / self.ax.figure.dpi)  # in points
        nodes = branch[:: -int(np.ceil(self._levels * (LEVEL_POINTS + 2) / down))]
        if down / self._levels >= LEVEL_POINTS:
            nodes = branch
            if len(xs) <= MAX_DOTS:
                longest = max((len(self.tree.label(node)) for node in range(len(xs))), default=0)
                if across / width >= LETTER_POINTS * longest + 5:
                    nodes = list(range(len(xs)))
        for node in nodes:
            text = self.tree.label(node) or " "
            if not usual_font_has(text):
                text = "…"
            color = "open"
            if node in branch:
                color = "top" if node == branch[-1] else "visited"
            frame = {"boxstyle": "round,pad=0.15", "fc": COLORS[color], "ec": COLORS["rule"]}
            side = "center"
            if not EDGE <= xs[node] <= 1 - EDGE:
                side = "left" if xs[node] < EDGE else "right"
            label = self.ax.text(xs[node], self._depths[node], text, ha=side, va="center")
            label.set(fontsize=8, bbox=frame, parse_math=False, color=COLORS["ink"])


def _lay_out(parents: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each node's first column, how many columns its leaves take, and its depth."""
    columns = [0] * (len(parents) + 1)  # the last place stands for NO_NODE, above the roots
    for node in reversed(range(len(parents))):
        columns[node] = columns[node] or 1
        columns[parents[node]] += columns[node]
    next_free, first, depths = [0] * len(columns), [], [-1] * len(columns)
    for node, parent in enumerate(parents):
        first.append(next_free[parent])
        next_free[node] = next_free[parent]
        next_free[parent] += columns[node]
        depths[node] = depths[parent] + 1
    return np.array(first), np.array(columns[:-1]), np.array(depths[:-1])
