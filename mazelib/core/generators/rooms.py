"""The grid that a generator digs in."""

from collections.abc import Iterator

import numpy as np

from ..maze import DIRECTIONS, OPEN, WALL, Cell, Grid
from .chance import Chance

# A step is (what happened, to which cell). A number, such as a run's length, may follow those two.
Steps = Iterator[tuple[str, Cell] | tuple[str, Cell, int]]

FIRST_ROOM = (1, 1)
TWO_AWAY = [(2 * down, 2 * right) for down, right in DIRECTIONS.values()]  # from room to room


class RoomGrid:
    """Solid wall, with a room to be dug wherever the row and the column are both odd.

    >>> grid = RoomGrid(3, 5)
    >>> grid.dig((1, 1))
    >>> grid.dig_to((1, 1), (1, 3))
    >>> grid.to_array().tolist()
    [[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 1, 1, 1, 1]]
    """

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.room_rows = range(1, rows - 1, 2)
        self.room_cols = range(1, cols - 1, 2)
        self._bottom, self._right = rows - 1, cols - 1  # the outer wall
        self._cells = [bytearray([WALL]) * cols for _ in range(rows)]

    def rooms(self) -> Iterator[Cell]:
        """Every room, in reading order."""
        for row in self.room_rows:
            for col in self.room_cols:
                yield row, col

    def inner_walls(self) -> list[Cell]:
        """The walls that still stand between two rooms, in reading order."""
        walls = []
        for row in range(1, self.room_rows[-1] + 1):
            for col in range(1 + row % 2, self.room_cols[-1] + 1, 2):
                if self._cells[row][col] == WALL:
                    walls.append((row, col))
        return walls

    def is_inside(self, row: int, col: int) -> bool:
        """Is this cell inside the outer wall?"""
        return 0 < row < self._bottom and 0 < col < self._right

    def is_undug(self, row: int, col: int) -> bool:
        """Is this cell inside the outer wall, and not dug yet?"""
        return 0 < row < self._bottom and 0 < col < self._right and self._cells[row][col] == WALL

    def neighbors(self, room: Cell) -> list[Cell]:
        """The rooms two cells away, dug or not, in the order up, down, left, right."""
        around = [(room[0] + down, room[1] + right) for down, right in TWO_AWAY]
        return [(row, col) for row, col in around if self.is_inside(row, col)]

    def undug_neighbors(self, room: Cell) -> list[Cell]:
        """The neighboring rooms that are still wall."""
        return [(row, col) for row, col in self.neighbors(room) if self._cells[row][col] == WALL]

    def dug_neighbors(self, room: Cell) -> list[Cell]:
        """The neighboring rooms that are part of the maze."""
        return [(row, col) for row, col in self.neighbors(room) if self._cells[row][col] == OPEN]

    def random_neighbor(self, room: Cell, chance: Chance) -> Cell:
        """Any neighboring room, dug or not, each with the same chance."""
        while True:
            down, right = chance.choice(TWO_AWAY)
            if self.is_inside(room[0] + down, room[1] + right):
                return room[0] + down, room[1] + right

    def dig(self, cell: Cell) -> None:
        """Make a cell open."""
        self._cells[cell[0]][cell[1]] = OPEN

    def dig_to(self, here: Cell, there: Cell) -> None:
        """Dig the room `there`, and the door half way between it and `here`."""
        row, col = there
        self._cells[(here[0] + row) // 2][(here[1] + col) // 2] = OPEN
        self._cells[row][col] = OPEN

    def fill(self, top_left: Cell, bottom_right: Cell, value: int) -> None:
        """Make every cell of a rectangle OPEN or WALL. Both corners are part of it."""
        (top, left), (bottom, right) = top_left, bottom_right
        values = bytearray([value]) * (right - left + 1)
        for row in self._cells[top : bottom + 1]:
            row[left : right + 1] = values

    def to_array(self) -> Grid:
        """A copy of the grid as it stands."""
        return np.array(self._cells, np.int8)
