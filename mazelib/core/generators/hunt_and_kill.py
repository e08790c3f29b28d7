"""Hunt and kill: depth-first digging with no stack."""

from .chance import Chance
from .rooms import RoomGrid, Steps


def hunt_and_kill(grid: RoomGrid, chance: Chance) -> Steps:
    """Dig until stuck, then start again from the first undug room."""
    for here in grid.rooms():
        if not grid.is_undug(*here):
            continue
        entries = grid.dug_neighbors(here) or [here]  # the first room is dug alone
        grid.dig_to(chance.choice(entries), here)
        yield "hunt", here
        while options := grid.undug_neighbors(here):
            room = chance.choice(options)
            grid.dig_to(here, room)
            here = room
            yield "dig", here
