"""Exercises whose answer is a maze, or is judged by running it on a maze."""

from ...core.maze import Maze, require_maze
from ...core.measures import manhattan, measure
from ...formats.examples import example
from ...running.arguments import SEARCH, fitting_form, search_arguments
from ...running.faults import returned_cells
from ...running.job import Job, Run
from ...running.runner import Runner
from ...running.values import short_repr
from ...trace.solving import solve
from ..check import check
from ..report import Report
from .functions import NOT_RECURSIVE, FunctionExercise
from .verdict import Verdict, wrong

FEWEST_WALLS = 2  # that cut off a corner
NOT_DRAWN = wrong("There is no answer here yet. Draw in the editor, and run this cell again.")
OPEN_ROOM = Maze([[0] * 11] * 7, start=(3, 2), goal=(3, 8))  # "worst for dfs" begins with this
DETOUR = 20  # times as many cells as the shortest path
GRIDS = [
    [[0, 0, 0, 1], [0, 1, 0, 1], [0, 1, 0, 0]],
    [[0, 0], [1, 0], [0, 0], [0, 1], [0, 0]],
    [[0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 0]],
    [[0]],
]


def open_neighbors(function: object) -> Verdict:
    """Return the verdict on a function that lists the open neighbors of a cell."""
    cases = []
    for grid in GRIDS:
        maze = Maze(grid)
        cells = [(row, col) for row in range(maze.rows) for col in range(maze.cols)]
        for cell in filter(maze.is_open, cells):
            cases.append({"arguments": [grid, cell], "expected": maze.neighbors(cell)})
    why = "It works in the middle, on the edges and in the corners, in grids of several shapes."
    returns = "a list of (row, col) cells"
    exercise = FunctionExercise(
        "(grid, cell)", returns, why, cases, must_not_change="grid", explain=_explain_neighbors
    )
    return exercise.judge(function)


def _explain_neighbors(runner: Runner, job: Job, run: Run) -> str:
    """Return what is wrong with the first cell that is missing or should not be in the result."""
    grid, cell = job.arguments
    maze = Maze(grid)
    bounds = f"The rows go from 0 to {maze.rows - 1}, and the columns from 0 to {maze.cols - 1}."
    if run.ending != "returned":
        return bounds if run.error == "IndexError" else ""
    found = returned_cells(run) or []
    for neighbor in found:
        if manhattan(neighbor, cell) != 1:
            return f"{neighbor} is not one step up, down, left or right from {cell}."
        if not maze.in_bounds(neighbor):
            return f"{neighbor} is outside the grid. {bounds}"
        if not maze.is_open(neighbor):
            return f"{neighbor} is a wall: the grid has a 1 there."
        if found.count(neighbor) > 1:
            return f"{neighbor} is in your result twice."
    missing = next(neighbor for neighbor in maze.neighbors(cell) if neighbor not in found)
    return f"{missing} is inside the grid and open. What keeps it out of your result?"


def cut_off(maze: Maze) -> Verdict:
    """Return the verdict on a maze that must have no path, with the fewest walls."""
    walls = int(require_maze(maze).grid.sum())
    if walls == 0:
        return NOT_DRAWN
    if solve(maze).path:
        return wrong("There is still a path. Change your walls, and run this cell again.")
    if walls > FEWEST_WALLS:
        return wrong(f"There is no path, with {walls} walls. It can be done with fewer.")
    return Verdict(True, "A corner has only two neighbors, and nothing moves diagonally.")


def lucky_order(answer: object) -> Verdict:
    """Return the verdict on an order of directions with which DFS must never backtrack."""
    order = "".join(filter(str.isalpha, str(answer))).upper()
    if sorted(order) != sorted("UDLR") or isinstance(answer, set):
        return wrong(
            f'You gave {short_repr(answer)}. An order has each letter of "UDLR" exactly once.'
        )
    popped = [state.cell for state in solve(example(), order=order) if state.action == "pop"]
    if popped:
        return wrong(f"With {order} it pops {popped[0]}. At which fork did it turn the wrong way?")
    return Verdict(True, "This order is lucky only on this maze. Another maze needs another order.")


def recursive_dfs(function: object) -> Verdict | Report:
    """Return the verdict on a depth-first search that must be recursive."""
    report = check(function, "dfs")
    if not report.passed:
        if "raised TypeError" in report.message:
            report.hint = (
                "Look at each `return`. A call must return a list of cells, such as `[cell]`, or "
                "`None`. It must not return a single cell, `True` or `False`."
            )
        return report
    arguments = search_arguments(fitting_form(function, SEARCH), example())
    with Runner(function) as runner:
        if not runner.run(Job(arguments)).recursed:
            return wrong(NOT_RECURSIVE)
    return Verdict(True, "Each call is a push, and each return from a dead end is a pop.")


def worst_for_dfs(maze: Maze) -> Verdict:
    """Return the verdict on a maze in which DFS must find a very long path."""
    if require_maze(maze) == OPEN_ROOM:
        return NOT_DRAWN
    dfs_path, shortest = solve(maze).path, solve(maze, "bfs").path
    if dfs_path is None or shortest is None:
        return wrong("There has to be a path.")
    sizes = f"The path of DFS has {len(dfs_path)} cells, and the shortest path has {len(shortest)}."
    if len(dfs_path) < DETOUR * len(shortest):
        return wrong(f"{sizes} Aim for {DETOUR} times as many.")
    return Verdict(True, sizes)


def two_loops(maze: Maze) -> Verdict:
    """Return the verdict on a maze that must have a path and exactly two loops."""
    found = measure(maze)
    if found.route_length is None or found.loops != 2:
        route = "no path" if found.route_length is None else "a path"
        return wrong(f"It has {route}, and its number of loops is {found.loops}.")
    return Verdict(True, "It has a path and exactly two loops.")
