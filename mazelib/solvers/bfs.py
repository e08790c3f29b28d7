"""Breadth-first search with a queue."""

from array import array
from collections import deque

from ..board import Board
from ..maze import OPEN, Maze
from ..record import ENTERS, LEAVES, Log, Move, Script
from ..trace import Trace
from ..words import pluralize

SCRIPT = Script(
    "Breadth-first search",
    [
        "put the start in the queue; mark it visited",
        "while the queue is not empty:",
        "    take the cell at the front",
        "    if it is a goal: follow came_from back",
        "    for each open neighbor not visited:",
        "        mark it, note came_from, put it last",
    ],
    [
        Move("push", 0, "Put the start, {cell}, in the queue and mark it visited.", ENTERS),
        Move("pop", 2, "{cell}, at distance {value}, has waited longest: take it.", LEAVES),
        Move("pop", 3, "{cell}, at distance {value}, has waited longest and is a goal.", LEAVES),
        Move("push", 5, "{cell} is open and not visited: it joins the back of the queue.", ENTERS),
    ],
    "queue",
    note=lambda state, index: f"distance {state.trace[state.held[index]].value}",
)
START, TAKE, ARRIVE, ADD = range(4)


def bfs(maze: Maze, order: list[str]) -> Trace:
    """Visit the cells in order of their distance from the start."""
    board = Board(maze.grid)
    offsets = [board.offsets[direction] for direction in order]
    goals = {board.spot(goal) for goal in maze.goals}
    blocked, start = board.marks, board.spot(maze.start)
    came_from = array("i", [0]) * len(blocked)

    queue, route = deque([(start, 0)]), None
    blocked[start] = True
    steps = array("i", [START, start, 0])
    while queue:
        spot, distance = queue.popleft()
        steps.extend((ARRIVE if spot in goals else TAKE, spot, distance))
        if spot in goals:
            route = board.route(came_from, spot)
            break
        for offset in offsets:
            if blocked[near := spot + offset] == OPEN:
                blocked[near], came_from[near] = True, spot
                queue.append((near, distance + 1))
                steps.extend((ADD, near, distance + 1))

    log = Log(SCRIPT, steps[0::3], board.cells(steps[1::3]), steps[2::3])
    if route is None:
        return Trace(maze, log, "no_path", "The queue is empty, so there is no path.")
    summary = f"Following came_from back gives a shortest route: {pluralize(len(route), 'cell')}."
    return Trace(maze, log, "found", summary, route)
