"""Follow every grid that may be the board, and note which of its cells the code looks at."""

import ast
from collections.abc import Iterable
from enum import Enum
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ...core.maze import Cell, Maze
from .boards import BoardHistory, Rows
from .lines import (
    UNCHANGED,
    UNKNOWN,
    Line,
    Transforms,
    attribute,
    evaluate,
    is_whole,
    transforms_of,
    variable,
)
from .snapshots import ATOMS

SMALL = 400  # up to this many cells, a whole grid is compared after any line that may write to it
WHOLE_EVERY = 2000  # a large one is compared whole this often, for a write that no line showed
MAX_RESIZES = 20  # a list of lists that keeps growing is no board, unless the code indexes it
FIRST_SAMPLES = 30  # the runs of each line in which the cells that it looks at are noted
SAMPLES_AFTER_PUSH = 24  # the further ones after each of a container's first changes
Targets = list[tuple[Any, Any]]  # the objects that a line may change, each with an index or None


class Read(NamedTuple):
    """The code named a cell of a grid."""

    step: int
    cell: Cell
    shape: tuple[int, int]
    names: tuple[str, ...]  # of the grids that were that object
    transforms: Transforms


class WatchedGrid:
    """Follows whatever one name holds."""

    def __init__(self, name: str, step: int, value: Any, rows: Rows) -> None:
        self.history = BoardHistory(name, step, rows)
        self.path = name.split(".")
        self.reads = 0
        self.when_first_read: Rows | None = None  # a store does not count as a read here
        self._hold(value)

    def _hold(self, value: Any) -> None:
        self.value = value
        self.row_numbers: dict[int, list[int]] = {}  # `[[0] * 3] * 3` has one row three times
        for number, row in enumerate(value if isinstance(value, list | tuple) else ()):
            self.row_numbers.setdefault(id(row), []).append(number)

    @property
    def is_large(self) -> bool:
        """Is it too large to compare whole after every line?"""
        return self.history.shape[0] * self.history.shape[1] > SMALL

    def update(self, step: int, frame: FrameType, targets: Targets | None) -> None:
        """Catch up with what the name holds. With `targets` None, any cell may have changed."""
        value = variable(self.path[0], frame)
        for name in self.path[1:]:
            value = attribute(value, name)
        if value is not self.value and (rows := as_rows(value)):
            self._hold(value)
            self.compare(step, rows)
        elif targets == [] or isinstance(self.value, Maze):
            return
        elif self.is_large and targets and (numbers := self._rows_among(targets)) is not None:
            for number in numbers:
                self._compare_row(step, number, _as_row(self.value[number]))
        elif rows := as_rows(self.value):
            self._hold(self.value)
            self.compare(step, rows)

    def compare(self, step: int, rows: Rows) -> None:
        """Note each cell in which these rows differ from the last ones."""
        if rows == self.history.rows:
            return
        if list(map(len, rows)) != list(map(len, self.history.rows)):
            self.history.start_again(step, rows)
        for number, row in enumerate(rows):
            self._compare_row(step, number, row)

    def _compare_row(self, step: int, number: int, row: list[Any]) -> None:
        known = self.history.rows[number]
        if row != known:
            for col, (old, new) in enumerate(zip(known, row)):
                if old != new and (old == old or new == new):  # NaN differs even from itself
                    self.history.write(step, (number, col), new)

    def _rows_among(self, targets: Targets) -> list[int] | None:
        """The rows that a line may have written to, or None if that may be any of them."""
        numbers = []
        for target, index in targets:
            if target is self.value:
                row = index[0] if type(index) is tuple and index else index
                if not is_whole(row) or not 0 <= row < min(len(target), self.history.shape[0]):
                    return None
                numbers.append(int(row))
                self.row_numbers[id(target[row])] = [int(row)]
            elif target is UNKNOWN or (isinstance(target, np.ndarray) and target.base is not None):
                return None
            else:
                numbers += self.row_numbers.get(id(target), [])
        is_same_size = all(len(self.value[n]) == len(self.history.rows[n]) for n in numbers)
        return numbers if is_same_size else None


