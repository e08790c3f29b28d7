"""Depth-first digging, with a stack.

Each `yield` hands one step to the player, and then the digger carries on from that line.
`grid` is the solid wall that it digs in (rooms.py), and `chance` makes its random choices.
`ml.generate` opens the entrance and the exit afterwards. You can skip the types after `:` and `->`.
"""

from itertools import permutations

from .chance import Chance
from .rooms import FIRST_ROOM, TWO_AWAY, RoomGrid, Steps

# The moves to the next room are (-2, 0), (2, 0), (0, -2) and (0, 2). These are their 24 orders.
# To take the first undug room in a random order is to choose one of the undug rooms at random.
ORDERS = list(permutations(TWO_AWAY))


def dfs(grid: RoomGrid, chance: Chance) -> Steps:
    """Dig on from the newest room, and back up when it has no undug neighbor."""
    grid.dig(FIRST_ROOM)
    stack = [FIRST_ROOM]
    yield "push", FIRST_ROOM
    while stack:
        top = stack[-1]
        top_row, top_col = top
        for down, right in chance.choice(ORDERS):  # look around in a random order
            row, col = top_row + down, top_col + right
            if grid.is_undug(row, col):
                room = (row, col)
                grid.dig_to(top, room)
                stack.append(room)
                yield "push", room
                break
        else:  # a `for` loop's `else` runs if there was no `break`: the top is a dead end
            stack.pop()
            yield "pop", top
