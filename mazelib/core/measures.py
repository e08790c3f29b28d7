"""Numbers that describe a maze."""

from array import array
from collections import deque
from collections.abc import Iterator, MutableSequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .graph import GridGraph
from .maze import OPEN, Cell, Grid, Maze, require_maze

UNREACHED = -1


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


def measure(maze: Maze) -> Measures:
    """Count a maze's dead ends, junctions and loops, and find how far away each cell is.

    >>> measure(Maze([[0, 0, 0], [1, 0, 1]], start=(0, 0), goal=(0, 2)))
    Measures(dead_ends=1, junctions=1, loops=0, regions=1, route_length=2, perfect=True)
    """
    graph = GridGraph(require_maze(maze).grid)
    moves = array("i", [UNREACHED]) * (graph.height * graph.width)
    _flood(graph, graph.node(maze.start), moves)
    distances = np.array(moves, np.int32).reshape(graph.height, graph.width)[1:-1, 1:-1]
    regions = 1 + sum(1 for _ in _unreached_regions(graph, moves))
    to_goals = [int(distances[goal]) for goal in maze.goals if distances[goal] != UNREACHED]

    degrees = _degrees(maze.grid)
    is_dead_end = degrees == 1
    for end in [maze.start, *maze.goals]:
        is_dead_end[end] = False
    # A region with no loop has one passage fewer than it has cells. Each further one is a loop.
    passages = int(degrees.sum()) // 2
    loops = passages - (int(np.count_nonzero(maze.grid == OPEN)) - regions)
    return Measures(
        dead_ends=int(np.count_nonzero(is_dead_end)),
        junctions=int(np.count_nonzero(degrees >= 3)),
        loops=loops,
        regions=regions,
        route_length=min(to_goals, default=None),
        perfect=loops == 0 and regions == 1,
        maze=maze,
        distances=distances,
    )


def find_regions(grid: Grid) -> list[list[Cell]]:
    """The open cells of each part that is cut off from the others, in reading order."""
    graph = GridGraph(grid)
    moves = array("i", [UNREACHED]) * (graph.height * graph.width)
    return [
        [(node // graph.width - 1, node % graph.width - 1) for node in region]
        for region in _unreached_regions(graph, moves)
    ]


def manhattan(one: Cell, other: Cell) -> int:
    """The moves between two cells if there were no walls."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def manhattan_to_goals(maze: Maze) -> NDArray[np.int16]:
    """For each cell, the moves to the nearest goal if there were no walls."""
    moves = np.full(maze.grid.shape, maze.rows + maze.cols, np.int16)
    for goal in maze.goals:
        moves[goal] = 0
    for _ in range(4):  # carry the distances to the right, then turn the grid a quarter
        columns = np.arange(len(moves[0]), dtype=np.int16)
        moves = np.rot90(np.minimum.accumulate(moves - columns, axis=1) + columns)
    return moves


def count_beside(cells: NDArray[np.bool_]) -> Grid:
    """For each cell of a grid of True and False, how many of its four neighbors are True."""
    ones = np.pad(cells, 1).astype(np.int8)
    return ones[:-2, 1:-1] + ones[2:, 1:-1] + ones[1:-1, :-2] + ones[1:-1, 2:]


def _degrees(grid: Grid) -> Grid:
    """For each open cell, how many open neighbors it has. For a wall, 0."""
    return np.where(grid == OPEN, count_beside(grid == OPEN), np.int8(0))


def _unreached_regions(graph: GridGraph, moves: MutableSequence[int]) -> Iterator["array[int]"]:
    for node in graph.open_nodes():
        if moves[node] == UNREACHED:
            yield _flood(graph, node, moves)


def _flood(graph: GridGraph, start: int, moves: MutableSequence[int]) -> "array[int]":
    """Note the moves from `start` to each cell in its reach, and return those cells."""
    moves[start] = 0
    queue = deque([start])
    region = array("i")
    while queue:
        node = queue.popleft()
        region.append(node)
        for neighbor in graph.neighbors(node):
            if moves[neighbor] == UNREACHED:
                moves[neighbor] = moves[node] + 1
                queue.append(neighbor)
    return region
