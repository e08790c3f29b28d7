"""The mazes that a search is checked on, by kind.

Perfect mazes hide a search that is not depth first, border walls hide wrap-around, and square
grids hide a swap of rows and columns. So these have loops, open edges and unequal sides.
"""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np

from ..core.maze import OPEN, WALL, Cell, Maze
from ..core.measures import measure
from ..formats.reading import parse
from ..trace.carving import generate


def from_rows(rows: str) -> Maze:
    """Return a maze from rows with spaces between them."""
    return parse(rows.replace(" ", "\n"))


def walled(maze: Maze, before: int = 1, after: int = 1) -> Maze:
    """Return the maze with walls added above and to the left, and below and to the right."""
    grid = np.pad(maze.grid, (before, after), constant_values=WALL)
    return Maze(grid, np.add(maze.start, before), np.add(maze.goals, before))


def squared(maze: Maze) -> Maze:
    """Return the maze with walls added below or to the right, until it is square."""
    missing = [(0, max(maze.grid.shape) - length) for length in maze.grid.shape]
    return Maze(np.pad(maze.grid, missing, constant_values=WALL), maze.start, maze.goals)


def rotations(rows: str) -> Iterator[Maze]:
    """Yield a maze in its four rotations, so that no order of directions is lucky on all."""
    for quarter in range(4):
        yield from_rows(
            " ".join(map("".join, np.rot90([list(row) for row in rows.split()], quarter)))
        )


def is_walled(maze: Maze) -> bool:
    """Return whether there is a wall all the way round."""
    return bool(maze.grid[[0, -1]].all() and maze.grid[:, [0, -1]].all())


def is_one_area(cells: list[Cell], maze: Maze) -> bool:
    """Return whether the cells form one open area that reaches from the start to the goal."""
    if not cells or not all(map(maze.is_open, cells)):
        return False
    grid = np.full_like(maze.grid, WALL)
    for cell in [maze.start, maze.goal, *cells]:
        grid[cell] = OPEN
    return measure(Maze(grid, maze.start, maze.goal)).regions == 1


OPEN_MAZES, WALL_SHARE = 26, 0.27  # the number of open mazes, and their share of walls
_DIRECTIONS = ["right", "up", "left", "down"]
STRAIGHT = {
    direction: walled(maze, 2, 2) for direction, maze in zip(_DIRECTIONS, rotations("S..G"))
}
ONE_MOVE = {direction: walled(maze, 2, 2) for direction, maze in zip(_DIRECTIONS, rotations("SG"))}
DIAGONAL = [walled(maze) for maze in rotations("S# #G")]
SMALL_OPEN_MAZES = [
    from_rows(rows) for rows in ["..S.. ####G", "S.. ... ..G", "S.. ..# G.#", "G.. ... ..S"]
]
# With no path, a search shows its whole order. Both halves are open, as it may begin at the goal.
CUT_IN_TWO = [
    from_rows("S..#... ...#... ...#..G"),
    from_rows("....#.... .S..#.... ....#..G. ....#...."),
    from_rows(".....#..... .#.#.#.#.#. ..S..#..G.. .#.#.#.#.#. .....#....."),
]
SMALL_DEAD_ENDS = [walled(maze) for maze in rotations("##.#### ##.#### ..S...# ##.##.# ##.#G..")]
SMALL_LOOP = walled(from_rows("S.#G ..#."))
FAR_CORNER = walled(from_rows("S..G"), 60, 1)  # its cells are in no maze that a student has tried


@cache
def suite() -> dict[str, list[Maze]]:
    """Return the mazes of each kind.

    Those without a path come last, since a search may hang there.
    """
    open_mazes = list(_open_mazes())
    return {
        "corridors": [
            *STRAIGHT.values(),
            *map(walled, [from_rows("SG"), *rotations("S.... ####. G.##. #....")]),
        ],
        "dead ends": [
            *SMALL_DEAD_ENDS,
            *(_generated(rows, cols, 0) for rows, cols in [(7, 9), (11, 7), (9, 13), (15, 21)]),
        ],
        "loops": [
            *map(walled, rotations("S.... .#.#. ...#. ####G")),
            *(_generated(rows, cols, 0.3) for rows, cols in [(7, 11), (11, 9), (9, 13), (13, 11)]),
        ],
        "open edges": [
            *rotations("S..G"),
            *rotations("S#G .#. .#. ..."),
            *rotations("..S#G .###. ....."),
            *(walled(maze, 1, 0) for maze in [*rotations("..S.. .###. #G..."), *open_mazes[:2]]),
            *open_mazes[2:],
        ],
        "open areas": [
            *map(walled, [from_rows("S... .... ...G"), from_rows("....G ..... .S... .....")]),
            *map(walled, rotations("#......# #......# GS.....# #......# #......# #......#")),
        ],
        "start is goal": [
            *map(walled, map(from_rows, ["&", ".&.", "... .&. ..."])),
            from_rows("&."),
        ],
        "no path": [
            *map(walled, map(from_rows, ["S#G", "S..#G", ".#.#G S..#. .####", "S.# .#. #.G"])),
            SMALL_LOOP,
            *rotations("S#G .#."),
            walled(from_rows("S......#G" + " .......##" * 6)),
        ],
    }


@cache
def symmetric_mazes() -> list[Maze]:
    """Return mazes that stay the same when rows and columns are swapped."""
    mazes = []
    for seed, size in enumerate([7, 9, 9, 11, 15]):
        dug = generate(size, size, seed=seed).grid.copy()
        dug[:, [0, -1]] = WALL
        ends = [(1, 1), (size - 2, size - 2)]
        mazes += [Maze(dug & dug.T, *ends), Maze(dug & dug.T, *ends[::-1])]
    return [*mazes, walled(from_rows("...#. .S... ..##. #.##. ....G"))]


def _generated(rows: int, cols: int, loops: float) -> Maze:
    """Return a walled maze, from a room near the middle to the cell that is furthest from it."""
    grid = generate(rows, cols, "kruskal", f"check {rows} {cols}", loops=loops).grid.copy()
    grid[:, [0, -1]] = WALL
    room = rows // 4 * 2 + 1, cols // 6 * 2 + 1  # a room has an odd row and an odd column
    return _to_furthest(Maze(grid, room, room))


def _open_mazes() -> Iterator[Maze]:
    """Yield mazes with scattered walls, in which a route that looks short often is not."""
    chance = random.Random("fields").random
    for number in range(OPEN_MAZES):
        rows, cols = [(5, 8), (8, 6), (7, 10), (10, 8)][number % 4]
        grid = np.array(
            [[chance() < WALL_SHARE for _ in range(cols)] for _ in range(rows)], np.int8
        )
        start = int(chance() * rows), int(chance() * cols)
        grid[start] = OPEN
        if (maze := _to_furthest(Maze(grid, start, start))).goal != start:
            yield maze


def _to_furthest(maze: Maze) -> Maze:
    """Return the maze with its goal at the cell that is furthest from its start."""
    return Maze(maze.grid, maze.start, divmod(measure(maze).distances.argmax(), maze.cols))
