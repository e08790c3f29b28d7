"""Walls that a generator keeps in grids of their own, such as `east` and `south`."""

from bisect import bisect_left
from typing import NamedTuple

from ...core.maze import Cell
from .board import Board
from .candidates import Candidate
from .grids import starts_blank

FEWEST_DOORS = 2


class Walls(NamedTuple):
    """One cell of `grid` stands for the wall between a room and the next one along `way`."""

    grid: Board
    way: Cell  # (1, 0) or (0, 1)
    offset: Cell  # from the first of those rooms to that cell

    def doors_at(self, step: int) -> set[tuple[Cell, Cell]]:
        """The room and the way of each wall that has come down."""
        cells = (write.cell for write in self.grid.writes if write.step <= step)
        return {((row - self.offset[0], col - self.offset[1]), self.way) for row, col in cells}


def find_walls(grids: list[Board], stack: Candidate | None) -> list[Walls]:
    """Grids whose every write comes just before a move, and in the same place beside it."""
    if not stack or not stack.score or not stack.is_route:
        return []
    sources = stack.history.sources(len(stack.cells))
    found = []
    for grid in grids:
        places = set()
        for write in grid.writes if starts_blank(grid) else ():
            entry = bisect_left(stack.history.steps, write.step)
            below = sources[entry][0] if entry < len(sources) else None
            ends = [] if below is None else [stack.cells[below], stack.cells[entry]]
            places.add(_place(write.cell, sorted(filter(None, ends))))
        if len(places) == 1 and len(grid.writes) >= FEWEST_DOORS and (place := places.pop()):
            found.append(Walls(grid, *place))
    return found if {walls.way for walls in found} == {(0, 1), (1, 0)} else []


def _place(cell: Cell, ends: list[Cell]) -> tuple[Cell, Cell] | None:
    if len(ends) != 2:
        return None
    (row, col), (next_row, next_col) = ends
    way = next_row - row, next_col - col
    return (way, (cell[0] - row, cell[1] - col)) if way in ((0, 1), (1, 0)) else None
