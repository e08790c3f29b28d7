"""Recursive division, the one generator that builds walls instead of digging."""

from typing import NamedTuple

from ..maze import Cell
from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps


class Chamber(NamedTuple):
    """An open rectangle. Its length and its width are counted in rooms."""

    corner: Cell  # the top left
    length: int
    width: int
    is_upright: bool  # does its length run down the grid, rather than across?

    def cell(self, along: int, across: int) -> Cell:
        """The cell that lies so many cells from the corner, along the length and across it."""
        row, col = self.corner
        return (row + along, col + across) if self.is_upright else (row + across, col + along)


def division(grid: RoomGrid, chance: Chance) -> Steps:
    """Split the space with a wall that has one gap, and do the same to each half."""
    for row in range(1, grid.room_rows[-1] + 1):
        for col in range(1, grid.room_cols[-1] + 1):
            grid.dig((row, col))
    stack = [Chamber(FIRST_ROOM, len(grid.room_rows), len(grid.room_cols), is_upright=True)]
    yield "push", FIRST_ROOM
    while stack:
        corner, length, width, is_upright = stack.pop()
        if length < width or (length == width and chance.heads()):  # cut the longer side
            length, width, is_upright = width, length, not is_upright
        if width == 1:
            yield "corridor", corner
            continue
        first = Chamber(corner, 1 + chance.below(length - 1), width, is_upright)
        wall = 2 * first.length - 1
        second = Chamber(first.cell(wall + 1, 0), length - first.length, width, is_upright)
        for across in range(2 * width - 1):
            grid.build(first.cell(wall, across))
        grid.dig(first.cell(wall, 2 * chance.below(width)))
        yield "divide", corner
        for half in (second, first):
            if half.length > 1:
                stack.append(half)
                yield "push", half.corner
