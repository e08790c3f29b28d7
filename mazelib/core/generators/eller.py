"""Eller's algorithm, which finishes one row before it looks at the next."""

from itertools import pairwise

from ..maze import Cell
from .chance import Chance
from .regions import Regions
from .rooms import RoomGrid, Steps


def eller(grid: RoomGrid, chance: Chance) -> Steps:
    """Join some rooms of each row, and leave each of its regions a way down."""
    regions = Regions()
    for row in grid.room_rows:
        is_last_row = row == grid.room_rows[-1]
        rooms = [(row, col) for col in grid.room_cols]
        for room in rooms:
            grid.dig(room)
        yield "dig row", rooms[0]
        for left, right in pairwise(rooms):
            wall = (row, left[1] + 1)
            if regions.find(left) == regions.find(right):
                yield "keep", wall
            elif is_last_row or chance.heads():
                regions.union(left, right)
                grid.dig(wall)
                yield "open", wall
            else:
                yield "tails", wall
        if not is_last_row:
            yield from _open_downward(rooms, regions, grid, chance)


def _open_downward(rooms: list[Cell], regions: Regions, grid: RoomGrid, chance: Chance) -> Steps:
    by_region: dict[Cell, list[Cell]] = {}
    for room in rooms:
        by_region.setdefault(regions.find(room), []).append(room)
    for members in by_region.values():
        chosen = [room for room in members if chance.heads()]
        for row, col in chosen or [chance.choice(members)]:  # at least one
            regions.union((row, col), (row + 2, col))
            grid.dig((row + 1, col))
            yield "open down", (row + 1, col)
