"""A different maze for each student, all equally hard. The numbers here must never change."""

from itertools import count
from unicodedata import normalize

import numpy as np

from ..maze import Maze, MazeError
from ..trace import Trace
from ..trace.carving import carve, generate
from ..trace.solving import solve


def student_maze(student_id: str | int, key: str) -> Maze:
    """A student's own maze, the same on every machine. DFS takes 59 steps on it, 16 of them pops.

    >>> student_maze("ada", "autumn") == student_maze(" Ada", "autumn")
    True
    """
    tries = (generate(13, 13, "wilson", _seed(student_id, key, n)) for n in count())
    return next(maze for maze in tries if _effort(solve(maze)) == (59, 16, 4))


def student_dig(student_id: str | int, key: str) -> Trace:
    """A student's own run of depth-first digging. It gets stuck five times.

    >>> len(student_dig("ada", "autumn"))
    84
    """
    tries = (carve(13, 15, "dfs", _seed(student_id, key, n)) for n in count())
    return next(trace for trace in tries if _effort(trace)[2] == 5)


def plain_id(student_id: str | int) -> str:
    """An id without the case, spacing and form of accents that keyboards and disks vary."""
    return " ".join(normalize("NFKC", str(student_id)).casefold().split())


def _seed(student_id: str | int, key: str, attempt: int) -> str:
    if not isinstance(student_id, str | int | np.integer) or not plain_id(student_id):
        raise MazeError(
            f"The student id must be text in quotes, such as 'ada', not {student_id!r}."
        )
    return f"{key}\n{plain_id(student_id)}\n{attempt}"


def _effort(trace: Trace) -> tuple[int, int, int]:
    """The steps, the pops, and the runs of pops."""
    pops = trace.dead_end_flags.astype(int)
    return len(trace), int(pops.sum()), int((np.diff(pops) == 1).sum())
