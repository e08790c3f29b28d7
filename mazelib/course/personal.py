"""A different maze for each student, all equally hard."""

from itertools import count
from unicodedata import normalize

import numpy as np

from ..core.maze import Maze, MazeError
from ..trace.carving import carve, generate
from ..trace.maze_trace import MazeTrace
from ..trace.solving import solve

# These numbers and the sizes below must never change, or every student's maze would.
STEPS, POPS, BACKTRACKS = 59, 16, 4  # of a depth-first search of a student's maze
DIG_BACKTRACKS = 5


def student_maze(student_id: str | int, key: str) -> Maze:
    """A student's own maze, the same on every machine. DFS takes 59 steps on it, 16 of them pops.

    >>> student_maze("ada", "autumn") == student_maze(" Ada", "autumn")
    True
    """
    tries = (generate(13, 13, "wilson", _seed(student_id, key, n)) for n in count())
    return next(maze for maze in tries if _is_standard(solve(maze)))


def student_dig(student_id: str | int, key: str) -> MazeTrace:
    """A student's own run of depth-first digging. It gets stuck five times.

    >>> len(student_dig("ada", "autumn"))
    84
    """
    tries = (carve(13, 15, "dfs", _seed(student_id, key, n)) for n in count())
    return next(trace for trace in tries if len(trace.jumps["backtrack"]) == DIG_BACKTRACKS)


def plain_id(student_id: str | int) -> str:
    """An id without the case, spacing and form of accents that keyboards and disks vary."""
    return " ".join(normalize("NFKC", str(student_id)).casefold().split())


def _seed(student_id: str | int, key: str, attempt: int) -> str:
    if not isinstance(student_id, str | int | np.integer) or not plain_id(student_id):
        raise MazeError(
            f"The student id must be text in quotes, such as 'ada', not {student_id!r}."
        )
    return f"{key}\n{plain_id(student_id)}\n{attempt}"


def _is_standard(search: MazeTrace) -> bool:
    pops, backtracks = search.dead_end_flags.sum(), len(search.jumps["backtrack"])
    return len(search) == STEPS and pops == POPS and backtracks == BACKTRACKS
