"""Replay a student's own function in the player."""

import sys
from collections.abc import Callable

import numpy as np

from ..core.generators.chance import seed_text
from ..core.maze import OPEN, Maze, MazeError, require_maze
from ..running.arguments import (
    GENERATOR,
    SEARCH,
    fitting_form,
    generator_arguments,
    search_arguments,
)
from ..running.blanks import is_blank
from ..running.faults import grid_fault, returned_grid
from ..running.job import Job, Run
from ..running.pickling import name_of
from ..running.runner import Runner
from ..trace.carving import carve, checked_size, generate
from ..trace.maze_trace import MazeTrace
from ..trace.solving import solve
from .interpret.function_recorder import observer_for
from .interpret.observation import Observation, observation
from .interpret.replay import dug_at, replay

# The limits of a run, and how they grow with its maze.
LINES, LINES_PER_CELL = 1_500_000, 150
SECONDS, CELLS_PER_SECOND = 15, 1500
MEGABYTES, CELLS_PER_MEGABYTE, MAX_MEGABYTES = 600, 100, 2000


def watch(
    solver: Callable[..., object],
    maze: Maze | None = None,
    stack: str | None = None,
    *,
    size: tuple[int, int] | None = None,
    seed: int | str = 0,
) -> MazeTrace:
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
    if solver in (solve, carve, generate):
        raise MazeError(
            f"{name_of(solver)} is the library's own. "
            "To step through it, use Player(solve(maze)) or Player(carve(rows, cols))."
        )
    if size is None:
        maze = require_maze(maze)
        if algorithm := _our_algorithm(solver, "solvers"):
            return solve(maze, algorithm)
        rows, cols = maze.rows, maze.cols
        arguments = search_arguments(fitting_form(solver, SEARCH), maze)
    elif maze is not None or np.shape(size) != (2,):
        raise MazeError("Give a maze to watch a search, or size=(rows, cols) to watch a generator.")
    else:
        rows, cols = checked_size(*size)
        seed = seed if isinstance(seed, str) else int(seed_text(seed) or 0)
        if algorithm := _our_algorithm(solver, "generators"):
            return carve(rows, cols, algorithm, seed)
        fitting_form(solver, GENERATOR)
        arguments = generator_arguments(rows, cols, seed)
    if is_blank(solver):
        raise MazeError(f"{name_of(solver)} has no code yet. Write it, and run its cell again.")
    cells = rows * cols
    job = Job(
        arguments,
        observer=observer_for(maze or (rows, cols), stack, only_stacks=True),
        max_lines=LINES + LINES_PER_CELL * cells,
        seconds=SECONDS + cells / CELLS_PER_SECOND,
        megabytes=min(MEGABYTES + cells // CELLS_PER_MEGABYTE, MAX_MEGABYTES),
        recursion_limit=sys.getrecursionlimit(),
    )
    with Runner(solver) as runner:
        run = runner.run(job)
    print(run.printed, end="")
    name, seen = name_of(solver), observation(run)
    _require_stack(name, run, seen, stack)
    if not stack and (doubt := _doubt(seen, maze)):
        print(doubt)
    return replay(name, run, maze or _dug_maze(name, run, rows, cols), digs=maze is None)


def _our_algorithm(function: Callable[..., object], folder: str) -> str:
    """Return the function's name if it is one of the library's algorithms, or else ""."""
    name = name_of(function)
    return name if getattr(function, "__module__", "") == f"mazelib.core.{folder}.{name}" else ""


def _require_stack(name: str, run: Run, seen: Observation, stack: str | None) -> None:
    """Raise a MazeError if the named stack was not found, or if a finished run showed none."""
    if stack and not seen.stack:
        raise MazeError(
            f"{name} has no variable {stack!r} that holds cells. Check the name in stack=."
        )
    if run.ending == "returned" and not seen.stack:
        raise MazeError(
            f"Could not tell which variable is the stack in {name}: no list, deque, stack or "
            f"recursive call holds the cells of a search. Name it, as in stack='todo'."
        )


def _doubt(seen: Observation, maze: Maze | None) -> str | None:
    """Return a warning if the container that is shown may not be the stack."""
    shown = seen.stack
    if shown is None:
        return None
    frontiers = [
        other for other in seen.containers if other.is_like_a_frontier and not other.is_calls
    ]
    if frontiers and frontiers[0] is shown:
        for other in frontiers[1:]:
            if other.variable != shown.variable and other.steps != shown.steps:
                return (
                    f"Could not tell whether {shown.variable} or {other.variable} is the stack. "
                    f"This shows the first. For the other, add stack={other.variable!r}."
                )
    if maze and not shown.was_popped and shown.events[0].cell != maze.start:
        return (
            f"Could not tell which variable is the stack. This shows {shown.variable}, "
            "which may be only the result. For another, add stack='its_name'."
        )
    return None


def _dug_maze(name: str, run: Run, rows: int, cols: int) -> Maze:
    """Return the grid that a generator made or, after a crash, the rooms that it had pushed."""
    if run.ending == "returned":
        if fault := grid_fault(run, rows, cols):
            raise MazeError(f"{name} {fault.description}.")
        return Maze(returned_grid(run))
    stack = observation(run).stack
    grid = np.ones((rows, cols), np.int8)
    for cell in dug_at(stack.events if stack else [], grid.shape) or [(1, 1)]:
        grid[cell] = OPEN
    return Maze(grid)
