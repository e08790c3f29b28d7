"""The narration of the searches. The text that never varies is in solver_words.toml."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..core.maze import DIRECTIONS, OPEN, Cell, Maze
from .log import Log
from .maze_trace import MazeState
from .narration import Narration, read_narration
from .trace import Outcome
from .words import pluralize


def narration_of(algorithm: str, directions: list[str]) -> Narration | None:
    """Return a search's narration for this order of directions, or None if it has none."""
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
    """Return how a search ended, in a word and in a sentence."""
    if route is None and algorithm == "wall_follower":
        stuck = "has gone round in a circle" if len(log) > 1 else "is walled in and cannot step"
        remark = "This rule can miss a path that exists."
        return "gave_up", f"The walker {stuck}, so it gives up. {remark}"
    if route is None:
        return "no_path", log.narration.no_path
    words = log.narration.found
    if algorithm == "dead_end_filling":
        left = np.count_nonzero(maze.grid == OPEN) - np.count_nonzero(log.dead_end_flags())
        if left > len(route):
            words = "More than a path is left, so a breadth-first search picks one from it:"
    return "found", f"{words} {pluralize(len(route), 'cell')}."


def _dfs_reason(directions: list[str], state: MazeState, _: int) -> str:
    """Return the sentence for a push or a pop: what lies in each direction that was tried."""
    maze, before = state.trace.maze, state.trace[state.step - 1]
    top = state.cell if state.action == "pop" else state.trace[state.pushed_at[-2]].cell
    if before.action == "pop":  # the search is back from one of the top's neighbors
        directions = _directions_after(directions, top, before.cell)
    seen = []
    for direction in directions:
        cell = _beside(top, direction)
        if cell == state.cell:
            seen.append(f"{direction} is open")
            return f"{', '.join(seen).capitalize()}: push {cell}."
        if maze.is_open(cell):
            seen.append(f"{direction} is visited")
        else:
            seen.append(f"{direction} is {'a wall' if maze.in_bounds(cell) else 'off the grid'}")
    looked = ", ".join(seen).capitalize() or "All four directions are tried"
    return f"{looked}: {top} is a dead end, so pop it."


def _dfs_note(directions: list[str], state: MazeState, index: int) -> str:
    """Return a note with the direction that a cell on the stack will try next."""
    cell = state.trace[state.pushed_at[index]].cell
    if index + 1 < len(state.pushed_at):
        child = state.trace[state.pushed_at[index + 1]].cell
    elif state.action == "pop":
        child = state.cell
    else:
        return "the goal" if cell in state.trace.maze.goals else f"next: {directions[0]}"
    untried = _directions_after(directions, cell, child)
    return f"next: {untried[0]}" if untried else "all four tried"


def _directions_after(directions: list[str], cell: Cell, child: Cell) -> list[str]:
    """Return the directions that come after the one from a cell to its child."""
    neighbors = [_beside(cell, direction) for direction in directions]
    return directions[neighbors.index(child) + 1 :]


def _beside(cell: Cell, direction: str) -> Cell:
    down, right = DIRECTIONS[direction]
    return cell[0] + down, cell[1] + right
