"""Numbers that describe a maze."""

from array import array
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .board import Board
from .maze import OPEN, Cell, Grid, Maze, require_maze


@dataclass(frozen=True)
class Measures:
    """What `measure` finds. As a cell's last line, it shows with a heat map of `distances`."""

    dead_ends: int  # open cells with one open neighbor, other than the start and the goals
    junctions: int  # open cells with three or four
    loops: int  # independent loops: how many passages must close to leave none
    regions: int  # parts that are cut off from each other
    route_length: int | None  # the fewest moves from the start to a goal
    perfect: bool  # is there exactly one route between any two open cells?
    maze: Maze = field(repr=False)
    distances: NDArray[np.int32] = field(repr=False, compare=False)  # from the start, or -1

    def _repr_png_(self) -> bytes:
        from .view.plot import to_png

        return to_png(self)


def measure(maze: Maze) -> Measures:
    """Count a maze's dead ends, junctions and loops, and find how far away each cell is.

    >>> measure(Maze([[0, 0, 0], [1, 0, 1]], start=(0, 0), goal=(0, 2)))
    Measures(dead_ends=1, junctions=1, loops=0, regions=1, route_length=2, perfect=True)
    """
    ways_out, board = exits(require_maze(maze).grid), Board(maze.grid)
    moves = array("i", [-1]) * len(board.marks)
    _flood(board, board.spot(maze.start), moves)
    distances = np.array(moves, np.int32).reshape(-1, board.width)[1:-1, 1:-1]
    regions, spot = 1, 0
    while (spot := board.marks.find(OPEN, spot)) != -1:
        _flood(board, spot, moves)
        regions += 1
    ends = {maze.start, *maze.goals}
    dead_ends = np.count_nonzero(ways_out == 1) - sum(ways_out[end] == 1 for end in ends)
    loops = int(ways_out.sum() // 2 - np.count_nonzero(maze.grid == OPEN)) + regions
    return Measures(
        dead_ends=int(dead_ends),
        junctions=int(np.count_nonzero(ways_out >= 3)),
        loops=loops,
        regions=regions,
        route_length=min(
            (int(distances[g]) for g in maze.goals if distances[g] >= 0), default=None
        ),
        perfect=loops == 0 and regions == 1,
        maze=maze,
        distances=distances,
    )


def exits(grid: Grid) -> Grid:
    """For each open cell, how many open neighbors it has. For a wall, 0."""
    is_open = np.pad(grid == OPEN, 1).astype(np.int8)
    around = is_open[:-2, 1:-1] + is_open[2:, 1:-1] + is_open[1:-1, :-2] + is_open[1:-1, 2:]
    return around * is_open[1:-1, 1:-1]


def manhattan(one: Cell, other: Cell) -> int:
    """The moves between two cells if there were no walls."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _flood(board: Board, start: int, moves: "array[int]") -> None:
    """Wall up the region around `start`, noting the moves to each of its spots."""
    blocked, offsets = board.marks, list(board.offsets.values())
    blocked[start], moves[start] = True, 0
    layer = [start]
    while layer:
        further = []
        for spot in layer:
            for offset in offsets:
                if blocked[near := spot + offset] == OPEN:
                    blocked[near], moves[near] = True, moves[spot] + 1
                    further.append(near)
        layer = further
