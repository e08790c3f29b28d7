"""What is done to a maze after any generator: loops, the entrance and the exit."""

from typing import Any

from ..maze import Cell, MazeError, as_cell
from .chance import Chance
from .rooms import RoomGrid, Steps


def open_loops(grid: RoomGrid, chance: Chance, share: float) -> Steps:
    """Open a share of the standing walls between rooms, and at least one."""
    walls = grid.inner_walls()
    wanted = max(1, round(share * len(walls)))
    for _ in range(min(wanted, len(walls))):
        wall = chance.take(walls)
        grid.dig(wall)
        yield "loop", wall


def doorway(grid: RoomGrid, value: Any, role: str) -> list[Cell]:
    """The cells to dig from a cell of the border to the room beside it, the outermost first.

    There are two of them in the bottom or right wall at an even size, since that wall is thick.
    """
    row, col = as_cell(value, role)
    last_row, last_col = grid.room_rows[-1], grid.room_cols[-1]
    if (row == 0 and col in grid.room_cols) or (col == 0 and row in grid.room_rows):
        return [(row, col)]
    if row == grid.rows - 1 and col in grid.room_cols:
        return [(inner, col) for inner in range(row, last_row, -1)]
    if col == grid.cols - 1 and row in grid.room_rows:
        return [(row, inner) for inner in range(col, last_col, -1)]
    raise MazeError(
        f"The {role} {(row, col)} must be on the border, beside a room. Take row 0 or "
        f"{grid.rows - 1} with an odd col up to {last_col}, or col 0 or {grid.cols - 1} with an "
        f"odd row up to {last_row}."
    )
