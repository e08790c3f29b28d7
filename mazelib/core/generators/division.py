"""Recursive division, the one generator that builds walls instead of digging."""

from dataclasses import dataclass

from ..maze import OPEN, WALL, Cell
from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps


@dataclass(slots=True)
class Chamber:
    """An open rectangle. Its length and its width are counted in rooms."""

    corner: Cell  # the top left
    length: int
    width: int
    is_upright: bool  # does its length run down the grid, rather than across?

    def cell(self, along: int, across: int) -> Cell:
        """The cell that lies so many cells from the corner, along the length and across it."""
        row, col = self.corner
        return (row + along, col + across) if self.is_upright else (row + across, col + along)

    def turn(self) -> None:
        """Swap what counts as its length and its width."""
        self.length, self.width, self.is_upright = self.width, self.length, not self.is_upright


def division(grid: RoomGrid, chance: Chance) -> Steps:
    """Split the space with a wall that has one gap, and do the same to each half."""
    last_room = (grid.room_rows[-1], grid.room_cols[-1])
    grid.fill(FIRST_ROOM, last_room, OPEN)
    stack = [Chamber(FIRST_ROOM, len(grid.room_rows), len(grid.room_cols), is_upright=True)]
    yield "push", FIRST_ROOM
    while stack:
        chamber = stack.pop()
        if chamber.length < chamber.width or (chamber.length == chamber.width and chance.heads()):
            chamber.turn()  # so that the wall cuts the longer side
        if chamber.width == 1:
            yield "corridor", chamber.corner
            continue
        first_length = 1 + chance.below(chamber.length - 1)
        wall = 2 * first_length - 1
        grid.fill(chamber.cell(wall, 0), chamber.cell(wall, 2 * chamber.width - 2), WALL)
        grid.dig(chamber.cell(wall, 2 * chance.below(chamber.width)))
        yield "divide", chamber.corner
        for along, length in [(wall + 1, chamber.length - first_length), (0, first_length)]:
            if length > 1:
                half = Chamber(chamber.cell(along, 0), length, chamber.width, chamber.is_upright)
                stack.append(half)
                yield "push", half.corner
