"""A different maze for each student, all equally hard."""

from functools import lru_cache
from itertools import count, pairwise
from unicodedata import normalize

import numpy as np

from ..core.graph import GridGraph
from ..core.maze import Maze, MazeError
from ..core.solvers.dfs import dfs
from ..trace.carving import carve, generate
from ..trace.maze_trace import MazeTrace

# These numbers and the sizes below must never change, or every student's maze would.
STEPS, POPS, BACKTRACKS = 59, 16, 4  # of a depth-first search of a student's maze
DIG_BACKTRACKS = 5


def student_maze(student_id: str | int, key: str) -> Maze:
    """Return a student's own maze, the same on every machine.

    DFS takes 59 steps on it, 16 of them pops.

    >>> student_maze("ada", "autumn") == student_maze(" Ada", "autumn")
    True
    """
    return _maze_from(_seed(student_id, key))


def student_dig(student_id: str | int, key: str) -> MazeTrace:
    """Return a student's own run of the depth-first generator. It backtracks five times.

    >>> len(student_dig("ada", "autumn"))
    84
    """
    seed = _seed(student_id, key)
    tries = (carve(13, 15, "dfs", f"{seed}\n{attempt}") for attempt in count())
    return next(trace for trace in tries if len(trace.jumps["backtrack"]) == DIG_BACKTRACKS)


def plain_id(student_id: str | int) -> str:
    """Return an id in a form that ignores case, spacing and how its accents are encoded."""
    return " ".join(normalize("NFKC", str(student_id)).casefold().split())


def _seed(student_id: str | int, key: str) -> str:
    if not isinstance(student_id, str | int | np.integer) or not plain_id(student_id):
        raise MazeError(
            f"The student id must be text in quotes, such as 'ada', not {student_id!r}."
        )
    return f"{key}\n{plain_id(student_id)}"


@lru_cache(maxsize=4)  # a notebook asks for the same maze several times
def _maze_from(seed: str) -> Maze:
    tries = (generate(13, 13, "wilson", f"{seed}\n{attempt}") for attempt in count())
    return next(filter(_is_standard, tries))


def _is_standard(maze: Maze) -> bool:
    """Return whether DFS takes the standard numbers of steps, pops and backtracks on a maze."""
    graph = GridGraph(maze.grid)  # hundreds of mazes are tried, so their steps are not recorded
    search = dfs(graph.node(maze.start), graph.node(maze.goal).__eq__, graph.neighbors)
    actions = [step[0] for step in search]
    backtracks = list(pairwise(actions)).count(("push", "pop"))
    return (len(actions), actions.count("pop"), backtracks) == (STEPS, POPS, BACKTRACKS)
