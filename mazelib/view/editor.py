"""The editor: draw a maze, and see the search change as you draw."""

from typing import Any

import numpy as np

from ..core.maze import OPEN, WALL, Cell, Maze, MazeError, require_maze
from ..core.solvers import SOLVERS
from ..formats.files import PathLike, as_path, load, save
from ..trace.maze_trace import MazeTrace
from ..trace.solving import solve
from .frames import FrameRenderer
from .lane import Picture
from .layout import legend_labels
from .live import LiveWidget, View
from .style import COLORS
from .wording import ending, position

MAX_EDITED = 101  # rows and columns: beyond this a cell is too small to hit


class Editor(LiveWidget):
    """Draw on a copy of a maze. `maze` is the result so far, and `trace` its search.

    With `file`, each stroke is saved there, and a file that exists is opened in place of `maze`.

    >>> editor = Editor(Maze([[0, 0, 0], [0, 0, 0]]), "bfs", file="drawing.txt")
    >>> editor.drag((0, 1), (1, 1))
    >>> Editor(file="drawing.txt").trace.outcome
    'no_path'
    """

    def __init__(
        self,
        maze: Maze | None = None,
        algorithm: str = "dfs",
        order: str = "UDLR",
        *,
        file: PathLike | None = None,
    ) -> None:
        self.maze = require_maze(Maze(np.zeros((7, 11))) if maze is None else maze)
        self._file, self._status = None, ""
        if file is not None:
            self._file = as_path(file).absolute()  # the notebook may change its directory
            self._status = f"Each stroke is saved in {self._file.name}."
            if self._file.suffix.lower() not in (".txt", ".csv"):
                raise MazeError(f"The editor saves to a .txt or a .csv file, not to {file}.")
            if not self._file.parent.is_dir():
                raise MazeError(f"Cannot write {file}: there is no folder {self._file.parent}.")
            if self._file.exists():
                self.maze = load(file)
                self._status = f"Opened {self._file.name}. To start afresh, delete that file."
        if max(self.maze.grid.shape) > MAX_EDITED:
            raise MazeError(f"The editor takes mazes up to {MAX_EDITED} by {MAX_EDITED}.")
        self._algorithm, self._order, self._history = algorithm, order, list[Maze]()
        self._stroke: DragStroke | None = None
        self.trace = solve(self.maze, algorithm, order)
        self._renderer = _renderer_for(self.trace)
        setup = {"solvers": list(SOLVERS), "geometry": self._renderer.geometry()}
        super().__init__(View("maze_input.js", "editor.js", setup=setup))
        self._show()

    def drag(self, first: Cell, last: Cell) -> None:
        """Do what the pointer does when pressed on one cell and let go on another."""
        if not (self.maze.in_bounds(first) and self.maze.in_bounds(last)):
            raise MazeError(f"Both {first} and {last} must be inside the grid.")
        self._on_message({"events": [["down", first], ["move", last], ["up", last]]})

    def undo(self) -> None:
        """Undo the last stroke."""
        self._on_message({"events": [["undo", None]]})

    def _on_message(self, message: dict[str, Any]) -> None:
        """Apply all the events that have piled up, and only then search, save and draw."""
        before = self.maze
        for kind, value in message["events"]:
            self._apply(kind, value)
        if self._file and self.maze != before:
            try:
                save(self.maze, self._file)
                self._status = f"Saved in {self._file.name}."
            except MazeError as error:
                self._status = f"Not saved! {error}"
        self.trace = solve(self.maze, self._algorithm, self._order)
        if self.comm is not None:
            self._show()
            if self._stroke is None:
                self._update_still()

    def _apply(self, kind: str, value: Any) -> None:
        if kind == "down":
            self._stroke = DragStroke(self.maze, tuple(value))
        elif kind != "move":
            self._stroke = None
        if self._stroke is not None:
            self._change(self._stroke.before, self._stroke.extend(self.maze, tuple(value)))
        elif kind == "clear":
            empty = np.zeros_like(self.maze.grid)
            self._change(self.maze, Maze(empty, self.maze.start, self.maze.goals))
        elif kind == "undo" and self._history:
            self.maze = self._history.pop()
        elif kind == "algorithm":
            self._algorithm = value

    def _change(self, before: Maze, after: Maze) -> None:
        """Remember `before` for Undo: once for a whole stroke, and only if something changed."""
        if after != self.maze:
            if not self._history or self._history[-1] is not before:
                self._history.append(before)
            self.maze = after

    def _show(self) -> None:
        trace, end, scene = self.trace, self.trace[-1], self._renderer.scene
        if scene.trace is not None and legend_labels(scene.trace) != legend_labels(trace):
            self._renderer = _renderer_for(trace)
        self._renderer.scene.load(self.maze, trace)
        self._view.frame = {
            "picture": self._still().to_json(),
            "title": trace.title,
            "caption": f"{position(end)} · {len(end.visited):,} visited · {ending(trace)}",
            "algorithm": self._algorithm,
            "canUndo": bool(self._history),
            "status": self._status,
        }

    def _still(self) -> Picture:
        return self._renderer.render(self.trace[-1])

    def _release(self) -> None:
        del self._renderer


def _renderer_for(trace: MazeTrace) -> FrameRenderer:
    """Return a renderer whose legend has only the marks that a finished search shows."""
    hidden = {"stack", "top"} if trace.stack_is_route or trace.route is not None else {"stack"}
    return FrameRenderer(trace, width=640, marks=COLORS.keys() - hidden)


class DragStroke:
    """One press and drag. Its first cell decides whether it draws, erases or moves S or G."""

    def __init__(self, before: Maze, first: Cell) -> None:
        self.before, self._first, self._last = before, first, first

    def extend(self, maze: Maze, cell: Cell) -> Maze:
        """Return the maze after the stroke has gone on to `cell`."""
        before, first, last = self.before, self._first, self._last
        self._last = cell
        ends = before.start, *before.goals
        if first in ends:
            if not maze.is_open(cell) or (cell != first and cell in ends):
                return maze
            if first == before.start:
                return Maze(maze.grid, cell, maze.goals)
            goals = [cell if goal == first else goal for goal in before.goals]
            return Maze(maze.grid, maze.start, goals)
        grid = maze.grid.copy()
        length = np.abs(np.subtract(cell, last)).max() + 1
        rows, cols = np.linspace(last, cell, length).round().astype(int).T
        grid[rows, cols] = WALL if before.is_open(first) else OPEN
        for end in ends:
            grid[end] = OPEN
        return Maze(grid, maze.start, maze.goals)
