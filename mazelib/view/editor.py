"""The editor: draw a maze, and see the search change as you draw."""

from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..maze import Cell, Maze, MazeError, require_maze
from ..solvers import SOLVERS
from ..trace.solving import solve
from ..words import pluralize
from .frames import FrameRenderer
from .live import Live, box, button
from .maze_input import MazeInput
from .plot import ending

MAX_EDITED = 101  # rows and columns: beyond this a cell is too small to hit
HELP = (
    "Drag from an open cell to draw walls, or from a wall to erase. Drag S or G to move it. "
    "By keyboard: arrows move, Space presses, Shift+arrows drag, Ctrl+Z undoes."
)


class Editor(Live):
    """Draw on a copy of a maze. `maze` is the result so far, and `trace` its search.

    >>> editor = Editor(Maze([[0, 0, 0], [0, 0, 0]]), "bfs")
    >>> editor.drag((0, 1), (1, 1))
    >>> editor.trace.outcome
    'no_path'
    """

    def __init__(self, maze: Maze | None = None, algorithm: str = "dfs", order: str = "UDLR"):
        self.maze = require_maze(Maze(np.zeros((7, 11))) if maze is None else maze)
        if max(self.maze.grid.shape) > MAX_EDITED:
            raise MazeError(f"The editor takes mazes up to {MAX_EDITED} by {MAX_EDITED}.")
        self.trace = solve(self.maze, algorithm, order)
        self._order, self._history = order, list[Maze]()
        self._stroke: tuple[Maze, Cell, Cell] | None = None  # the maze before, first cell, last
        self._renderer = FrameRenderer(self.trace, width=640)
        self._input = MazeInput(self._on_event, label=f"Maze. {HELP}", has_cursor=True)
        self._status = widgets.HTML()
        self._algorithm = widgets.Dropdown(options=SOLVERS, value=algorithm, tooltip="Search")
        self._algorithm.observe(lambda _: self._set(self.maze), "value")
        self._undo = button("Undo", "Take back the last stroke", self.undo)
        clear = button("Clear", "Remove every wall", self._clear)
        controls = box("ml-controls", self._algorithm, self._undo, clear)
        hint = widgets.HTML(f"<small>{HELP}</small>")
        super().__init__([controls, self._status, self._input, hint], lambda: self._input.png)
        self._set(self.maze)

    def drag(self, first: Cell, last: Cell) -> None:
        """Do what the pointer does when pressed on one cell and let go on another."""
        if not (self.maze.in_bounds(first) and self.maze.in_bounds(last)):
            raise MazeError(f"Both {first} and {last} must be inside the grid.")
        for kind, cell in [("down", first), ("move", last), ("up", last)]:
            self._on_event({"type": kind, "cell": cell})

    def undo(self) -> None:
        """Take back the last stroke."""
        self._stroke = None
        self._set(self._history.pop() if self._history else self.maze)

    def _clear(self) -> None:
        self._history.append(self.maze)
        self._set(Maze(np.zeros_like(self.maze.grid), self.maze.start, self.maze.goals))

    def _on_event(self, event: dict[str, Any]) -> None:
        if event["type"] == "key":
            if event["key"] == "undo":
                self.undo()
            return
        row, col = event["cell"]
        if event["type"] == "down":
            self._stroke = self.maze, (row, col), (row, col)
        if self._stroke is None or event["type"] == "up":
            self._stroke = None
            return
        before, first, last = self._stroke
        self._stroke = before, first, (row, col)
        maze = _stroked(before, self.maze, first, last, (row, col))
        if maze != self.maze:
            if not self._history or self._history[-1] is not before:
                self._history.append(before)
            self._set(maze)

    def _set(self, maze: Maze) -> None:
        shown = self.trace.title
        self.maze, self.trace = maze, solve(maze, self._algorithm.value, self._order)
        trace = self.trace
        if trace.title != shown:
            self._renderer = FrameRenderer(trace, width=640)  # another search has another legend
        self._renderer.scene.load(maze, trace)
        self._input.show(self._renderer, trace[-1])
        self._undo.disabled = not self._history
        counts = [pluralize(len(trace), "step"), f"{len(trace[-1].visited)} visited", ending(trace)]
        self._status.value = (
            f'<div class="ml-heading"><b>{escape(trace.title)}</b> '
            f"<span>{' · '.join(counts)}</span></div>"
        )


def _stroked(before: Maze, now: Maze, first: Cell, last: Cell, cell: Cell) -> Maze:
    """The maze after a stroke that began on `first` has gone on from `last` to `cell`."""
    if first in (before.start, *before.goals):
        if not now.is_open(cell) or (cell != first and cell in (before.start, *before.goals)):
            return now
        if first == before.start:
            return Maze(now.grid, cell, now.goals)
        return Maze(now.grid, now.start, [cell if end == first else end for end in before.goals])
    grid = now.grid.copy()
    between = np.linspace(last, cell, max(map(abs, np.subtract(cell, last))) + 1)
    grid[tuple(between.round().astype(int).T)] = before.is_open(first)
    for end in (now.start, *now.goals):
        grid[end] = 0
    return Maze(grid, now.start, now.goals)
