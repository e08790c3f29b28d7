"""Exercises whose answer is judged by trying it on a maze, or is a maze."""

from typing import Any

from ...core.maze import Maze, require_maze
from ...core.measures import measure
from ...formats.examples import example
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
        fact = f"The rows go from 0 to {maze.rows - 1}, and the columns from 0 to {maze.cols - 1}."
        cells = [(row, col) for row in range(maze.rows) for col in range(maze.cols)]
        for cell in filter(maze.is_open, cells):
            expected = maze.neighbors(cell)
            cases.append({"arguments": [grid, cell], "expected": expected, "fact": fact})
    why = "It works in the middle, on the edges and in the corners, in grids of several shapes."
    returns = "a list of (row, col) cells"
    return FunctionExercise("(grid, cell)", returns, why, cases, keeps_grid=True).judge(function)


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
