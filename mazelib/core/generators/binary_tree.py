"""The binary tree algorithm, which needs no memory at all."""

from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps


def binary_tree(grid: RoomGrid, chance: Chance) -> Steps:
    """Join each room to the one above it or the one to its left."""
    for room in grid.rooms():
        row, col = room
        grid.dig(room)
        if room == FIRST_ROOM:
            yield "dig", room
        elif row > 1 and (col == 1 or chance.heads()):
            grid.dig((row - 1, col))
            yield "open up", room
        else:
            grid.dig((row, col - 1))
            yield "open left", room
