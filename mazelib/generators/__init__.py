"""Makers of mazes. Each digs in a Site and yields its steps: `carve` keeps them."""

import operator
import random
from array import array
from collections import deque
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ..maze import OPEN, Maze, MazeError, check_size
from ..record import Edits, Log, Move, Script
from ..trace import Trace
from . import division, growing, sets, walks
from . import rows as by_rows
from .site import Site, Steps

_GENERATORS: dict[str, tuple[Callable[..., Steps], Script]] = {
    "dfs": (growing.dfs, growing.DFS),
    "prim": (growing.prim, growing.PRIM),
    "kruskal": (sets.kruskal, sets.KRUSKAL),
    "wilson": (walks.wilson, walks.WILSON),
    "aldous_broder": (walks.aldous_broder, walks.ALDOUS_BRODER),
    "hunt_and_kill": (growing.hunt_and_kill, growing.HUNT_AND_KILL),
    "growing_tree": (growing.growing_tree, growing.GROWING_TREE),
    "binary_tree": (by_rows.binary_tree, by_rows.BINARY_TREE),
    "sidewinder": (by_rows.sidewinder, by_rows.SIDEWINDER),
    "eller": (sets.eller, sets.ELLER),
    "division": (division.division, division.DIVISION),
}
GENERATORS = tuple(_GENERATORS)
MAX_WANDER = 1001 * 1001  # the cells on which every step of Aldous-Broder still fits in memory


def generate(
    rows: int,
    cols: int,
    algorithm: str = "dfs",
    seed: int | str | None = None,
    *,
    loops: float = 0,
    pick: str | None = None,
) -> Maze:
    """Make a maze of exactly `rows` by `cols` cells. One seed always gives the same maze.

    `loops` is the share of inner walls to open afterwards. `pick` is the rule of "growing_tree":
    "newest", "oldest", "middle", "random" or "mixed".

    >>> generate(5, 9, seed=1)
    <Maze 5x9, start (1, 0), goal (3, 8)>
    """
    site, steps, _ = _plan(rows, cols, algorithm, seed, loops, pick)
    deque(steps, maxlen=0)  # run to the end and keep nothing
    return _open_doors(site)


def carve(
    rows: int,
    cols: int,
    algorithm: str = "dfs",
    seed: int | str | None = None,
    *,
    loops: float = 0,
    pick: str | None = None,
) -> Trace:
    """Make the same maze as `generate`, and keep every step for the player.

    >>> trace = carve(5, 9, seed=1)
    >>> trace[0].cell, trace.outcome, trace.maze == generate(5, 9, seed=1)
    ((1, 1), 'carved', True)
    """
    site, steps, script = _plan(rows, cols, algorithm, seed, loops, pick)
    if algorithm == "aldous_broder" and int(rows) * int(cols) > MAX_WANDER:
        raise MazeError(
            f"Aldous-Broder wanders too long to keep every step on over {MAX_WANDER:,} cells. "
            "Use generate, which keeps none, or a smaller size."
        )
    moves, spots = array("B"), array("i")
    before = site.grid()
    marks = site.marks = _NotingMarks(site.marks, moves)
    marks[site.first - 1] = OPEN  # the entrance
    for move, spot in steps:
        moves.append(move)
        spots.append(spot)
    maze = _open_doors(site)
    when = np.minimum(marks.steps, len(moves) - 1, dtype=np.int32)
    places = site.cells(marks.spots) @ np.array([maze.cols, 1], np.int32)
    edits = Edits(before, when, places, np.array(marks.values, np.int8))
    summary = f"Every room is dug, so open the exit at {maze.goal}."
    return Trace(maze, Log(script, moves, site.cells(spots)), "carved", summary, edits=edits)


class _NotingMarks(bytearray):
    """A site's marks, which note each change and how many steps came before it."""

    def __init__(self, marks: bytearray, moves: "array[int]") -> None:
        super().__init__(marks)
        self.moves = moves
        self.steps, self.spots, self.values = array("i"), array("i"), array("b")

    def __setitem__(self, where: Any, what: Any) -> None:
        if isinstance(where, slice):
            for spot, value in zip(range(len(self))[where], what):
                self[spot] = value
        elif self[where] != what:
            super().__setitem__(where, what)
            self.steps.append(len(self.moves))
            self.spots.append(where)
            self.values.append(what)


def _plan(
    rows: int, cols: int, algorithm: str, seed: int | str | None, loops: float, pick: str | None
) -> tuple[Site, Steps, Script]:
    """Check the arguments and set the work up. Nothing is dug until the steps are asked for."""
    rows, cols = checked_size(rows, cols)
    if algorithm not in GENERATORS:
        raise MazeError(
            f"There is no generator {algorithm!r}. Choose from: {', '.join(GENERATORS)}."
        )
    if not isinstance(loops, Real) or not 0 <= float(loops) <= 1:
        raise MazeError(f"loops={loops!r} must be a share from 0 to 1, such as 0.1.")
    dig, script = _GENERATORS[algorithm]
    if pick is not None:
        if algorithm != "growing_tree" or pick not in tuple(growing.PICKS):
            raise MazeError(
                f"pick={pick!r} needs algorithm='growing_tree', and must be one of: "
                f"{', '.join(growing.PICKS)}."
            )
        dig, script = partial(dig, pick=pick), script._replace(title=f"Growing tree ({pick})")
    site = Site(rows, cols, random.Random(seed_text(seed)).random)
    if not loops:
        return site, dig(site), script
    loop = Move("open", len(script.source), "Open the wall at {cell}, which makes a loop.")
    script = script._replace(
        source=[*script.source, "open some more walls, to make loops"], moves=[*script.moves, loop]
    )
    return site, _with_loops(site, dig(site), float(loops), len(script.moves) - 1), script


def checked_size(rows: int, cols: int) -> tuple[int, int]:
    """Give back the size of a maze to dig as plain ints, or refuse it."""
    try:
        rows, cols = operator.index(rows), operator.index(cols)
    except TypeError:
        raise MazeError(f"rows and cols must be whole numbers, not {rows!r}, {cols!r}.") from None
    if min(rows, cols) < 3:
        raise MazeError(f"{rows} by {cols} is too small: one room with its walls takes 3 by 3.")
    check_size(rows, cols)
    return rows, cols


def seed_text(seed: int | str | None) -> str | None:
    """Seed with text, because `Random` takes the number -7 for 7."""
    if seed is None or isinstance(seed, str):
        return seed
    try:
        return str(operator.index(seed))
    except TypeError:
        raise MazeError(f"The seed must be a whole number or text, not {seed!r}.") from None


def _with_loops(site: Site, steps: Steps, share: float, move: int) -> Steps:
    yield from steps
    walls = site.inner_walls()
    for _ in range(min(len(walls), max(1, round(share * len(walls))))):
        wall = site.take(walls)
        site.marks[wall] = OPEN
        yield move, wall


def _open_doors(site: Site) -> Maze:
    """Open the entrance and the exit. At an even size the right wall is two cells thick."""
    last = site.rows_of_rooms[-1][-1]
    row, cols = int(site.cells(last)[0]), site.width - 2
    for spot in [site.first - 1, last + 1, site.spot((row, cols - 1))]:
        site.marks[spot] = OPEN
    return Maze(site.grid(), (1, 0), (row, cols - 1))
