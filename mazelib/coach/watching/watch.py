"""Replay a student's own function in the player."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ...generators.chance import seed_text
from ...maze import OPEN, Maze, MazeError, require_maze
from ...trace import Trace
from ...trace.carving import checked_size
from ..running.arguments import (
    GENERATOR,
    SEARCH,
    fitting_form,
    generator_arguments,
    search_arguments,
)
from ..running.faults import grid_fault, returned_grid
from ..running.job import Job, Run
from ..running.packing import name_of
from ..running.runner import Runner
from .follower import follower
from .observation import Followed, observation
from .replay import dug_at, replay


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
        rows, cols = maze.rows, maze.cols
        arguments = search_arguments(fitting_form(solver, SEARCH), maze)
    elif maze is not None or np.shape(size) != (2,):
        raise MazeError("Give a maze to watch a search, or size=(rows, cols) to watch a generator.")
    else:
        rows, cols = checked_size(*size)
        seed = seed if isinstance(seed, str) else int(seed_text(seed) or 0)
        fitting_form(solver, GENERATOR)
        arguments = generator_arguments(rows, cols, seed)
    cells = rows * cols
    job = Job(
        arguments,
        observer=follower(maze or (rows, cols), stack),
        max_lines=1_500_000 + 150 * cells,
        seconds=15 + cells / 1500,
        megabytes=min(600 + cells // 100, 2000),
        recursion_limit=sys.getrecursionlimit(),
    )
    with Runner(solver) as runner:
        run = runner.run(job)
    followed = observation(run).followed
    print(run.printed, end="")

    name = name_of(solver)
    if not followed and (stack or run.ending == "returned"):
        raise MazeError(
            f"{name} has no variable {stack!r} that holds cells. Check the name in stack=."
            if stack
            else f"Could not tell which variable is the stack in {name}: no list, deque, stack or "
            f"recursive call holds the cells of a search. Name it, as in stack='todo'."
        )
    if not stack and (rival := _rival(followed)):
        print(
            f"Could not tell whether {followed[0].variable} or {rival} is the stack. "
            f"This shows the first. For the other, add stack={rival!r}."
        )
    elif not stack and maze and _is_only_the_result(followed, maze):
        print(
            f"Could not tell which variable is the stack. This shows {followed[0].variable}, "
            "which may be only the result. For another, add stack='its_name'."
        )
    return replay(name, run, maze or _dug_maze(name, run, rows, cols), digs=maze is None)


def _rival(followed: list[Followed]) -> str | None:
    """A second container that is just as likely to be the stack, and tells another story."""
    likely = [
        one
        for one in followed
        if one.begins_at_an_end and one.was_popped and one.is_one_object and not one.is_calls
    ]
    stories = [[event[:2] for event in one.events] for one in likely]
    rivals = (
        one.variable
        for one, story in zip(likely, stories)
        if story != stories[0] and one.variable != likely[0].variable
    )
    return next(rivals, None) if likely and likely[0] is followed[0] else None


def _is_only_the_result(followed: list[Followed], maze: Maze) -> bool:
    """Is the likeliest container one that begins at the goal, and is never popped?"""
    return any(not one.was_popped and one.events[0][1] != maze.start for one in followed[:1])


def _dug_maze(name: str, run: Run, rows: int, cols: int) -> Maze:
    """The grid that a generator returned or, after a crash, the rooms that it had pushed."""
    if run.ending == "returned":
        if fault := grid_fault(run, rows, cols):
            raise MazeError(f"{name} {fault.words}.")
        return Maze(returned_grid(run))
    followed = observation(run).followed
    grid = np.ones((rows, cols), np.int8)
    for cell in dug_at(followed[0].events if followed else [], grid.shape) or [(1, 1)]:
        grid[cell] = OPEN
    return Maze(grid)
