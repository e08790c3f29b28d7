"""Sidewinder, which remembers only the run of rooms that it is digging."""

from .chance import Chance
from .rooms import RoomGrid, Steps


def sidewinder(grid: RoomGrid, chance: Chance) -> Steps:
    """Dig runs of rooms to the right, and give each run one way up."""
    last_col = grid.room_cols[-1]
    for row in grid.room_rows:
        run: list[int] = []  # the columns of its rooms, newest first
        for col in grid.room_cols:
            room = (row, col)
            grid.dig(room)
            run.insert(0, col)
            if col != last_col and (row == 1 or chance.heads()):
                grid.dig((row, col + 1))
                yield "extend", room, len(run)
            elif row == 1:
                yield "end top row", room, len(run)
            else:
                grid.dig((row - 1, chance.choice(run)))
                yield "end run", room, len(run)
                run = []
