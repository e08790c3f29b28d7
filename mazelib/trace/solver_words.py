"""The words of the searches. Those that never vary stand in solver_words.toml."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..maze import DIRECTIONS, OPEN, Cell, Maze
from ..words import pluralize
from .log import Log
from .narration import Narration, read_narration
from .trace import Outcome, State


def narration_of(algorithm: str, directions: list[str]) -> Narration | None:
    """A search's words when it tries the directions in this order, or None if it has none."""
    words = read_narration("solver_words.toml", algorithm)
    if words is None or algorithm != "dfs":
        return words
    kinds = dict(words.kinds)
    for name in ("push", "pop"):
        kinds[name] = replace(kinds[name], reason=partial(_dfs_reason, directions))
    return replace(words, kinds=kinds, note=partial(_dfs_note, directions))


def ending(
    algorithm: str, maze: Maze, log: Log, route: NDArray[np.int16] | None
) -> tuple[Outcome, str]:
    """How a search ended, in a word and in a sentence."""
    if route is None and algorithm == "wall_follower":
        stuck = "has gone round in a circle" if len(log) > 1 else "is walled in and cannot step"
        remark = "This rule can miss a route that exists."
        return "gave_up", f"The walker {stuck}, so it gives up. {remark}"
    if route is None:
        return "no_path", log.narration.no_path
    words = log.narration.found
    if algorithm == "dead_end_filling":
        left = np.count_nonzero(maze.grid == OPEN) - np.count_nonzero(log.dead_end_flags())
        if left > len(route):
            words = "More than a route is left, so a breadth-first search picks one from it:"
    return "found", f"{words} {pluralize(len(route), 'cell')}."


def _dfs_reason(directions: list[str], state: State, tried_before: int) -> str:
    """What the top saw. The step recorded how many open neighbors it had tried before."""
    maze = state.trace.maze
    top = state.cell if state.action == "pop" else state.trace[state.pushed_at[-2]].cell
    seen = []
    for direction in directions:
        cell = _beside(top, direction)
        if tried_before > 0:
            if maze.is_open(cell):
                tried_before -= 1
        elif cell == state.cell:
            seen.append(f"{direction} is open")
            return f"{', '.join(seen).capitalize()}: push {cell}."
        elif maze.is_open(cell):
            seen.append(f"{direction} is visited")
        else:
            seen.append(f"{direction} is {'a wall' if maze.in_bounds(cell) else 'off the grid'}")
    looked = ", ".join(seen).capitalize() or "All four directions are tried"
    return f"{looked}: {top} is a dead end, so pop it."


def _dfs_note(directions: list[str], state: State, index: int) -> str:
    """The direction that an entry tries next: the one after that of the last cell it pushed."""
    cell = state.trace[state.pushed_at[index]].cell
    if index + 1 < len(state.pushed_at):
        child = state.trace[state.pushed_at[index + 1]].cell
    elif state.action == "pop":
        child = state.cell
    else:
        return "the goal" if cell in state.trace.maze.goals else f"next: {directions[0]}"
    tried = [_beside(cell, direction) for direction in directions].index(child) + 1
    return f"next: {directions[tried]}" if tried < len(directions) else "all four tried"


def _beside(cell: Cell, direction: str) -> Cell:
    down, right = DIRECTIONS[direction]
    return cell[0] + down, cell[1] + right
