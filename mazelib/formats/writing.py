"""A maze as text."""

from collections.abc import Iterable

import numpy as np

from ..maze import Cell, Maze


def to_text(maze: Maze, route: Iterable[Cell] = (), dead_ends: Iterable[Cell] = ()) -> str:
    """Draw walls as #, the route as * and dead ends as +. A start that is a goal is &."""
    text = np.frombuffer(b".#", np.uint8)[maze.grid]
    dead, path = ("+", "*") if maze.grid.any() else (".", "o")  # without #, + and * read as walls
    start = "&" if maze.start in maze.goals else "S"
    for mark, cells in [(dead, dead_ends), (path, route), ("G", maze.goals), (start, [maze.start])]:
        for cell in filter(maze.is_open, cells):
            text[cell] = ord(mark)
    return b"\n".join(row.tobytes() for row in text).decode("ascii")


def to_csv(maze: Maze) -> str:
    """Write walls as 1 and open cells as 0, with commas between and the marks of `to_text`."""
    rows = to_text(maze).replace("#", "1").replace(".", "0").split("\n")
    return "\n".join(map(",".join, rows))
