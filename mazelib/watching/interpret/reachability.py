"""Find the step at which a search reached a cell or a vertex, or else was last near it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from heapq import merge
from operator import itemgetter
from typing import TypeVar

from ...core.maze import DIRECTIONS, Cell
from ..record.objects import Recorded, parts_of
from .board import Board, has_cell
from .frontier import Frontier
from .meaning import BoardMeaning
from .recording import Recording

T = TypeVar("T")  # a cell or a vertex
STEP = itemgetter(0)
MAX_READS = 20_000  # at most so many runs of one lookup are examined
# A click on a cell goes to a step. A letter before the step tells the browser what to say.
ONLY_READ, NEVER_REACHED = "r", "n"


def visits(
    recording: Recording, search: Frontier, nodes: Iterable[T | None]
) -> Iterable[tuple[T, int, int]]:
    """Yield each entry's cell or vertex, the step that adds it, and the last step that holds it."""
    for node, entered, left in zip(nodes, search.entered.tolist(), search.left.tolist()):
        if node is not None:
            added = entered if search.is_calls else recording.step_that_made(entered)
            yield node, added, left - 1 if left <= recording.steps else added


def nearest(last: dict[T, int], neighbors: Callable[[T], Iterable[T]]) -> dict[T, int]:
    """Return `last`, with a step for each other node too: that of the nearest one in `last`."""
    found = dict(last)
    waiting = sorted(last, key=last.__getitem__, reverse=True)
    for node in waiting:  # a breadth-first search: the list grows as the loop goes through it
        for other in neighbors(node):
            if other not in found:
                found[other] = found[node]
                waiting.append(other)
    return found


def _rewrites_on(board: Board, recording: Recording) -> Iterator[tuple[int, Cell]]:
    """Yield the step and the cell of each write that stored the value which was already there."""
    for row in board.objects():
        last_rows, numbers = None, []
        for timestamp, _, col, _ in recording.rewrites.get(row, ()):
            rows = parts_of(board.grid_at(timestamp.step), timestamp.step)
            if rows is not last_rows:
                last_rows = rows
                numbers = [number for number, other in enumerate(rows) if other is row]
            for number in numbers:
                yield timestamp.step, (number, col)


class CellOrigins:
    """Finds the step that a click on each cell of the board goes to."""

    def __init__(
        self, recording: Recording, board: Board, meaning: BoardMeaning, frontiers: list[Frontier]
    ) -> None:
        self._recording, self._board, self._meaning = recording, board, meaning
        self._searches = frontiers if meaning.kind in ("maze", None) else []
        self._unwritten = lru_cache(maxsize=4)(self._find_unwritten)
        self._writes: dict[Cell, list[int]] = defaultdict(list)
        self._rewrites = sorted(_rewrites_on(board, recording))
        for step, cell in merge((write[:2] for write in board.writes), self._rewrites, key=STEP):
            self._writes[cell].append(step)

    def rewritten(self, first: int, last: int) -> list[Cell]:
        """Return the cells that got their own value again, after step `first` and up to `last`."""
        start, end = (bisect_right(self._rewrites, step, key=STEP) for step in (first, last))
        return [cell for _, cell in self._rewrites[start:end]]

    def at(self, step: int) -> Callable[[Cell], str]:
        """Return a function from a cell to its last write, or else to where the search met it."""
        recording, changes = self._recording, self._board.shape_changes
        made = changes[max(0, bisect_right(changes, step) - 1)]
        unwritten = self._unwritten(self._board.grid_at(step))
        default = str(recording.step_that_made(made))

        def click(cell: Cell) -> str:
            steps = self._writes.get(cell, ())
            done = bisect_right(steps, step)
            if done and steps[done - 1] > made:
                return str(recording.step_that_made(steps[done - 1]))
            return unwritten.get(cell, default)

        return click

    @cached_property
    def _reads(self) -> dict[tuple[Recorded, Cell], int]:
        return self._board.first_reads(self._recording, MAX_READS)

    @cached_property
    def _visits(self) -> dict[Recorded, list[tuple[Cell, int, int]]]:
        by_grid = defaultdict(list)
        for search in self._searches:
            for visit in visits(self._recording, search, search.cells):
                by_grid[self._board.grid_at(visit[1] + 1)].append(visit)
        return by_grid

    def _find_unwritten(self, grid: Recorded) -> dict[Cell, str]:
        """Return, for each cell, the step at which the search added it, read it or was near it."""
        entries = self._visits.get(grid)
        if not entries:
            return {}
        rows = self._board.at(max(added for _, added, _ in entries) + 1) or []

        def beside(cell: Cell) -> list[Cell]:
            cells = [(cell[0] + down, cell[1] + right) for down, right in DIRECTIONS.values()]
            return [other for other in cells if has_cell(rows, other)]

        def is_open(cell: Cell) -> bool:
            return rows[cell[0]][cell[1]] not in self._meaning.walls

        last = {cell: held for cell, _, held in entries if has_cell(rows, cell) and is_open(cell)}
        # Measure the distance through open cells first, and through walls only for the rest.
        near = nearest(nearest(last, lambda cell: filter(is_open, beside(cell))), beside)
        found = {cell: f"{NEVER_REACHED}{step}" for cell, step in near.items()}
        for (its_grid, cell), step in self._reads.items():
            if its_grid is grid and not last.keys().isdisjoint(beside(cell)):
                found[cell] = f"{ONLY_READ}{step}"
        return found | {cell: str(added) for cell, added, _ in reversed(entries)}
