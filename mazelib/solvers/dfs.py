"""Depth-first search with a stack."""

from array import array
from functools import partial

from ..board import Board
from ..maze import DIRECTIONS, OPEN, Cell, Maze
from ..record import ENTERS, LEAVES, Log, Move, Script
from ..trace import State, Trace
from ..words import pluralize

SOURCE = [
    "push the start and mark it visited",
    "while the stack has a top, and it is no goal:",
    "    look from the top in its next directions",
    "    if a cell is open and not visited:",
    "        push it and mark it visited",
    "    else:",
    "        pop the top: it is a dead end",
    "the stack is the route (empty: no path)",
]
START, PUSH, POP = range(3)


def dfs(maze: Maze, order: list[str]) -> Trace:
    """Follow one corridor as far as it goes, and back up when it ends."""
    board = Board(maze.grid)
    offsets = [board.offsets[direction] for direction in order]
    goals = {board.spot(goal) for goal in maze.goals}
    blocked = board.marks  # walls and visited cells alike
    tried = bytearray(len(blocked))  # how many directions each cell has tried

    stack = [board.spot(maze.start)]
    blocked[stack[0]] = True
    moves, spots = array("B", [START]), array("i", stack)
    while stack and (top := stack[-1]) not in goals:
        turn = tried[top]
        while turn < 4 and blocked[top + offsets[turn]] != OPEN:
            turn += 1
        if turn < 4:
            tried[top] = turn + 1
            ahead = top + offsets[turn]
            blocked[ahead] = True
            stack.append(ahead)
            moves.append(PUSH)
            spots.append(ahead)
        else:
            moves.append(POP)
            spots.append(stack.pop())

    log = Log(_script(order), moves, board.cells(spots))
    if not stack:
        return Trace(maze, log, "no_path", "The stack is empty, so there is no path.")
    summary = f"The top is the goal, so the stack is the route: {pluralize(len(stack), 'cell')}."
    return Trace(maze, log, "found", summary, board.cells(stack))


# The rest of this file puts the steps into words. It stores nothing: where a cell looked last
# follows from where its neighbor on the stack lies.


def _script(order: list[str]) -> Script:
    moves = [
        Move("push", 0, "Push the start, {cell}, and mark it visited.", ENTERS),
        Move("push", 4, partial(_reason, order), ENTERS),
        Move("pop", 6, partial(_reason, order), LEAVES, dead_end=True),
    ]
    return Script(
        "Depth-first search", SOURCE, moves, "stack", note=partial(_note, order), is_route=True
    )


def _look(cell: Cell, direction: str) -> Cell:
    return cell[0] + DIRECTIONS[direction][0], cell[1] + DIRECTIONS[direction][1]


def _untried(order: list[str], cell: Cell, child: Cell) -> list[str]:
    """The directions left to `cell` once it has pushed `child`."""
    return order[[_look(cell, direction) for direction in order].index(child) + 1 :]


def _note(order: list[str], state: State, index: int) -> str:
    trace, held = state.trace, state.held
    cell = trace[held[index]].cell
    if index + 1 < len(held):
        left = _untried(order, cell, trace[held[index + 1]].cell)
    elif state.action == "pop":
        left = _untried(order, cell, state.cell)
    elif cell in trace.maze.goals:
        return "the goal"
    else:
        left = order
    return f"next: {left[0]}" if left else "all four tried"


def _reason(order: list[str], state: State) -> str:
    maze, before = state.trace.maze, state.trace[state.step - 1]
    top = state.cell if state.action == "pop" else state.trace[state.held[-2]].cell
    seen = []
    for direction in _untried(order, top, before.cell) if before.action == "pop" else order:
        near = _look(top, direction)
        if near == state.cell:
            seen.append(f"{direction} is open")
            return f"{', '.join(seen).capitalize()}: push {near}."
        wall = "a wall" if maze.in_bounds(near) else "off the grid"
        seen.append(f"{direction} is {'visited' if maze.is_open(near) else wall}")
    looked = ", ".join(seen).capitalize() or "All four directions are tried"
    return f"{looked}: {top} is a dead end, so pop it."
