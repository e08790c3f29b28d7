"""The right-hand rule, which needs no container and does not always work."""

from array import array

from ..board import Board
from ..maze import OPEN, Maze
from ..record import Log, Move, Script
from ..trace import Trace
from ..words import pluralize

SCRIPT = Script(
    "Wall follower",
    [
        "stand on the start",
        "walk on until a wall is beside you",
        "with your right hand on it, until a goal:",
        "    if right is open: turn right and step",
        "    else if ahead is open: step",
        "    else if left is open: turn left and step",
        "    else: turn round and step",
    ],
    [
        Move("start", 0, "Stand on the start, {cell}."),
        Move("move", 1, "There is no wall to touch yet: walk straight on to {cell}."),
        Move("move", 3, "The walker's right is open: turn right and step to {cell}."),
        Move("move", 4, "A wall is on the walker's right and ahead is open: step to {cell}."),
        Move("move", 5, "The walker's right and ahead are blocked: turn left to {cell}."),
        Move("move", 6, "Right, ahead and left are all blocked: turn round to {cell}."),
    ],
    None,
)
START, SEEK, FIRST_TURN = range(3)
CLOCKWISE = ["up", "right", "down", "left"]


def wall_follower(maze: Maze, order: list[str]) -> Trace:
    """Keep one hand on the wall. `order` only says which wall to touch first."""
    board = Board(maze.grid)
    walls, offsets = board.marks, [board.offsets[direction] for direction in CLOCKWISE]
    goals = {board.spot(goal) for goal in maze.goals}
    ways = [CLOCKWISE.index(direction) for direction in order]

    spot = board.spot(maze.start)
    moves, spots = array("B", [START]), array("i", [spot])
    while spot not in goals and not any(walls[spot + offset] for offset in offsets):
        spot += offsets[ways[0]]
        moves.append(SEEK)
        spots.append(spot)
    facing = next((way - 1 for way in ways if walls[spot + offsets[way]]), 0)
    first = None
    while spot not in goals:
        turns = [(facing + turn) % 4 for turn in (1, 0, -1, 2)]
        facing = next((way for way in turns if walls[spot + offsets[way]] == OPEN), -1)
        if facing == -1 or (spot, facing) == first:
            break
        first = first or (spot, facing)
        spot += offsets[facing]
        moves.append(FIRST_TURN + turns.index(facing))
        spots.append(spot)

    log = Log(SCRIPT, moves, board.cells(spots))
    if spot not in goals:
        stuck = "has gone round in a circle" if first else "is walled in and cannot step"
        summary = f"The walker {stuck}, so it gives up. This rule can miss a route that exists."
        return Trace(maze, log, "gave_up", summary)
    came_from = array("i", [0]) * len(walls)
    for before, after in zip(spots[-2::-1], spots[:0:-1]):  # backwards, so first visits win
        came_from[after] = before
    came_from[spots[0]] = 0
    route = board.route(came_from, spot)
    summary = f"Without its detours, the walk is a route of {pluralize(len(route), 'cell')}."
    return Trace(maze, log, "found", summary, route)
