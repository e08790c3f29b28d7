"""Kruskal's algorithm, which joins regions all over the grid until one is left."""

from .chance import Chance
from .regions import Regions
from .rooms import FIRST_ROOM, RoomGrid, Steps


def kruskal(grid: RoomGrid, chance: Chance) -> Steps:
    """Open the walls in random order, except those that would make a loop."""
    for room in grid.rooms():
        grid.dig(room)
    yield "dig rooms", FIRST_ROOM
    regions = Regions()
    walls = grid.inner_walls()
    while walls:
        wall = row, col = chance.take(walls)
        if row % 2 == 1:
            first, second = (row, col - 1), (row, col + 1)
        else:
            first, second = (row - 1, col), (row + 1, col)
        if regions.find(first) == regions.find(second):
            yield "keep", wall
        else:
            regions.union(first, second)
            grid.dig(wall)
            yield "open", wall
