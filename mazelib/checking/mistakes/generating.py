"""Mistakes of a generator."""

import numpy as np

from ...core.maze import OPEN, Cell, Maze, border_openings
from ...core.measures import measure
from .base import Mistake

MIN_OPEN_SHARE = 0.35  # of the inside, for a maze that is dug cell by cell and not by rooms
FEW_ROOMS = 9  # in a maze this small, cells can be dug one by one and still look like rooms


class WrongSize(Mistake):
    name = "wrong_size"
    message = "Your grid has the wrong size."
    hint = (
        "rows and cols count all cells, walls included. Which of them is the outer list's length?"
    )


class IgnoresRng(Mistake):
    name = "ignores_rng"
    message = "Your maze does not follow from the random numbers of rng."
    hint = "Where does each random choice in your code come from?"


class GridMistake(Mistake):
    """A mistake that can be seen in the finished maze."""

    symptom: str  # the rest of a sentence "It …"

    def cells(self, maze: Maze) -> list[Cell]:
        """Return the cells that show the mistake, or [] if the maze does not have it."""
        raise NotImplementedError


class BrokenBorder(GridMistake):
    name = "broken_border"
    message = "The border must be whole, or have just an entrance and an exit."
    hint = "Which rows and columns may hold a room? Compare that with the test in your code."
    symptom = "left the marked gaps in the border"

    def cells(self, maze: Maze) -> list[Cell]:
        gaps = border_openings(maze.grid)
        return [] if len(gaps) == 2 else gaps


class HasLoop(GridMistake):
    name = "has_loop"
    message = "Your maze has a loop, so some cells have two paths between them."
    hint = "Can your code open a wall into a room that is already part of the maze?"
    symptom = "made the marked loop"

    def cells(self, maze: Maze) -> list[Cell]:
        """Return the cells of a loop, which a depth-first search finds when it meets its stack."""
        visited: set[Cell] = set()
        for root in _where(maze.grid == OPEN):
            stack = [] if root in visited else [root]
            while stack:
                visited.add(stack[-1])
                around = maze.neighbors(stack[-1])
                if behind := [stack.index(cell) for cell in around if cell in stack[:-2]]:
                    return stack[max(behind) :]
                if unvisited := [cell for cell in around if cell not in visited]:
                    stack.append(unvisited[0])
                else:
                    stack.pop()
        return []


class SealedRegion(GridMistake):
    name = "sealed_region"
    message = "Part of your maze cannot be reached."
    hint = "Is every room visited? When you enter one, is the wall behind you opened?"
    symptom = "left the marked cells cut off, or never dug them"

    def cells(self, maze: Maze) -> list[Cell]:
        """Return the open cells outside the largest region, and the rooms that were never dug."""
        is_open = maze.grid == OPEN
        inner = [(row + 1, col + 1) for row, col in _where(is_open[1:-1, 1:-1])] or [maze.start]
        origins = dict.fromkeys([inner[0], inner[len(inner) // 2], inner[-1]])
        regions = [measure(Maze(maze.grid, origin, origin)).distances >= 0 for origin in origins]
        sealed = is_open & ~max(regions, key=np.sum)
        rooms = is_open[1::2, 1::2]
        is_by_rooms = not is_open[2:-1:2, 2:-1:2].any() and rooms.size > FEW_ROOMS
        if is_by_rooms or len(inner) < MIN_OPEN_SHARE * is_open[1:-1, 1:-1].size:
            sealed[1::2, 1::2] |= ~rooms
        return _where(sealed)


def _where(flags: np.ndarray) -> list[Cell]:
    """Return the cells whose flag is true."""
    return [(row, col) for row, col in np.argwhere(flags).tolist()]
