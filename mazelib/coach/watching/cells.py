"""Find the cell in each entry of a container: `cell`, `(cell, path)`, `(x, y, depth)`, an object…

A Reading is one way to take two numbers from an entry. The right one gives the cells that the
code looked up in its grid just before or after it pushed or popped that entry.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...maze import DIRECTIONS, Cell, Maze
from ...trace.program.snapshots import Snapshot
from .grids import Read
from .lines import is_whole
from .track import Track

SAMPLE = 48  # the entries by which a reading is judged
NEARBY = 12  # the lookups, before and after a push or a pop, among which its cell is looked for
MATCHING_SHARE = 0.6  # of the cells on the grid that have had their turn, this many must match
LEAST_SHARE = 0.25  # and this many of all, with those that are off the grid or still waiting
SURE = 0.8  # the mean closeness that no chance match reaches
FORMS: dict[str, Callable[[int, int], Cell]] = {
    "row, col": lambda row, col: (row, col),
    "x, y": lambda x, y: (y, x),
    "rooms": lambda row, col: (2 * row + 1, 2 * col + 1),
    "rooms as x, y": lambda x, y: (2 * y + 1, 2 * x + 1),
    "padded": lambda row, col: (row - 1, col - 1),  # in a copy with a wall added all round
    "padded x, y": lambda x, y: (y - 1, x - 1),
}
AT_START, AT_GOAL = 2, 1
FLAT = "row * cols + col"


class Ground(NamedTuple):
    """What is known of the grid that the cells lie on."""

    shape: tuple[int, int]
    reads: list[Read]
    forms: list[str]
    maze: Maze | None = None  # if we gave the function its maze
    is_given: bool = False  # whether we gave it its maze or its size, so the cells must lie on that


class Reading(NamedTuple):
    """The two numbers at `first` and after it, in the part of an entry that `way_in` leads to."""

    way_in: tuple[int, ...]
    first: int
    length: int  # of that part, since a list that grows is no cell
    form: str

    def cell(self, entry: Any, cols: int) -> Cell | None:
        """The entry's cell, if it has one in this place."""
        if self.form == FLAT:
            return divmod(entry, cols) if is_whole(entry) else None
        for index in self.way_in:
            parts = _parts(entry)
            entry = parts[index] if max(index, 0) < len(parts) else None
        pair = _parts(entry)[self.first : self.first + 2]
        if len(pair) == 2 and is_whole(pair[0]) and is_whole(pair[1]):
            return FORMS[self.form](*pair)
        return None


class Fit(NamedTuple):
    """How well a reading fits. Of two, the greater is the better."""

    beginning: int  # in a maze that we gave it: AT_START, AT_GOAL or 0, by its first cell
    closeness: float  # to the lookups, summed over its cells, or 0 if too few of them match
    walk: int  # how much the cells look like a search: side by side, and where one can stand
    reading_order: int  # of equals, the plainest reading wins


def best_reading(track: Track, ground: Ground) -> tuple[Reading, Fit] | None:
    """The way to read this container's entries as cells, or None if they are not clearly cells."""
    sample = track.entries[:SAMPLE]
    found = Counter(one for entry in sample for one in _readings(entry, ground.forms))
    moments: list[list[int]] = [[] for _ in sample]
    for change in track.changes[: 3 * SAMPLE]:
        if change.entry < len(sample) and not (track.is_calls and moments[change.entry]):
            moments[change.entry].append(change.moment.step)
    read_steps = [read.step for read in ground.reads]
    nearby = [_nearby(ground.reads, read_steps, steps) for steps in moments]

    has_had_turn = [track.is_calls or len(steps) > 1 for steps in moments]

    fits = {}
    for order, (reading, times) in enumerate(found.items()):
        if times < 0.8 * (len(sample) - 1):  # the first may differ, as in `def f(cell=None)`
            continue
        cells = [reading.cell(entry, ground.shape[1]) for entry in sample]
        closeness = _closeness(cells, nearby, has_had_turn, ground)
        known = [cell for cell in cells if cell]
        fit = Fit(_beginning(known[0], ground.maze), closeness, _walk(known, ground), -order)
        if reading.form == FLAT and not fit.beginning:
            continue
        if "x, y" in reading.form and not closeness:
            continue  # only the way that the code indexes its grid can show that it means (x, y)
        is_walk = fit.beginning or fit.walk > 2 or (known[0] == (1, 1) and not ground.maze)
        if fit.closeness or (ground.is_given and is_walk):
            fits[reading] = fit
    return max(fits.items(), key=lambda item: item[1], default=None)


