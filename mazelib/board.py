"""The working copy of a grid that the algorithms share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .maze import DIRECTIONS, WALL, Cell, Grid


class Board:
    """A grid laid out as one long row of bytes, with an extra wall all round.

    A cell is then one number, its spot, and a neighbor is that number plus an offset.
    The extra wall means that no algorithm has to ask whether it is at the edge.
    """

    def __init__(self, grid: Grid) -> None:
        self.width = grid.shape[1] + 2
        self.marks = bytearray(np.pad(grid, 1, constant_values=WALL).tobytes())
        self.offsets = {name: row * self.width + col for name, (row, col) in DIRECTIONS.items()}

    def spot(self, cell: Cell) -> int:
        """The number that stands for a cell."""
        return (cell[0] + 1) * self.width + cell[1] + 1

    def cells(self, spots: ArrayLike) -> NDArray[np.int32]:
        """The (row, col) of each spot."""
        return np.stack(np.divmod(np.asarray(spots, np.int32), self.width), axis=-1) - 1

    def route(self, came_from: Sequence[int], end: int) -> NDArray[np.int32]:
        """The cells of the route to `end`, from the spot that came from 0."""
        spots = [end]
        while came_from[spots[-1]]:
            spots.append(came_from[spots[-1]])
        return self.cells(spots[::-1])

    def grid(self) -> Grid:
        """A copy of the marks as a grid again, without the extra wall."""
        return np.frombuffer(self.marks, np.int8).reshape(-1, self.width)[1:-1, 1:-1].copy()
