"""A grid as a graph: its open cells are the nodes, and its moves are the edges."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .maze import DIRECTIONS, OPEN, WALL, Cell, Grid


class GridGraph:
    """Numbers the cells in reading order, because one number is quicker than a (row, col).

    The numbering includes an extra wall all round, so no move has to test for the edge.

    >>> graph = GridGraph(np.array([[0, 0], [0, 1]], np.int8))
    >>> graph.cells(graph.neighbors(graph.node((0, 0)))).tolist()
    [[1, 0], [0, 1]]
    """

    def __init__(self, grid: Grid, directions: Iterable[str] = DIRECTIONS) -> None:
        padded = np.pad(grid, 1, constant_values=WALL)
        self.height, self.width = padded.shape
        self._grid = padded.tobytes()
        self._offset_of = {}
        for direction in directions:
            down, right = DIRECTIONS[direction]
            self._offset_of[direction] = down * self.width + right
        self._offsets = list(self._offset_of.values())

    def node(self, cell: Cell) -> int:
        """The number of a cell."""
        row, col = cell
        return (row + 1) * self.width + col + 1

    def cells(self, nodes: ArrayLike) -> NDArray[np.int16]:
        """The (row, col) of each node."""
        rows, cols = np.divmod(np.asarray(nodes, np.int32), self.width)
        return np.stack([rows, cols], axis=-1, dtype=np.int16) - 1

    def open_nodes(self) -> Iterator[int]:
        """Every open cell, in reading order."""
        return (node for node, value in enumerate(self._grid) if value == OPEN)

    def neighbors(self, node: int) -> list[int]:
        """The open cells next to this one, in the order of the directions."""
        found = []
        for offset in self._offsets:
            if self._grid[node + offset] == OPEN:
                found.append(node + offset)
        return found

    def look(self, node: int, direction: str) -> int | None:
        """The next cell in one direction, or None if that is a wall."""
        ahead = node + self._offset_of[direction]
        return ahead if self._grid[ahead] == OPEN else None