def _parts(entry: Any) -> tuple[Any, ...]:
    if type(entry) is Snapshot:
        return () if issubclass(entry.kind, set | frozenset) else entry.items
    return entry if type(entry) is tuple else ()


def _readings(entry: Any, forms: list[str], way_in: tuple[int, ...] = ()) -> Iterator[Reading]:
    if not way_in and is_whole(entry) and FLAT in forms:
        yield Reading((), 0, 0, FLAT)
    parts = _parts(entry)
    if type(entry) is Snapshot and entry.is_cut:
        indexes = [-1] if parts else []  # of a long path, only the last cell counts
    else:
        indexes = [-1, *range(len(parts))] if parts else []
        # Inside an entry, a list of other than two numbers is a row of something, and no cell.
        is_list = type(entry) is Snapshot and issubclass(entry.kind, list | np.ndarray)
        is_row = is_list and bool(way_in) and len(parts) != 2
        for index in [] if is_row else range(len(parts) - 1):
            if is_whole(parts[index]) and is_whole(parts[index + 1]):
                yield from (Reading(way_in, index, len(parts), f) for f in forms if f != FLAT)
    for index in indexes if len(way_in) < 2 else []:
        yield from _readings(parts[index], forms, (*way_in, index))


def _nearby(reads: list[Read], read_steps: list[int], steps: list[int]) -> dict[Cell, float]:
    """The cells that were looked up around these steps: 1 for the nearest, then 1/2, 1/3…"""
    closeness: dict[Cell, float] = {}
    for step in steps:
        index = bisect_left(read_steps, step)
        for side in (reads[max(0, index - NEARBY) : index][::-1], reads[index : index + NEARBY]):
            for distance, cell in enumerate(dict.fromkeys(read.cell for read in side), 1):
                closeness[cell] = max(closeness.get(cell, 0), 1 / distance)
    return closeness


def _closeness(
    cells: list[Cell | None],
    nearby: list[dict[Cell, float]],
    has_had_turn: list[bool],
    ground: Ground,
) -> float:
    best: dict[Cell, float] = {}
    for cell, near, had_turn in zip(cells, nearby, has_had_turn):
        if cell and (had_turn or cell in near):  # one that still waits may not be looked up yet
            best[cell] = max(best.get(cell, 0), near.get(cell, 0))
    rows, cols = ground.shape
    inside = [close for (row, col), close in best.items() if 0 <= row < rows and 0 <= col < cols]
    matched = [close for close in inside if close]
    enough = max(MATCHING_SHARE * len(inside), LEAST_SHARE * len(set(cells)), min(2, len(cells)))
    if len(matched) < enough:
        return 0
    # Two numbers that only count, such as (row, n) or (k, depth), lie on one line. A Sudoku looks
    # up so many cells that these match by chance, so they must be the very nearest.
    if not ground.is_given and _is_one_line(list(best)) and sum(matched) < SURE * len(inside):
        return 0
    return round(len(matched) + sum(matched), 6)


def _is_one_line(cells: list[Cell]) -> bool:
    (row, col), (last_row, last_col) = cells[0], cells[-1]
    return all((r - row) * (last_col - col) == (c - col) * (last_row - row) for r, c in cells)


def _beginning(cell: Cell, maze: Maze | None) -> int:
    if maze is None:
        return 0
    if cell == maze.start:
        return AT_START
    return AT_GOAL if cell in maze.goals else 0


def _walk(cells: list[Cell], ground: Ground) -> int:
    """A point for each cell that lies beside an earlier one."""
    maze, (rows, cols) = ground.maze, ground.shape
    strides = [1] if maze else [1, 2]
    moves = [(down * n, right * n) for down, right in DIRECTIONS.values() for n in strides]
    seen = {maze.start, *maze.goals} if maze else set()
    score = 0
    for row, col in dict.fromkeys(cells):
        if any((row + down, col + right) in seen for down, right in moves):
            score += 1
        if maze.is_open((row, col)) if maze else 0 < row < rows and 0 < col < cols:
            seen.add((row, col))  # a search goes on only from a cell that it can stand on
    return score
