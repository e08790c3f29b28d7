"""Replay a student's own function in the player."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ..generators import checked_size, seed_text
from ..maze import OPEN, Maze, MazeError, require_maze
from ..trace import Trace
from .generator_task import grid_fault
from .job import Job, Run
from .replay import dug_at, replay
from .runner import Runner, name_of


def watch(
    solver: Callable[..., Any],
    maze: Maze | None = None,
    stack: str | None = None,
    *,
    size: tuple[int, int] | None = None,
    seed: int | str = 0,
) -> Trace:
    """Run a function as it is, and record its pushes and pops. `stack` names their variable.

    For a `generator(rows, cols, rng)`, give `size=(rows, cols)` in place of a maze.

    >>> def walk_right(maze):
    ...     route = [maze.start]
    ...     while route[-1] != maze.goal:
    ...         route.append((0, route[-1][1] + 1))
    ...     return route
    >>> watch(walk_right, Maze([[0, 0, 0]]))[1].stack
    [(0, 0), (0, 1)]
    """
    if stack is not None and not (isinstance(stack, str) and stack):
        raise MazeError("stack= takes the variable's name in quotes, such as stack='todo'.")
    if size is None:
        maze = require_maze(maze)
        job, cells = Job("search", maze, 0), maze.grid.size
    elif maze is not None or np.shape(size) != (2,):
        raise MazeError("Give a maze to watch a search, or size=(rows, cols) to watch a generator.")
    else:
        rows, cols = checked_size(*size)
        seed = seed if isinstance(seed, str) else int(seed_text(seed) or 0)
        job, cells = Job("dig", (rows, cols, seed), 0), rows * cols
    lines = 1_500_000 + 150 * cells
    job = job._replace(lines=lines, follow=stack or True, depth=sys.getrecursionlimit())
    with Runner(solver, job.kind) as runner:
        run = runner.run(job, seconds=8 + cells / 5000, megabytes=min(600 + cells // 100, 2000))
    print(run.printed, end="")

    name = name_of(solver)
    if not run.followed and (stack or run.ending == "returned"):
        raise MazeError(
            f"{name} has no variable {stack!r} that holds cells. Check the name in stack=."
            if stack
            else f"Could not tell which variable is the stack in {name}: no list, deque, stack or "
            f"recursive call holds the cells of a search. Name it, as in stack='todo'."
        )
    if not stack and (rival := _rival(run)):
        print(
            f"Could not tell whether {run.followed[0].variable} or {rival} is the stack. "
            f"This shows the first. For the other, add stack={rival!r}."
        )
    elif not stack and maze and _is_only_the_result(run, maze):
        print(
            f"Could not tell which variable is the stack. This shows {run.followed[0].variable}, "
            "which may be only the result. For another, add stack='its_name'."
        )
    return replay(name, run, maze or _dug_maze(name, run, *job.subject[:2]), digs=maze is None)


def _rival(run: Run) -> str | None:
    """A second container that is just as likely to be the stack, and tells another story."""
    likely = [one for one in run.followed if all(one.rank[:3]) and not one.is_calls]
    stories = [[event[:2] for event in one.events] for one in likely]
    rivals = (
        one.variable
        for one, story in zip(likely, stories)
        if story != stories[0] and one.variable != likely[0].variable
    )
    return next(rivals, None) if likely and likely[0] is run.followed[0] else None


def _is_only_the_result(run: Run, maze: Maze) -> bool:
    """Is the likeliest container one that begins at the goal, and is never popped?"""
    return any(not one.rank[1] and one.events[0][1] != maze.start for one in run.followed[:1])


def _dug_maze(name: str, run: Run, rows: int, cols: int) -> Maze:
    """The grid that a generator returned or, after a crash, the rooms that it had pushed."""
    if run.ending == "returned":
        if fault := grid_fault(run, rows, cols):
            raise MazeError(f"{name} {fault.words}.")
        return Maze(run.value)
    grid = np.ones((rows, cols), np.int8)
    for cell in dug_at(run.followed[0].events if run.followed else [], grid.shape) or [(1, 1)]:
        grid[cell] = OPEN
    return Maze(grid)
