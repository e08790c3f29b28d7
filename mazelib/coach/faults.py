"""What is wrong with one answer on one maze. It states symptoms, and guesses no cause."""

import linecache
from itertools import pairwise
from typing import NamedTuple

from ..maze import Cell, Maze
from ..measures import manhattan, measure
from ..words import pluralize
from .job import Run


class Fault(NamedTuple):
    """A symptom. `words` go on from "It"."""

    kind: str
    words: str
    cell: Cell | None = None


def find_fault(run: Run, maze: Maze, shortest: bool = False) -> Fault | None:
    """None if the answer is right. A search may aim for any goal, or only for the first."""
    if run.ending != "returned":
        return Fault(run.ending, how_it_failed(run))
    if run.value is False or isinstance(run.value, frozenset):
        wanted = "a list of (row, col) cells, or None where there is no path"
        return Fault("no_list", f"returned {run.shown}. It should return {wanted}")
    if run.value is None:
        if measure(maze).distances[maze.goal] < 0:
            return None
        return Fault("gave_up", f"returned {run.shown}, but there is a path")
    fault = path_fault(run.value, maze)
    if fault is None and shortest:
        measures, moves = measure(maze), len(run.value) - 1
        if moves != measures.route_length and (run.value[-1], moves) != (
            maze.goal,
            measures.distances[maze.goal],
        ):
            best = measures.route_length
            return Fault("long", f"took {pluralize(moves, 'move')}, where {best} would do")
    return fault


def path_fault(path: list[Cell], maze: Maze) -> Fault | None:
    """None if the cells are a simple path from the start to a goal."""
    for cell in path:
        if not maze.in_bounds(cell):
            return Fault("outside", f"returned a path through {cell}, outside the grid", cell)
        if not maze.is_open(cell):
            return Fault("wall", f"returned a path through {cell}, which is a wall", cell)
    if path[0] != maze.start:
        return Fault("ends", f"returned a path that begins at {path[0]}, not at {maze.start}")
    for here, there in pairwise(path):
        if manhattan(here, there) > 1:
            return Fault("jump", f"returned a path that jumps from {here} to {there}", there)
    seen = set()
    for cell in path:
        if cell in seen:
            return Fault("repeat", f"returned a path that has {cell} twice", cell)
        seen.add(cell)
    if path[-1] not in maze.goals:
        return Fault("ends", f"returned a path that ends at {path[-1]}, not at {maze.goal}")
    return None


def how_it_failed(run: Run) -> str:
    """Words for a crash or a stop, with the line that crashed."""
    if run.ending == "stopped":
        return f"{run.why}, so it was stopped"
    line = linecache.getline(run.place[0], run.place[2]).strip() if run.place else ""
    return f"{run.why} at `{line[:120]}`" if line else run.why
