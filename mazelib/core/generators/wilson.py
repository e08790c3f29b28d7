"""Wilson's algorithm, which gives every possible maze the same chance."""

from ..maze import Cell
from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps


def wilson(grid: RoomGrid, chance: Chance) -> Steps:
    """From each undug room, wander to the maze, erase the loops, and dig what is left."""
    grid.dig(FIRST_ROOM)
    yield "dig", FIRST_ROOM
    for here in grid.rooms():
        walk: list[Cell] = []
        on_walk: set[Cell] = set()  # the same rooms, for a quick look-up
        while grid.is_undug(*here):
            if here in on_walk:  # the walk has run into itself
                while walk[-1] != here:
                    on_walk.remove(walk[-1])
                    yield "erase", walk.pop()
            else:
                walk.append(here)
                on_walk.add(here)
                yield ("set out" if len(walk) == 1 else "wander"), here
            here = grid.random_neighbor(here, chance)
        while walk:  # it has met the maze, so dig back along it
            room = walk.pop()
            grid.dig_to(here, room)
            here = room
            yield "dig", here
