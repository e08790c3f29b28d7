"""The map: a grid of open cells and walls, with a start and one or more goals."""

import linecache
import operator
import reprlib
import traceback
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
Grid = NDArray[np.int8]

OPEN, WALL = 0, 1
MAX_SIDE = 4097
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class MazeError(ValueError):
    """A bad maze, file or argument. The message names the place and the remedy.

    >>> try:
    ...     Maze([])
    ... except MazeError as error:
    ...     print(error)
    The grid is empty. Give at least one row, such as [[0, 0]].
    """

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the lines of its own cells that led here, and the message."""
        lines = []
        for frame, number in traceback.walk_tb(self.__traceback__):
            if frame.f_globals.get("__name__") == "__main__":
                code = frame.f_code
                place = "the cell" if code.co_name == "<module>" else code.co_name
                text = linecache.getline(code.co_filename, number).strip()
                lines.append(f"Line {number}, in {place}: {text}")
        return [*lines, f"MazeError: {self}"]


class Maze:
    """A grid of 0 (open) and 1 (wall) that never changes. `goal` is a cell or several.

    For a grid in which 0 is the wall and 1 is open, add `wall=0`.

    >>> maze = Maze([[0, 1], [0, 0]], start=(0, 0), goal=(1, 1))
    >>> print(maze)
    S#
    .G
    """

    __slots__ = ("_cells", "_cols", "_goals", "_rows", "_start")

    def __init__(self, grid: Any, start: Any = None, goal: Any = None, *, wall: Any = 1) -> None:
        array = _as_grid(grid)
        if np.ndim(wall) != 0 or wall not in (0, 1, "0", "1"):
            raise MazeError(f"wall={reprlib.repr(wall)} must be 0 or 1, the number that is a wall.")
        if int(wall) == 0:
            array = 1 - array
        self._rows, self._cols = array.shape
        self._cells = array.tobytes()
        if start is None and goal is not None:
            raise MazeError(
                f"There is a goal, {reprlib.repr(goal)}, but no start. Add start=(row, col)."
            )
        if start is None:
            start, goal = _usual_ends(array)
        self._start = self._open_cell(start, "start")
        if goal is None:
            goal = [cell for cell in border_openings(array) if cell != self._start]
            if not goal:
                raise MazeError(
                    f"The maze starts at {self._start} but has no goal, and no other opening "
                    "in its border. Add goal=(row, col)."
                )
        self._goals = tuple(sorted({self._open_cell(cell, "goal") for cell in _several(goal)}))

    @property
    def grid(self) -> Grid:
        """A read-only array of 0 and 1. `grid.tolist()` gives a copy that you can change."""
        return np.frombuffer(self._cells, np.int8).reshape(self._rows, self._cols)

    @property
    def rows(self) -> int:
        """The height, in cells."""
        return self._rows

    @property
    def cols(self) -> int:
        """The width, in cells."""
        return self._cols

    @property
    def start(self) -> Cell:
        """Where a search begins."""
        return self._start

    @property
    def goals(self) -> tuple[Cell, ...]:
        """Every cell where a search may end, in reading order."""
        return self._goals

    @property
    def goal(self) -> Cell:
        """The first of the goals."""
        return self._goals[0]

    def in_bounds(self, cell: Cell) -> bool:
        """Is the cell inside the grid?

        >>> Maze([[0, 0]]).in_bounds((0, -1))
        False
        """
        row, col = cell
        return bool(0 <= row < self._rows and 0 <= col < self._cols)

    def is_open(self, cell: Cell) -> bool:
        """Is the cell inside the grid and not a wall?

        >>> Maze([[0, 1, 0]]).is_open((0, 1))
        False
        """
        row, col = cell
        return self.in_bounds(cell) and self._cells[int(row) * self._cols + int(col)] == OPEN

    def neighbors(self, cell: Cell) -> list[Cell]:
        """The open cells next to this one, in the order up, down, left, right.

        >>> Maze([[0, 0], [0, 0]]).neighbors((0, 0))
        [(1, 0), (0, 1)]
        """
        row, col = map(operator.index, cell)
        found = []
        for down, right in DIRECTIONS.values():
            r, c = row + down, col + right
            if 0 <= r < self._rows and 0 <= c < self._cols and not self._cells[r * self._cols + c]:
                found.append((r, c))
        return found

    def _open_cell(self, value: Any, role: str) -> Cell:
        row, col = as_cell(value, role)
        if not self.in_bounds((row, col)):
            raise MazeError(
                f"The {role} {(row, col)} is outside the grid. A cell is (row, col), with "
                f"row from 0 to {self._rows - 1} and col from 0 to {self._cols - 1}."
            )
        if not self.is_open((row, col)):
            raise MazeError(
                f"The {role} {(row, col)} is on a wall. Choose an open cell. "
                "A cell is (row, col), counted from 0. If 0 means a wall, add wall=0."
            )
        return row, col

    def _key(self) -> tuple[object, ...]:
        return self._cols, self._start, self._goals, self._cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maze) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        goals = f"goal {self.goal}" if len(self.goals) == 1 else f"{len(self.goals)} goals"
        return f"<Maze {self.rows}x{self.cols}, start {self.start}, {goals}>"

    def __str__(self) -> str:
        return to_text(self)


def to_text(maze: Maze, route: Iterable[Cell] = (), dead_ends: Iterable[Cell] = ()) -> str:
    """Draw walls as #, the route as * and dead ends as +. A start that is a goal is &."""
    text = np.frombuffer(b".#", np.uint8)[maze.grid]
    dead, path = ("+", "*") if maze.grid.any() else (".", "o")  # without #, + and * read as walls
    start = "&" if maze.start in maze.goals else "S"
    for mark, cells in [(dead, dead_ends), (path, route), ("G", maze.goals), (start, [maze.start])]:
        for cell in filter(maze.is_open, cells):
            text[cell] = ord(mark)
    return b"\n".join(row.tobytes() for row in text).decode("ascii")


