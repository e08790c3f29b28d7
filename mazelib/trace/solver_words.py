"""The pseudocode, the reasons and the summaries of the searches."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..maze import DIRECTIONS, OPEN, Cell, Maze
from ..words import pluralize
from .log import Log
from .narration import ENTERS, LEAVES, Narration, StepKind
from .trace import Outcome, State


def narrations(directions: list[str]) -> dict[str, Narration]:
    """Each search's words, when it tries the directions in this order."""
    return {
        "dfs": _dfs(directions),
        "bfs": BFS,
        "greedy": _best_first("Greedy best-first search", "guess", "not reached yet"),
        "astar": _best_first("A* search", "moves so far + guess", "new, or reached sooner"),
        "wall_follower": WALL_FOLLOWER,
        "dead_end_filling": DEAD_END_FILLING,
    }


def ending(
    algorithm: str, maze: Maze, log: Log, route: NDArray[np.int16] | None
) -> tuple[Outcome, str]:
    """How a search ended, in a word and in a sentence."""
    if route is None and algorithm == "wall_follower":
        stuck = "has gone round in a circle" if len(log) > 1 else "is walled in and cannot step"
        remark = "This rule can miss a route that exists."
        return "gave_up", f"The walker {stuck}, so it gives up. {remark}"
    if route is None:
        return "no_path", NO_PATH.get(algorithm, "It returned no route.")
    words = FOUND.get(algorithm, "It returned a route of")
    if algorithm == "dead_end_filling":
        left = np.count_nonzero(maze.grid == OPEN) - np.count_nonzero(log.dead_end_flags())
        if left > len(route):
            words = "More than a route is left, so a breadth-first search picks one from it:"
    return "found", f"{words} {pluralize(len(route), 'cell')}."


FOUND = {
    "dfs": "The top is the goal, so the stack is the route:",
    "bfs": "Following came_from back gives a shortest route:",
    "greedy": "Following came_from back gives a route:",
    "astar": "Following came_from back gives a shortest route:",
    "wall_follower": "Without its detours, the walk is a route of",
    "dead_end_filling": "What is left is the route:",
}
NO_PATH = {
    "dfs": "The stack is empty, so there is no path.",
    "bfs": "The queue is empty, so there is no path.",
    "greedy": "The heap is empty, so there is no path.",
    "astar": "The heap is empty, so there is no path.",
    "dead_end_filling": "What is left joins no goal to the start: no path.",
}


def _dfs(directions: list[str]) -> Narration:
    reason = partial(_dfs_reason, directions)
    return Narration(
        "Depth-first search",
        [
            "push the start and mark it visited",
            "while the stack has a top, and it is no goal:",
            "    look from the top in its next directions",
            "    if a cell is open and not visited:",
            "        push it and mark it visited",
            "    else:",
            "        pop the top: it is a dead end",
        ],
        {
            "start": StepKind("push", 0, "Push the start, {cell}, and mark it visited.", ENTERS),
            "push": StepKind("push", 4, reason, ENTERS),
            "pop": StepKind("pop", 6, reason, LEAVES, is_dead_end=True),
        },
        "stack",
        stack_is_route=True,
        closing_line="the stack is the route (empty: no path)",
        note=partial(_dfs_note, directions),
    )


def _dfs_reason(directions: list[str], state: State, tried_before: int) -> str:
    """What the top saw. The step recorded how many open neighbors it had tried before."""
    maze = state.trace.maze
    top = state.cell if state.action == "pop" else state.trace[state.pushed_at[-2]].cell
    seen = []
    for direction in directions:
        cell = _beside(top, direction)
        if tried_before > 0:
            if maze.is_open(cell):
                tried_before -= 1
        elif cell == state.cell:
            seen.append(f"{direction} is open")
            return f"{', '.join(seen).capitalize()}: push {cell}."
        elif maze.is_open(cell):
            seen.append(f"{direction} is visited")
        else:
            seen.append(f"{direction} is {'a wall' if maze.in_bounds(cell) else 'off the grid'}")
    looked = ", ".join(seen).capitalize() or "All four directions are tried"
    return f"{looked}: {top} is a dead end, so pop it."


