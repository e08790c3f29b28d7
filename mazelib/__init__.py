"""Stacks, depth-first search and mazes, for the notebooks of this course.

The names in `__all__` are the public API. Every module under this package is internal.
"""

from .maze import Maze, MazeError
from .solvers import SOLVERS, solve
from .stack import Stack
from .trace import State, Trace

__all__ = [
    "SOLVERS",
    "Maze",
    "MazeError",
    "Stack",
    "State",
    "Trace",
    "solve",
]
