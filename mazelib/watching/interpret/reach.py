"""When did a search reach a cell or a vertex? If it never did, when was it last nearby?"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any

from ...core.maze import DIRECTIONS, Cell
from .board import Board, has_cell
from .frontier import Frontier
from .meaning import BoardMeaning
from .recording import Recording

MAX_READS = 20_000  # of one lookup, that are gone through
# A click on a cell goes to a step. A letter before the step tells static/asking.js what to say.
ONLY_READ, NEVER_REACHED = "r", "n"


def visits(
    recording: Recording, search: Frontier, nodes: Iterable[Any]
) -> Iterable[tuple[Any, int, int]]:
    """Yield each entry's cell or vertex, the step that adds it, and the last step that holds it."""
    for node, entered, left in zip(nodes, search.entered.tolist(), search.left.tolist()):
        if node is not None:
            added = entered if search.is_calls else recording.step_that_made(entered)
            yield node, added, left - 1 if left <= recording.steps else added


def nearest(last: dict[Any, int], neighbors: Callable[[Any], Iterable[Any]]) -> dict[Any, int]:
    """Return `last`, with a step for each other node too: that of the nearest one in `last`."""
    found = dict(last)
    waiting = sorted(last, key=last.__getitem__, reverse=True)
    for node in waiting:  # a breadth-first search: the list grows as the loop goes through it
        for other in neighbors(node):
            if other not in found:
                found[other] = found[node]
                waiting.append(other)
    return found


class CellOrigins:
    """Where a click on each cell of the board goes."""

    def __init__(
        self, recording: Recording, board: Board, meaning: BoardMeaning, frontiers: list[Frontier]
    ) -> None:
        self._recording, self._board, self._meaning = recording, board, meaning
        self._searches = frontiers if meaning.kind in ("maze", None) else []
        self._unwritten = lru_cache(maxsize=4)(self._find_unwritten)
        self._writes: dict[Cell, list[int]] = defaultdict(list)
        self._row_writes: dict[int, list[int]] = defaultdict(list)
        for step, cell, _ in board.writes:
            self._writes[cell].append(step)
            self._row_writes[cell[0]].append(step)

    def writes_by(self, row: int, step: int) -> int:
        """Return how often a row has been written to by a step."""
        return bisect_right(self._row_writes.get(row, ()), step)

    def at(self, step: int) -> Callable[[Cell], str]:
        """Return a function from a cell to its last write, or else to where the search met it."""
        recording, changes = self._recording, self._board.shape_changes
        made = changes[max(0, bisect_right(changes, step) - 1)]
        unwritten = self._unwritten(self._board.grid_at(step))
        default = str(recording.step_that_made(made))

        def click(cell: Cell) -> str:
            steps = self._writes.get(cell)
            if steps and (done := bisect_right(steps, step)) and steps[done - 1] > made:
                return str(recording.step_that_made(steps[done - 1]))
            return unwritten.get(cell, default)

        return click

    @cached_property
    def _reads(self) -> dict[tuple[Any, Cell], int]:
        return self._board.first_reads(self._recording, MAX_READS)

    @cached_property
    def _visits(self) -> dict[Any, list[tuple[Cell, int, int]]]:
        by_grid = defaultdict(list)
        for search in self._searches:
            for visit in visits(self._recording, search, search.cells):
                by_grid[self._board.grid_at(visit[1] + 1)].append(visit)
        return by_grid

    def _find_unwritten(self, grid: Any) -> dict[Cell, str]:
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
        # The way that the search should have taken comes before a way through a wall.
        near = nearest(nearest(last, lambda cell: filter(is_open, beside(cell))), beside)
        found = {cell: f"{NEVER_REACHED}{step}" for cell, step in near.items()}
        for (its_grid, cell), step in self._reads.items():
            if its_grid is grid and not last.keys().isdisjoint(beside(cell)):
                found[cell] = f"{ONLY_READ}{step}"
        return found | {cell: str(added) for cell, added, _ in reversed(entries)}
