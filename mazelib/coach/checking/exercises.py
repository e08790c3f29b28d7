"""Feedback on the lessons' short exercises. The answers are in here: try them first."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from ...formats.examples import example
from ...maze import Maze, MazeError, require_maze
from ...measures import measure
from ...trace.solving import solve

Judge = Callable[[Any], tuple[bool, str]]


def feedback(exercise: str, answer: Any) -> None:
    """Say whether the answer to one of the lessons' exercises is right, and why.

    >>> feedback("doors", 20)
    ✗ Not yet. The first room is dug without opening a wall between two rooms.
    """
    if exercise not in tuple(EXERCISES):
        raise MazeError(f"There is no exercise {exercise!r}. Leave the name as the lesson has it.")
    try:
        is_right, words = (False, _BLANK) if answer is ... else EXERCISES[exercise](answer)
    except Exception as error:
        is_right, words = False, f"That raised {type(error).__name__}: {error}"
    print("✓ Right." if is_right else "✗ Not yet.", words)


_BLANK = "There is no answer here yet. Replace the ... and run the cell again."


def _value(right: Any, why: str, hint: str, *slips: tuple[Any, str]) -> Judge:
    """A judge of one value, which knows the thought behind some of the wrong ones."""

    def judge(answer: Any) -> tuple[bool, str]:
        answer = tuple(answer) if isinstance(answer, list) else answer
        answer = answer.strip().lower() if isinstance(answer, str) else answer
        if answer == right:
            return True, why
        return False, next((words for slip, words in slips if answer == slip), hint)

    return judge


def _neighbors(function: Any) -> tuple[bool, str]:
    grid = [[0, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 0]]
    for cell in [(1, 1), (1, 2), (0, 0), (1, 0), (2, 3), (1, 3), (2, 2)]:
        call, expected = f"For {cell} in {grid}", Maze(grid).neighbors(cell)
        try:
            got = function(deepcopy(grid), cell)
        except IndexError:
            return False, f"{call} it raised IndexError. Test the bounds before you look."
        if got is None or got is ...:
            return False, _BLANK if cell == (1, 1) and got is None else f"{call} it gave no list."
        got = [tuple(near) for near in got]
        if sorted(got) != sorted(expected):
            wraps = " Index -1 is outside the maze." * any(min(near) < 0 for near in got)
            return False, f"{call} it gave {got}, but the open neighbors are {expected}.{wraps}"
    return True, "It works in the middle, on the edges and in the corners."


def _flip(function: Any) -> tuple[bool, str]:
    for grid in [[[1, 1, 0], [0, 1, 1]], [[0], [1], [1]]]:
        given, expected = deepcopy(grid), [[1 - value for value in row] for row in grid]
        got = function(given)
        if given != grid:
            return False, "It changed the grid that it was given. Build new rows."
        if got is None or [list(row) for row in got] != expected:
            return False, _BLANK if got is None else f"For {grid} it gave {got}, not {expected}."
    return True, "It gives a new grid and leaves the old one alone."


def _cut_off(maze: Maze) -> tuple[bool, str]:
    walls = int(require_maze(maze).grid.sum())
    if solve(maze).path:
        return False, "There is still a path. Draw in the editor, then run this cell again."
    if walls > 2:
        return False, f"There is no path, with {walls} walls. It can be done with fewer."
    return True, "A corner has only two neighbors, and nothing moves diagonally."


def _lucky_order(order: str) -> tuple[bool, str]:
    popped = [state.cell for state in solve(example(), order=order) if state.action == "pop"]
    if popped:
        return False, f"With {order} it pops {popped[0]}. Which way is right at the fork before it?"
    return True, "But only on this maze: on another, the same order is the unlucky one."


def _worst_for_dfs(maze: Maze) -> tuple[bool, str]:
    deep, wide = solve(maze), solve(maze, "bfs")
    if deep.path is None or wide.path is None:
        return False, "There has to be a path."
    sizes = f"DFS's route has {len(deep.path)} cells, and the shortest has {len(wide.path)}."
    if len(deep.path) < 20 * len(wide.path):
        return False, f"{sizes} Aim for 20 times as many."
    return True, sizes


def _two_loops(maze: Maze) -> tuple[bool, str]:
    found = measure(maze)
    if found.route_length is None or found.loops != 2:
        route = "no route" if found.route_length is None else "a route"
        return False, f"It has {route}, and its number of loops is {found.loops}."
    return True, "It has a route and exactly two loops."


EXERCISES: dict[str, Judge] = {
    "one step up": _value(
        (-1, 0),
        "Going up takes one from the row, and leaves the column alone.",
        "Which of the two numbers changes when you go up, and which way?",
        ((1, 0), "Row 0 is at the top, so a larger row is further down."),
        ((0, 1), "That is up on a graph. Here the first number is the row, and it grows downward."),
        ((0, -1), "That changes the column, so it goes left."),
    ),
    "neighbors": _neighbors,
    "flip": _flip,
    "cut off": _cut_off,
    "what is left": _value(
        ("a", "d"),
        "c and then b came off, and d went on top of a.",
        "Give a list of letters in quotes. Write the stack down after each line.",
        (("d", "a"), "Those are the right two. List them from the bottom."),
        (("c", "d"), "That is what a queue would hold. A stack gives up its newest item first."),
    ),
    "first dead end": _value(
        (6, 1),
        "At the fork (6, 3), left comes before right.",
        "Follow the corridor. At each fork, take the first open one of up, down, left, right.",
        ((1, 5), "That is a dead end too, but the search meets another one before it."),
        ((1, 6), "Row first, then column."),
        ((6, 3), "That is the fork. Where does the corridor that it tries first come to an end?"),
    ),
    "steps with no path": _value(
        16,
        "Each of the 8 cells in reach is pushed once and popped once.",
        "Count the cells that the start can reach. What happens to each of them?",
        (8, "That counts the pushes. Pops are steps too."),
        (15, "Nearly. Is the start popped as well?"),
    ),
    "lucky order": _lucky_order,
    "rooms": _value(
        20,
        "Rows 1, 3, 5, 7 and columns 1, 3, 5, 7, 9.",
        "A room has an odd row and an odd column. List the odd rows below 9.",
        (99, "That is every cell. Only those with an odd row and an odd column are rooms."),
    ),
    "doors": _value(
        19,
        "Every room but the first is entered through exactly one new door.",
        "How many doors does one push open? How many pushes are there?",
        (20, "The first room is dug without opening a wall between two rooms."),
        (21, "Leave the entrance and the exit out."),
        (31, "That is every wall between two rooms. Most of a maze is the ones left standing."),
    ),
    "deepest call": _value(
        23,
        "One call for each cell of the route, just as the stack had one entry for each.",
        "Each call that has not returned is one cell of the route so far. When is that longest?",
        (26, "That is every call that was made. Three of them had returned by then."),
        (29, "That is the pushes and pops together."),
    ),
    "fewest moves": _value(
        12,
        "Right along the top, then down.",
        "Count moves, not cells, along the most direct way.",
        (13, "That counts cells. There is one move fewer."),
    ),
    "worst for dfs": _worst_for_dfs,
    "mystery": _value(
        "sidewinder",
        "The top row is one corridor, but the left column is not.",
        "Look along the top row and down the left column. Give one of the names in ml.GENERATORS.",
        ("binary_tree", "Close. A binary tree would have the left column open all the way too."),
    ),
    "fewest dead ends": lambda name: (
        (True, "It digs on for as long as it can, so a corridor seldom ends.")
        if name in ("dfs", "hunt_and_kill")
        else (False, "Which pictures in the gallery have long corridors and few stubs?")
    ),
    "which wall": _value(
        0,
        "The 1s make one corridor from edge to edge.",
        "Answer 0 or 1. Which of the two makes a corridor that someone could walk?",
    ),
    "two loops": _two_loops,
}
