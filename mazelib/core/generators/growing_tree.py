"""Growing tree: depth-first digging, with a choice of which room digs next."""

from .chance import Chance
from .rooms import FIRST_ROOM, RoomGrid, Steps

PICKS = ("newest", "oldest", "middle", "random", "mixed")


def growing_tree(grid: RoomGrid, chance: Chance, pick: str = "mixed") -> Steps:
    """Keep a list of active rooms, and let the rule `pick` say which of them digs next."""
    grid.dig(FIRST_ROOM)
    active = [FIRST_ROOM]
    yield "add", FIRST_ROOM
    while active:
        index = _picked_index(pick, len(active), chance)
        options = grid.undug_neighbors(active[index])
        if options:
            room = chance.choice(options)
            grid.dig_to(active[index], room)
            active.append(room)
            yield "add", room, index
        else:
            yield "remove", active.pop(index)


def _picked_index(pick: str, length: int, chance: Chance) -> int:
    if pick == "mixed":
        pick = "newest" if chance.heads() else "random"
    if pick == "newest":
        return length - 1
    if pick == "oldest":
        return 0
    if pick == "middle":
        return length // 2
    return chance.below(length)