def _dfs_note(directions: list[str], state: State, index: int) -> str:
    """The direction that an entry tries next: the one after that of the last cell it pushed."""
    cell = state.trace[state.pushed_at[index]].cell
    if index + 1 < len(state.pushed_at):
        child = state.trace[state.pushed_at[index + 1]].cell
    elif state.action == "pop":
        child = state.cell
    else:
        return "the goal" if cell in state.trace.maze.goals else f"next: {directions[0]}"
    tried = [_beside(cell, direction) for direction in directions].index(child) + 1
    return f"next: {directions[tried]}" if tried < 4 else "all four tried"


def _beside(cell: Cell, direction: str) -> Cell:
    down, right = DIRECTIONS[direction]
    return cell[0] + down, cell[1] + right


BFS = Narration(
    "Breadth-first search",
    [
        "put the start in the queue; mark it visited",
        "while the queue is not empty:",
        "    take the cell at the front",
        "    if it is a goal: stop",
        "    for each open neighbor not visited:",
        "        mark it, note came_from, put it last",
    ],
    {
        "start": StepKind(
            "push", 0, "Put the start, {cell}, in the queue and mark it visited.", ENTERS
        ),
        "dequeue": StepKind(
            "pop", 2, "{cell}, at distance {value}, has waited longest: take it.", LEAVES
        ),
        "goal": StepKind(
            "pop", 3, "{cell}, at distance {value}, has waited longest and is a goal.", LEAVES
        ),
        "enqueue": StepKind(
            "push", 5, "{cell} is open and not visited: it joins the back of the queue.", ENTERS
        ),
    },
    "queue",
    closing_line="follow came_from back (no goal: no path)",
    value_name="distance",
)


def _best_first(title: str, priority: str, worth_adding: str) -> Narration:
    source = [
        "guess = moves to a goal, if there were no walls",
        f"priority = {priority}",
        "put the start in the heap",
        "while the heap is not empty:",
        "    take the lowest priority (newest if tied)",
        "    if it is a goal: stop",
        f"    for each neighbor {worth_adding}:",
        "        note came_from, put it in the heap",
    ]
    put = "Put the start, {cell}, in the heap with priority {value}."
    add = f"{{cell}} is {worth_adding}: add it with priority {{value}}."
    drop = "{cell} has since been reached in fewer moves: drop this entry."
    lowest = "{cell} has the lowest priority, {value}"
    kinds = {
        "start": StepKind("push", 2, put, ENTERS),
        "heappop": StepKind("pop", 4, f"{lowest}: take it.", LEAVES),
        "discard": StepKind("pop", 4, drop, LEAVES),
        "goal": StepKind("pop", 5, f"{lowest}, and is a goal.", LEAVES),
        "heappush": StepKind("push", 7, add, ENTERS),
    }
    closing = BFS.closing_line
    return Narration(title, source, kinds, "heap", closing_line=closing, value_name="priority")


WALL_FOLLOWER = Narration(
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
    {
        "start": StepKind("start", 0, "Stand on the start, {cell}."),
        "seek a wall": StepKind(
            "move", 1, "There is no wall to touch yet: walk straight on to {cell}."
        ),
        "turn right": StepKind(
            "move", 3, "The walker's right is open: turn right and step to {cell}."
        ),
        "go ahead": StepKind(
            "move", 4, "A wall is on the walker's right and ahead is open: step to {cell}."
        ),
        "turn left": StepKind(
            "move", 5, "The walker's right and ahead are blocked: turn left to {cell}."
        ),
        "turn round": StepKind(
            "move", 6, "Right, ahead and left are all blocked: turn round to {cell}."
        ),
    },
    closing_line="drop the detours (in a circle: give up)",
)

DEAD_END_FILLING = Narration(
    "Dead-end filling",
    [
        "never fill the start or a goal",
        "queue every cell with at most one way out",
        "while the queue is not empty:",
        "    take the front cell and fill it in",
        "    if its neighbor is now a dead end: queue it",
    ],
    {
        "keep": StepKind("keep", 0, "The start, {cell}, and the goals stay open whatever happens."),
        "enqueue": StepKind("push", 1, "{cell} has at most one way out: queue it.", ENTERS),
        "fill": StepKind(
            "fill", 3, "No route can pass through {cell}: fill it in.", LEAVES, is_dead_end=True
        ),
        "enqueue neighbor": StepKind(
            "push", 4, "That leaves {cell} with at most one way out: queue it.", ENTERS
        ),
    },
    "queue",
    "Queue of dead ends",
    closing_line="look for the route in what is left",
)
