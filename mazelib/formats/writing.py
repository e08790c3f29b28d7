"""A maze as text."""

from collections.abc import Iterable

import numpy as np

from ..maze import Cell, Maze


def to_text(maze: Maze, route: Iterable[Cell] = (), dead_ends: Iterable[Cell] = ()) -> str:
    """Draw walls as #, the route as * and dead ends as +. A start that is a goal is &."""
    text = np.frombuffer(b".#", np.uint8)[maze.grid]
    start = "&" if maze.start in maze.goals else "S"
    for mark, cells in [("+", dead_ends), ("*", route), ("G", maze.goals), (start, [maze.start])]:
        for cell in filter(maze.is_open, cells):
            text[cell] = ord(mark)
    return b"\n".join(row.tobytes() for row in text).decode("ascii")
