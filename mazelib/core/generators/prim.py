"""Prim's algorithm, which grows the maze outward on all sides at once."""

from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps


def prim(grid: RoomGrid, chance: Chance) -> Steps:
    """Add a random one of the rooms that touch the maze, until none is left."""
    frontier = [FIRST_ROOM]
    reached = {FIRST_ROOM}
    yield "add", FIRST_ROOM
    while frontier:
        room = chance.take(frontier)
        entries = grid.dug_neighbors(room) or [room]  # the first room is dug alone
        grid.dig_to(chance.choice(entries), room)
        yield "dig", room
        for neighbor in grid.neighbors(room):
            if neighbor not in reached:
                reached.add(neighbor)
                frontier.append(neighbor)
                yield "add", neighbor
