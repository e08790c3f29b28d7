"""Exercises whose answer is judged by trying it on a maze, or is a maze."""

from typing import Any

from ...core.maze import Maze, require_maze
from ...core.measures import manhattan, measure
from ...formats.examples import example
from ...running.faults import returned_cells
from ...running.job import Job, Run
from ...running.runner import Runner
from ...running.values import brief
from ...trace.solving import solve
from .functions import FunctionExercise
from .verdict import Verdict, wrong

FEWEST_WALLS = 2  # that cut off a corner
DETOUR = 20  # times as many cells as the shortest route
GRIDS = [
    [[0, 0, 0, 1], [0, 1, 0, 1], [0, 1, 0, 0]],
    [[0, 0], [1, 0], [0, 0], [0, 1], [0, 0]],
    [[0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 0]],
    [[0]],
]


def open_neighbors(function: Any) -> Verdict:
    cases = []
    for grid in GRIDS:
        maze = Maze(grid)
        cells = [(row, col) for row in range(maze.rows) for col in range(maze.cols)]
        for cell in filter(maze.is_open, cells):
            cases.append({"arguments": [grid, cell], "expected": maze.neighbors(cell)})
    why = "It works in the middle, on the edges and in the corners, in grids of several shapes."
    returns = "a list of (row, col) cells"
    exercise = FunctionExercise(
        "(grid, cell)", returns, why, cases, keeps="grid", explain=_explain_neighbors
    )
    return exercise.judge(function)


def _explain_neighbors(runner: Runner, job: Job, run: Run) -> str:
    """What is wrong with the first cell that should not be in the result, or that is missing."""
    grid, cell = job.arguments
    maze = Maze(grid)
    bounds = f"The rows go from 0 to {maze.rows - 1}, and the columns from 0 to {maze.cols - 1}."
    if run.ending != "returned":
        return bounds if run.error == "IndexError" else ""
    found = returned_cells(run) or []
    for near in found:
        if manhattan(near, cell) != 1:
            return f"{near} is not one step up, down, left or right from {cell}."
        if not maze.in_bounds(near):
            return f"{near} is outside the grid. {bounds}"
        if not maze.is_open(near):
            return f"{near} is a wall: the grid has a 1 there."
        if found.count(near) > 1:
            return f"{near} is in there twice."
    missing = next(near for near in maze.neighbors(cell) if near not in found)
    return f"{missing} is inside the grid and open. What keeps it out of your result?"


def cut_off(maze: Maze) -> Verdict:
    walls = int(require_maze(maze).grid.sum())
    if solve(maze).path:
        return wrong("There is still a path. Draw in the editor, then run this cell again.")
    if walls > FEWEST_WALLS:
        return wrong(f"There is no path, with {walls} walls. It can be done with fewer.")
    return Verdict(True, "A corner has only two neighbors, and nothing moves diagonally.")


def lucky_order(answer: Any) -> Verdict:
    order = "".join(filter(str.isalpha, str(answer))).upper()
    if sorted(order) != sorted("UDLR") or isinstance(answer, set):
        return wrong(f'You gave {brief(answer)}. An order has each letter of "UDLR" exactly once.')
    popped = [state.cell for state in solve(example(), order=order) if state.action == "pop"]
    if popped:
        return wrong(f"With {order} it pops {popped[0]}. At which fork did it turn the wrong way?")
    return Verdict(True, "But only on this maze: on another, the same order is the unlucky one.")


def worst_for_dfs(maze: Maze) -> Verdict:
    deep, wide = solve(maze).path, solve(maze, "bfs").path
    if deep is None or wide is None:
        return wrong("There has to be a path.")
    sizes = f"DFS's route has {len(deep)} cells, and the shortest has {len(wide)}."
    if len(deep) < DETOUR * len(wide):
        return wrong(f"{sizes} Aim for {DETOUR} times as many.")
    return Verdict(True, sizes)


def two_loops(maze: Maze) -> Verdict:
    found = measure(maze)
    if found.route_length is None or found.loops != 2:
        route = "no route" if found.route_length is None else "a route"
        return wrong(f"It has {route}, and its number of loops is {found.loops}.")
    return Verdict(True, "It has a route and exactly two loops.")