def as_cell(value: Any, role: str) -> Cell:
    """Give back a (row, col) as plain ints, and refuse anything else. `role` is what it is for."""
    try:
        row, col = map(operator.index, value)
    except (TypeError, ValueError):
        raise MazeError(
            f"The {role} must be two whole numbers, (row, col), not {reprlib.repr(value)}."
        ) from None
    return row, col


def require_maze(value: object) -> Maze:
    """Give back a Maze, and refuse anything else with the way to make one."""
    if not isinstance(value, Maze):
        raise MazeError(
            f"Expected a Maze, not {type(value).__name__}. Make one with Maze(grid), "
            "parse(text) or load(path). A trace keeps its own in trace.maze."
        )
    return value


def check_size(rows: int, cols: int) -> None:
    """Refuse a size past the limit. Call it before taking memory for the grid."""
    if rows > MAX_SIDE or cols > MAX_SIDE:
        raise MazeError(
            f"{rows} rows by {cols} columns is too large. The limit is {MAX_SIDE} by {MAX_SIDE}."
        )


def check_side(length: int, what: str) -> None:
    """The same, where all that is known so far is a lower bound for one side."""
    if length > MAX_SIDE:
        raise MazeError(f"There are too many {what}. The limit is {MAX_SIDE} by {MAX_SIDE}.")


def _as_grid(grid: Any) -> Grid:
    if isinstance(grid, str):
        raise MazeError(
            "Maze takes rows of 0 and 1. Use parse(text) for text, load(path) for a file."
        )
    try:
        check_side(len(grid), "rows")
        widths = [len(row) for row in grid]
    except TypeError:
        raise MazeError("The grid must be a list of rows, such as [[0, 1], [0, 0]].") from None
    if not any(widths):
        raise MazeError("The grid is empty. Give at least one row, such as [[0, 0]].")
    check_size(len(widths), max(widths))
    for row, width in enumerate(widths):
        if width != widths[0]:
            raise MazeError(
                f"Row {row} has {width} cells, but row 0 has {widths[0]}. "
                "Make every row the same length."
            )
    if any(isinstance(row, str) for row in grid):
        raise MazeError("The rows are text. Join them with line breaks and use parse(text).")
    try:
        array = np.asarray(grid)
    except ValueError:
        array = np.empty(0)
    if array.ndim != 2:
        raise MazeError("Each row must be a list of single numbers, such as [0, 1, 0].")
    if array.dtype.kind not in "biuf":
        array = np.asarray(grid, dtype=object)  # or one "1" would turn every number into text
    bad = (array != OPEN) & (array != WALL)
    if bad.any():
        row, col = divmod(int(bad.argmax()), widths[0])
        raise MazeError(
            f"Cell {(row, col)} holds {reprlib.repr(array.item(row, col))}. "
            "Use the number 0 for an open cell and 1 for a wall."
        )
    return array.astype(np.int8)


def border_openings(grid: Grid) -> list[Cell]:
    """The open cells of the border, in reading order."""
    border = grid == OPEN
    border[1:-1, 1:-1] = False
    return [(row, col) for row, col in np.argwhere(border).tolist()]


def _usual_ends(grid: Grid) -> list[Cell]:
    """The border's two openings if it has just two, or else the first and last open cell."""
    if len(openings := border_openings(grid)) == 2:
        return openings
    if grid.all():
        raise MazeError("Every cell is a wall. Open at least one: 0 is open and 1 is a wall.")
    first, last = int(grid.argmin()), grid.size - 1 - int(grid.ravel()[::-1].argmin())
    return [divmod(first, grid.shape[1]), divmod(last, grid.shape[1])]


def _several(goal: Any) -> list[Any]:
    """Read `goal=` as a list of cells, whether it gave one cell or many."""
    items = list(goal) if np.iterable(goal) else [goal]
    if not items:
        raise MazeError("The list of goals is empty. Give at least one (row, col).")
    return items if np.iterable(items[0]) and not isinstance(goal, str) else [goal]
