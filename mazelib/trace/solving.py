"""`solve`: give a maze to one of the searches as a graph, and record the run."""

import inspect
from collections.abc import Callable
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from ..core.graph import GridGraph
from ..core.maze import DIRECTIONS, OPEN, WALL, Maze, MazeError, require_maze
from ..core.measures import manhattan_to_goals, measure
from ..core.solvers import SOLVERS
from .maze_trace import USUAL_ORDER, MazeTrace
from .recorder import StepRecorder
from .solver_words import ending, narration_of
from .source_narration import SourceNarrator

# These keep a run under 2.5 GB. The first allows two steps for each cell of the largest maze.
# A* keeps more for each cell, so its limit allows that only where half of the cells are walls.
MAX_STEPS, MAX_ASTAR_STEPS = 34_000_000, 17_000_000
SWAP_HINT = "With wall and open swapped there would be a path. If 0 means a wall, add wall=0."


def solve(maze: Maze, algorithm: str = "dfs", order: str = "UDLR") -> MazeTrace:
    """Search the maze, trying Up, Down, Left and Right in `order`.

    >>> solve(Maze([[0, 1], [0, 0]])).path
    [(0, 0), (1, 0), (1, 1)]
    >>> solve(Maze([[0, 1, 0]])).outcome
    'no_path'
    """
    if algorithm not in SOLVERS:
        raise MazeError(f"There is no solver {algorithm!r}. Choose from: {', '.join(SOLVERS)}.")
    directions = _directions(order)
    graph = GridGraph(require_maze(maze).grid, directions)
    solver = getattr(import_module(f"..core.solvers.{algorithm}", __package__), algorithm, None)
    if not inspect.isgeneratorfunction(solver):
        raise MazeError(f"{algorithm}.py needs a function {algorithm} that has a `yield` in it.")
    search = solver(**_arguments(solver, maze, graph, directions))

    recorder = StepRecorder(MAX_ASTAR_STEPS if algorithm == "astar" else MAX_STEPS)
    narration = narration_of(algorithm, directions)
    if narration is None:
        narrator = SourceNarrator(solver)
        nodes = recorder.run(narrator.follow(search))
        narration = narrator.narration()
    else:
        nodes = recorder.run(search)

    route = graph.cells(nodes) if nodes else None
    if route is not None and not _is_route(route, maze):
        raise MazeError(f"{algorithm} must return the cells from the start to a goal, or None.")
    log = recorder.to_log(narration, graph, reached_goal=route is not None)
    outcome, summary = ending(algorithm, maze, log, route)
    if route is None and _only_swapped_has_path(maze):
        summary = f"{summary} {SWAP_HINT}"
    return MazeTrace(maze, log, outcome, summary, route, order=order.upper())


def _directions(order: str) -> list[str]:
    if not isinstance(order, str) or sorted(order.upper()) != sorted(USUAL_ORDER):
        raise MazeError(
            f"The order {order!r} must have each of U, D, L and R once, such as 'RDLU'."
        )
    by_letter = {direction[0]: direction for direction in DIRECTIONS}
    return [by_letter[letter] for letter in order.lower()]


def _arguments(
    solver: Callable[..., object], maze: Maze, graph: GridGraph, directions: list[str]
) -> dict[str, object]:
    """Return what the solver asks for by the names of its parameters."""
    goals = {graph.node(goal) for goal in maze.goals}
    offered: dict[str, object] = {
        "start": graph.node(maze.start),
        "is_goal": goals.__contains__,
        "neighbors": graph.neighbors,
        "cells": graph.open_nodes(),
        "look": graph.look,
        "directions": directions,
    }
    wanted = inspect.signature(solver).parameters
    for name, parameter in wanted.items():
        if name not in [*offered, "guess"] and parameter.default is parameter.empty:
            raise MazeError(f"A solver cannot ask for {name!r}, only: {', '.join(offered)}, guess.")
    if "guess" in wanted:
        offered["guess"] = np.pad(manhattan_to_goals(maze), 1).ravel().item
    return {name: value for name, value in offered.items() if name in wanted}


def _is_route(cells: NDArray[np.int16], maze: Maze) -> bool:
    """Return whether these cells lead from the start to a goal, one move at a time."""
    if cells.ndim != 2 or tuple(cells[0]) != maze.start or tuple(cells[-1]) not in maze.goals:
        return False
    return bool((abs(np.diff(cells, axis=0)).sum(axis=1, dtype=np.int16) == 1).all())


def _only_swapped_has_path(maze: Maze) -> bool:
    """Return whether a maze has no path, but would have one if 0 were the wall."""
    border = maze.grid.copy()
    border[1:-1, 1:-1] = WALL
    ends = [maze.start, *maze.goals]
    for end in ends:
        border[end] = WALL
    if border.all() and min(border.shape) > 2:
        return False  # swapped, its outer wall would be a path round any maze at all
    if not maze.grid.any():
        return False
    if maze == Maze(maze.grid):  # it has the default start and goal, which depend on the walls
        swapped = Maze(maze.grid, wall=0)
    else:
        grid = 1 - maze.grid
        for end in ends:
            grid[end] = OPEN
        swapped = Maze(grid, maze.start, maze.goals)
    return bool(measure(swapped).route_length) and measure(maze).route_length is None
