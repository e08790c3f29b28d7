"""Dead-end filling, which looks at the whole map and never walks."""

from array import array
from collections import deque

import numpy as np

from ..board import Board
from ..maze import OPEN, WALL, Maze
from ..measures import exits
from ..record import ENTERS, LEAVES, Log, Move, Script
from ..trace import Trace
from ..words import pluralize
from .bfs import bfs

SCRIPT = Script(
    "Dead-end filling",
    [
        "never fill the start or a goal",
        "queue every cell with at most one way out",
        "while the queue is not empty:",
        "    take the front cell and fill it in",
        "    if its neighbor is now a dead end: queue it",
        "look for the route in what is left",
    ],
    [
        Move("keep", 0, "The start, {cell}, and the goals stay open whatever happens."),
        Move("push", 1, "{cell} has at most one way out: queue it.", ENTERS),
        Move("fill", 3, "No route can pass through {cell}: fill it in.", LEAVES, dead_end=True),
        Move("push", 4, "That leaves {cell} with at most one way out: queue it.", ENTERS),
    ],
    "queue",
    "Queue of dead ends",
)
KEEP, FIND, FILL, FOLLOW = range(4)


def dead_end_filling(maze: Maze, order: list[str]) -> Trace:
    """Fill in dead ends until none is left. Only routes and loops survive."""
    board = Board(maze.grid)
    ways_out = bytearray(np.pad(exits(maze.grid), 1).tobytes())
    for end in [maze.start, *maze.goals]:
        ways_out[board.spot(end)] = 9  # more than can ever be filled
    is_open = np.frombuffer(board.marks, np.int8) == OPEN
    queue = deque(np.flatnonzero(is_open & (np.frombuffer(ways_out, np.int8) <= 1)).tolist())

    moves = array("B", [KEEP] + [FIND] * len(queue))
    spots = array("i", [board.spot(maze.start), *queue])
    while queue:
        spot = queue.popleft()
        board.marks[spot] = WALL
        moves.append(FILL)
        spots.append(spot)
        for offset in board.offsets.values():
            if board.marks[near := spot + offset] == OPEN:
                ways_out[near] -= 1
                if ways_out[near] == 1:
                    queue.append(near)
                    moves.append(FOLLOW)
                    spots.append(near)

    log, left = Log(SCRIPT, moves, board.cells(spots)), board.grid()
    route = bfs(Maze(left, maze.start, maze.goals), order).route
    if route is None:
        return Trace(maze, log, "no_path", "What is left joins no goal to the start: no path.")
    summary = f"What is left is the route: {pluralize(len(route), 'cell')}."
    if np.count_nonzero(left == OPEN) > len(route):
        summary = (
            "More than a route is left, so a breadth-first search picks one from it: "
            f"{pluralize(len(route), 'cell')}."
        )
    return Trace(maze, log, "found", summary, route)
