"""Greedy search and A*: one loop over a heap, with two ideas of priority."""

from array import array
from heapq import heappop, heappush

import numpy as np

from ..board import Board
from ..maze import OPEN, Maze
from ..record import ENTERS, LEAVES, Log, Move, Script
from ..trace import Trace
from ..words import pluralize

START, TAKE, SKIP, ARRIVE, ADD = range(5)


def greedy(maze: Maze, order: list[str]) -> Trace:
    """Always go on from the cell that looks nearest to a goal."""
    script = _script("Greedy best-first search", "guess", "not reached yet")
    return _best_first(maze, order, script, counts_moves=False)


def astar(maze: Maze, order: list[str]) -> Trace:
    """Always go on from the cell whose whole route looks shortest."""
    script = _script("A* search", "moves so far + guess", "new, or reached sooner")
    return _best_first(maze, order, script, counts_moves=True)


def _best_first(maze: Maze, order: list[str], script: Script, counts_moves: bool) -> Trace:
    board = Board(maze.grid)
    offsets = [board.offsets[direction] for direction in order]
    guess, start = _guesses(maze), board.spot(maze.start)
    came_from = array("i", [0]) * len(board.marks)
    cost = array("i", [len(board.marks)]) * len(board.marks)  # the lowest so far, for each spot

    heap, route = [(guess[start], 0, start)], None  # (priority, newest first, spot)
    cost[start] = 0
    steps = array("i", [START, start, guess[start]])
    while heap:
        priority, _, spot = heappop(heap)
        if priority > cost[spot] + guess[spot]:
            steps.extend((SKIP, spot, priority))
            continue
        steps.extend((TAKE if guess[spot] else ARRIVE, spot, priority))
        if guess[spot] == 0:
            route = board.route(came_from, spot)
            break
        ahead = cost[spot] + counts_moves  # to greedy search every move is free
        for offset in offsets:
            if board.marks[near := spot + offset] == OPEN and ahead < cost[near]:
                cost[near], came_from[near] = ahead, spot
                heappush(heap, (ahead + guess[near], -len(steps), near))
                steps.extend((ADD, near, ahead + guess[near]))

    log = Log(script, steps[0::3], board.cells(steps[1::3]), steps[2::3])
    if route is None:
        return Trace(maze, log, "no_path", "The heap is empty, so there is no path.")
    kind = "a shortest route" if counts_moves else "a route"
    summary = f"Following came_from back gives {kind}: {pluralize(len(route), 'cell')}."
    return Trace(maze, log, "found", summary, route)


def _guesses(maze: Maze) -> memoryview:
    """For each spot, the moves to the nearest goal if there were no walls."""
    moves = np.full((maze.rows + 2, maze.cols + 2), maze.rows + maze.cols, np.int16)
    moves[tuple(np.transpose(maze.goals) + 1)] = 0
    for _ in range(4):  # sweep the distances to the right, then turn the grid a quarter
        columns = np.arange(moves.shape[1], dtype=np.int16)
        moves = np.rot90(np.minimum.accumulate(moves - columns, axis=1) + columns)
    return moves.ravel().data


def _script(title: str, priority: str, worth_adding: str) -> Script:
    source = [
        "guess = moves to a goal, if there were no walls",
        f"priority = {priority}",
        "put the start in the heap",
        "while the heap is not empty:",
        "    take the lowest priority (newest if tied)",
        "    if it is a goal: follow came_from back",
        f"    for each neighbor {worth_adding}:",
        "        note came_from, put it in the heap",
    ]
    moves = [
        Move("push", 2, "Put the start, {cell}, in the heap with priority {value}.", ENTERS),
        Move("pop", 4, "{cell} has the lowest priority, {value}: take it.", LEAVES),
        Move("pop", 4, "{cell} has since been reached in fewer moves: drop this entry.", LEAVES),
        Move("pop", 5, "{cell} has the lowest priority, {value}, and is a goal.", LEAVES),
        Move("push", 7, f"{{cell}} is {worth_adding}: add it with priority {{value}}.", ENTERS),
    ]
    return Script(
        title,
        source,
        moves,
        "heap",
        note=lambda state, index: f"priority {state.trace[state.held[index]].value}",
    )
