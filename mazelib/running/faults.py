"""Find what is wrong with one answer. These functions describe symptoms, and not causes."""

import linecache
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from ..core.maze import OPEN, WALL, Cell, Maze
from ..core.measures import manhattan, measure
from ..trace.words import pluralize
from .job import Run


class Symptom(Enum):
    """The ways in which one answer can be wrong."""

    CRASHED = "it raised an exception"
    ENDLESS = "it was stopped, or recursed without end"
    WRONG_TYPE = "the value is not the kind of thing that was asked for"
    GAVE_UP = "it says that there is no path, but there is one"
    FALSE_YES = "it says that there is a path, but there is none"
    OUTSIDE = "the path leaves the grid"
    WALL = "the path has a wall in it"
    WRONG_END = "the path begins or ends in the wrong place"
    JUMP = "two cells that follow each other are not neighbors"
    REPEAT = "the path has a cell twice"
    TOO_LONG = "there is a shorter path"
    WRONG_SIZE = "the grid has other rows or columns than were asked for"
    SOLID = "the grid has no open cell"


class Fault(NamedTuple):
    """A symptom, its description as the rest of a sentence "It …", and the cell that shows it."""

    symptom: Symptom
    description: str
    cell: Cell | None = None


def returned_cells(run: Run) -> list[Cell] | None:
    """Return the cells that a run returned, or None if its value is no collection of cells."""
    if not isinstance(run.value, list | tuple | set | frozenset):
        return None
    if all(_is_sequence(item) and list(map(type, item)) == [int, int] for item in run.value):
        return [(row, col) for row, col in run.value]
    return None


def returned_path(run: Run) -> list[Cell] | None:
    """Return the cells that a run returned in order, or None if there are none."""
    if not _is_sequence(run.value):
        return None
    return returned_cells(run) or None


def returned_grid(run: Run) -> list[list[int]] | None:
    """Return the rows of integers that a run returned, or None if it returned anything else."""
    rows = run.value.grid.tolist() if isinstance(run.value, Maze) else run.value
    if not (_is_sequence(rows) and all(map(_is_sequence, rows))):
        return None
    if all(type(value) is int or value in (OPEN, WALL) for row in rows for value in row):
        return [[int(value) for value in row] for row in rows]
    return None


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple)


def how_it_failed(run: Run) -> str:
    """Return how a run crashed or was stopped, as the rest of a sentence "It …"."""
    if run.ending == "stopped":
        return f"{run.why}, so it was stopped"
    line = linecache.getline(run.place.file, run.place.line).strip() if run.place else ""
    return f"{run.why} at `{line[:120]}`" if line else run.why


def ending_fault(run: Run) -> Fault | None:
    """Return the fault of a run that crashed or was stopped, or None if it returned."""
    if run.ending == "returned":
        return None
    is_endless = run.ending == "stopped" or run.error == "RecursionError"
    return Fault(Symptom.ENDLESS if is_endless else Symptom.CRASHED, how_it_failed(run))


def search_fault(run: Run, maze: Maze) -> Fault | None:
    """Return what is wrong with a search's answer, or None.

    In a maze with several goals, a search may look for any of them, or only for the first.
    """
    if fault := ending_fault(run):
        return fault
    if path := returned_path(run):
        return path_fault(path, maze)
    if run.value is not None and returned_cells(run) != []:
        shown = "a set, which has no order" if returned_cells(run) else run.shown
        wanted = "a list of (row, col) cells, or None where there is no path"
        return Fault(Symptom.WRONG_TYPE, f"returned {shown}. It should return {wanted}")
    if measure(maze).distances[maze.goal] >= 0:
        return Fault(Symptom.GAVE_UP, f"returned {run.shown}, but there is a path")
    return None


def path_fault(path: list[Cell], maze: Maze) -> Fault | None:
    """Return what is wrong with a path, or None if it leads to a goal with no cell twice."""

    def fault(symptom: Symptom, description: str, cell: Cell | None = None) -> Fault:
        return Fault(symptom, f"returned a path {description}", cell)

    for cell in path:
        if not maze.in_bounds(cell):
            return fault(Symptom.OUTSIDE, f"through {cell}, outside the grid", cell)
        if not maze.is_open(cell):
            return fault(Symptom.WALL, f"through {cell}, which is a wall", cell)
    if path[0] != maze.start:
        return fault(Symptom.WRONG_END, f"that begins at {path[0]}, not at {maze.start}")
    for here, there in pairwise(path):
        if manhattan(here, there) > 1:
            return fault(Symptom.JUMP, f"that jumps from {here} to {there}", there)
    seen = set()
    for cell in path:
        if cell in seen:
            return fault(Symptom.REPEAT, f"that has {cell} twice", cell)
        seen.add(cell)
    if path[-1] not in maze.goals:
        return fault(Symptom.WRONG_END, f"that ends at {path[-1]}, not at {maze.goal}")
    return None


def grid_fault(run: Run, rows: int, cols: int) -> Fault | None:
    """Return what is wrong with a grid's size or values, or None if nothing is."""
    if fault := ending_fault(run):
        return fault
    if (grid := returned_grid(run)) is None:
        return Fault(Symptom.WRONG_TYPE, f"returned {run.shown}, not a list of rows of 0 and 1")
    widths = sorted({len(row) for row in grid}) or [0]
    if (len(grid), widths) != (rows, [cols]):
        shape = f"{pluralize(len(grid), 'row')} of {' or '.join(map(str, widths))} cells"
        return Fault(Symptom.WRONG_SIZE, f"returned {shape}")
    values = {value for row in grid for value in row}
    if unexpected := values - {OPEN, WALL}:
        description = f"returned a grid that holds {min(unexpected)}, not only 0 and 1"
        return Fault(Symptom.WRONG_TYPE, description)
    return None if OPEN in values else Fault(Symptom.SOLID, "returned solid wall")
