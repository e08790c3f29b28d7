"""The Aldous-Broder algorithm, which gives every possible maze the same chance."""

from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps


def aldous_broder(grid: RoomGrid, chance: Chance) -> Steps:
    """Wander at random, and dig into each room the first time that the walk enters it."""
    here = FIRST_ROOM
    grid.dig(here)
    yield "dig", here
    undug_rooms = len(grid.room_rows) * len(grid.room_cols) - 1
    while undug_rooms > 0:
        room = grid.random_neighbor(here, chance)
        if grid.is_undug(*room):
            grid.dig_to(here, room)
            undug_rooms -= 1
            yield "dig", room
        else:
            yield "move", room
        here = room