class WatchedGrids:
    """All the grids of a run."""

    def __init__(self) -> None:
        self.by_name: dict[str, WatchedGrid] = {}
        self.reads: list[Read] = []
        self.samples_wanted = 0
        self._too_often_resized: set[str] = set()
        self._updates = 0

    def discover(self, step: int, name: str, value: Any, is_indexed: bool = False) -> None:
        """Start to follow a name, if what it holds has the shape of a board."""
        if name in self.by_name or (name in self._too_often_resized and not is_indexed):
            return
        rows = as_rows(value)
        if not rows or not all(type(cell) in ATOMS or _is_plain(cell) for cell in rows[0]):
            return
        is_rectangle = len(set(map(len, rows))) == 1
        if is_indexed or isinstance(value, Maze):
            fits = is_rectangle or isinstance(value[0], str) or isinstance(rows[0][0], str)
        else:
            is_list_of_cells = type(value[0]) is tuple
            fits = is_rectangle and min(len(rows), len(rows[0])) > 1 and not is_list_of_cells
        if fits:
            self.by_name[name] = WatchedGrid(name, step, value, rows)

    def update(self, step: int, frame: FrameType, targets: Targets | None) -> None:
        """Catch up with every grid."""
        if targets:
            self._updates += 1
            if self._updates % WHOLE_EVERY == 0:
                targets = None
        for name, grid in list(self.by_name.items()):
            try:
                grid.update(step, frame, targets)
            except (ValueError, IndexError, TypeError):  # it now holds what cannot be compared
                del self.by_name[name]
            if not grid.reads and len(grid.history.shape_changes) > MAX_RESIZES:
                self._too_often_resized.add(name)
                self.by_name.pop(name, None)

    def targets_of(self, line: Line, frame: FrameType) -> Targets | None:
        """What a line that is about to run may change. Only large grids need to know."""
        if line.has_stale_targets or not any(grid.is_large for grid in self.by_name.values()):
            return None
        found = []
        for container, index in line.targets:
            target = evaluate(container, frame)
            if target is not UNKNOWN or index is not None:
                found.append((target, evaluate(index, frame)))
        if not line.targets:  # it sets an outer variable, or has no source to read
            return None
        return found or [(None, None)]  # it changes something, but no grid

    def sample(self, step: int, line: Line, frame: FrameType) -> None:
        """Note the cells that a line names."""
        line.samples += 1
        self.samples_wanted -= 1
        for lookup in line.lookups:
            cell, value = evaluate(lookup.cell, frame), evaluate(lookup.grid, frame)
            if isinstance(value, list | tuple | np.ndarray | Maze) and _is_cell(cell):
                if line.samples <= FIRST_SAMPLES and _is_name(lookup.grid):
                    self.discover(step, ast.unparse(lookup.grid), value, is_indexed=True)
                self.note_read(step, value, cell, lookup.is_store, transforms_of(lookup, frame))
            elif isinstance(value, list) and is_whole(cell):  # as in `row = grid[r]`, `row[c]`
                for grid in self.by_name.values():
                    if rows := grid.row_numbers.get(id(value)):
                        self.note_read(step, grid.value, (rows[0], cell), lookup.is_store)
                        break

    def note_read(
        self,
        step: int,
        value: Any,
        cell: Any,
        is_store: bool = False,
        transforms: Transforms = UNCHANGED,
    ) -> Read | None:
        """Note that the code named a cell of this object."""
        grids = [grid for grid in self.by_name.values() if grid.value is value]
        if not grids or not _is_cell(cell):
            return None
        for grid in grids:
            grid.reads += 1
            if grid.when_first_read is None and not is_store:
                grid.when_first_read = [row[:] for row in grid.history.rows]
        names = tuple(grid.history.name for grid in grids)
        shape = grids[0].history.shape
        self.reads.append(Read(step, (int(cell[0]), int(cell[1])), shape, names, transforms))
        return self.reads[-1]


def as_rows(value: Any) -> Rows | None:
    """A copy of a grid as a list of lists, or None if the value is no grid."""
    if isinstance(value, Maze):
        return value.grid.tolist()
    if isinstance(value, np.ndarray):
        return value.tolist() if value.ndim == 2 else None
    if not isinstance(value, list | tuple):
        return None
    if all(isinstance(row, list | tuple | str) or _is_vector(row) for row in value):
        return [_as_row(row) for row in value]
    return None


def _as_row(row: Iterable[Any]) -> list[Any]:
    return row.tolist() if isinstance(row, np.ndarray) else list(row)


def _is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _is_plain(cell: Any) -> bool:
    return isinstance(cell, Enum | np.generic)


def _is_cell(value: Any) -> bool:
    is_sequence = isinstance(value, tuple | list) or _is_vector(value)
    return is_sequence and len(value) == 2 and is_whole(value[0]) and is_whole(value[1])


def _is_name(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and _is_name(node.value))
