"""The ground that a generator digs in, and its source of chance."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from ..board import Board
from ..maze import OPEN, WALL

T = TypeVar("T")
Steps = Iterator[tuple[int, int]]  # each is (which of the script's moves, on which spot)


class Site(Board):
    """Solid wall, with a room to be dug wherever the row and the column are both odd.

    `random()` is the only source of chance, because Python promises the same numbers from it
    in every version, and does not promise that of `choice` or `shuffle`.
    """

    def __init__(self, rows: int, cols: int, random: Callable[[], float]) -> None:
        super().__init__(np.full((rows, cols), WALL, np.int8))
        self.random = random
        self.rows_of_rooms = [
            range(self.spot((row, 1)), self.spot((row, cols - 1)), 2)
            for row in range(1, rows - 1, 2)
        ]
        self.first = self.spot((1, 1))
        self.strides = [2 * offset for offset in self.offsets.values()]  # from room to room
        self.undug = bytearray(len(self.marks))  # 1 at each room that has not been reached
        for row in self.rows_of_rooms:
            self.undug[row.start : row.stop : 2] = bytes([1]) * len(row)
        self.is_room = bytes(self.undug)

    def dig(self, room: int, to: int) -> None:
        """Open the room `to`, and the wall between it and `room`."""
        self.marks[to] = self.marks[(room + to) // 2] = OPEN
        self.undug[to] = False

    def undug_around(self, room: int) -> list[int]:
        """The neighboring rooms that have not been reached."""
        undug = self.undug
        return [room + stride for stride in self.strides if undug[room + stride]]

    def dug_around(self, room: int) -> list[int]:
        """The neighboring rooms that are part of the maze."""
        is_room, marks = self.is_room, self.marks
        return [
            near for stride in self.strides if is_room[near := room + stride] and not marks[near]
        ]

    def inner_walls(self) -> list[int]:
        """The walls that still stand between two rooms, in reading order."""
        rooms, below = np.frombuffer(self.is_room, bool), self.width
        between = (np.roll(rooms, 1) & np.roll(rooms, -1)) | (
            np.roll(rooms, below) & np.roll(rooms, -below)
        )
        return np.flatnonzero(between & np.frombuffer(self.marks, bool)).tolist()

    def choose(self, options: Sequence[T]) -> T:
        """One of the options, at random."""
        return options[int(self.random() * len(options))]

    def take(self, options: list[int]) -> int:
        """Remove one of the options at random, and return it."""
        index = int(self.random() * len(options))
        options[index], options[-1] = options[-1], options[index]
        return options.pop()
