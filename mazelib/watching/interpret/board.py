"""A program's board: the grid that one name holds during the run, with every write to it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from operator import attrgetter
from typing import NamedTuple, TypeGuard

from ...core.maze import Cell
from ..record.calls import NEVER
from ..record.contents import MAZE
from ..record.objects import (
    SEQUENCES,
    UNSET,
    Edit,
    HeapObject,
    Recorded,
    has_shape,
    is_same,
    parts_of,
    shape_of,
)
from ..record.sites import ProbeEvent, Site
from .recording import SAMPLE, Bindings, Recording, held_at, without_repeats

Rows = list[list[Recorded]]


class Write(NamedTuple):
    """A new value for a cell, at a step."""

    step: int
    cell: Cell
    value: Recorded


class Lookup(NamedTuple):
    """A cell that the code read or wrote. Its indexes may be negative, or past the end."""

    grid: Recorded
    row: int
    col: int | None  # None if the row was not there
    is_store: bool


def is_our_maze(value: Recorded) -> TypeGuard[HeapObject]:
    """Return whether a recorded value is an `ml.Maze`."""
    return type(value) is HeapObject and value.type_info is MAZE


def as_grid(value: Recorded) -> Recorded:
    """Return the recorded value that holds the rows. For a Maze, that is its array."""
    return value.items["grid"] if is_our_maze(value) else value


def is_row(value: Recorded) -> bool:
    """Return whether a recorded value is a string, or a sequence that is known whole."""
    return type(value) is str or (shape_of(value) in SEQUENCES and not _is_truncated(value))


def cells_of(row: Recorded, step: int) -> Sequence[Recorded]:
    """Return a row's values at a step."""
    return row if type(row) is str else parts_of(row, step)


def rows_of(grid: Recorded, step: int) -> Rows | None:
    """Return a copy of a grid's values at a step, or None if the recorded value is no grid."""
    if type(grid) is str or not is_row(grid):
        return None
    rows = parts_of(grid, step)
    if not rows or not all(map(is_row, rows)):
        return None
    return [list(cells_of(row, step)) for row in rows]


def has_cell(rows: Sequence[Sequence[Recorded]], cell: Cell) -> bool:
    """Return whether a cell is inside these rows."""
    return 0 <= cell[0] < len(rows) and 0 <= cell[1] < len(rows[cell[0]])


def shape_at(grid: Recorded, step: int) -> tuple[int, int]:
    """Return how many rows a recorded grid has, and how long the first one is."""
    rows = parts_of(grid, step)
    return len(rows), len(cells_of(rows[0], step)) if rows else 0


def as_cell(parts: Sequence[Recorded]) -> Cell | None:
    """Return these recorded values as a cell if they are two ints, and otherwise None."""
    if len(parts) != 2:
        return None
    row, col = parts
    return (row, col) if type(row) is int and type(col) is int else None


def indexes_in(event: ProbeEvent) -> tuple[Recorded, Recorded]:
    """Return the two indexes of `table[a][b]` or of `array[a, b]`. The second may be UNSET."""
    owner, first, second = event.values
    if has_shape(owner, "array") and type(first) is tuple and len(first) == 2:
        return first
    return first, second


def lookup_in(event: ProbeEvent, step: int, grid: Recorded = None) -> Lookup | None:
    """Return the cell that an event looks up, or None. `grid` is where a single row may be."""
    site, _, (owner, first, second) = event
    if site.kind == "test" or owner is None:
        return None
    is_store = site.kind == "store"
    if type(first) is not int:
        cell = as_cell(parts_of(first, step))  # as in `array[row, col]`
        return Lookup(owner, *cell, is_store) if cell and has_shape(owner, "array") else None
    if len(site.indexes) == 2:
        if second is UNSET:
            return Lookup(owner, first, None, is_store)
        return Lookup(owner, first, second, is_store) if type(second) is int else None
    for rows in (grid, getattr(owner, "parent", None)):  # as in `row = grid[r]`, and then `row[c]`
        if shape_of(rows) not in SEQUENCES:
            continue
        numbers = [number for number, row in enumerate(parts_of(rows, step)) if row is owner]
        # Equal strings may be one object, and then the row's number is not known.
        if len(numbers) == 1 or (numbers and type(owner) is HeapObject):
            return Lookup(rows, numbers[0], first, is_store)
    return None


def cells_read(recording: Recording, grid: Recorded, events: range, step: int) -> list[Cell]:
    """Return the cells of a grid that some events read. One outside it keeps its indexes."""
    cells, rows = [], parts_of(grid, step)
    for event in map(recording.probe_log.__getitem__, events):
        lookup = lookup_in(event, step, grid) if event.site.kind == "read" else None
        if lookup and lookup.grid is grid:
            row, col = lookup.row, lookup.col
            if not -len(rows) <= row < len(rows):
                cells.append((row, col or 0))
            elif col is not None:
                length = len(cells_of(rows[row], step))
                cells.append((row % len(rows), col % length if -length <= col < 0 else col))
    return cells


class Board:
    """The grid that a name holds at each step, and the writes to its cells."""

    def __init__(self, name: str, bindings: Bindings, first_read: int = 0) -> None:
        self.name, self.bindings = name, without_repeats(bindings)
        self.writes: list[Write] = []
        self.shape_changes: list[int] = []  # the steps that give it another size or puzzle
        self.first_read = first_read
        self._cached_at = lru_cache(maxsize=8)(self.at)
        self._find_writes()
        self._row_writes: dict[int, list[int]] = defaultdict(list)
        for write in self.writes:
            self._row_writes[write.cell[0]].append(write.step)
        self.last: Rows = next(filter(None, map(self.at, self._late_steps())), [[]])
        self.given = self.given_at(first_read) or self.last  # as the code first read it
        self.shape = len(self.last), max(map(len, self.last))

    def grid_at(self, step: int) -> Recorded:
        """Return the recorded grid at a step."""
        return held_at(self.bindings, step)

    def at(self, step: int) -> Rows | None:
        """Return the rows at a step, or None if the grid did not exist yet."""
        return rows_of(self.grid_at(step), step)

    def made_at(self, step: int) -> Rows | None:
        """Return the rows as they were when the grid took the size that it has at a step."""
        index = bisect_right(self.shape_changes, step)
        return self._cached_at(self.shape_changes[index - 1]) if index else None

    def given_at(self, step: int) -> Rows | None:
        """Return the rows as `made_at` does, with what was filled in before the first read."""
        index = bisect_right(self.shape_changes, step)
        made = self.shape_changes[index - 1] if index else None
        return None if made is None else self._cached_at(max(made, min(step, self.first_read)))

    def first_reads(
        self, recording: Recording, limit: int, since: int = 0
    ) -> dict[tuple[Recorded, Cell], int]:
        """Return the step of each cell's first read, in up to `limit` runs of each lookup."""
        found: dict[tuple[Recorded, Cell], int] = {}
        for site in recording.lookups:
            if site.kind == "read" and any(self._reads(recording, site, SAMPLE)):
                for step, grid, cell in self._reads(recording, site, limit):
                    if step >= since:
                        found[grid, cell] = min(step, found.get((grid, cell), step))
        return found

    def _reads(
        self, recording: Recording, site: Site, limit: int
    ) -> Iterator[tuple[int, Recorded, Cell]]:
        for step, event in recording.sample(site, limit):
            grid = self.grid_at(step)
            lookup = lookup_in(event, step, grid)
            if lookup and lookup.grid is grid and lookup.col is not None:
                yield step, grid, (lookup.row, lookup.col)

    def latest_writes(self, step: int) -> list[Write]:
        """Return the writes of the last step that made any, up to this one."""
        done = bisect_right(self.writes, step, key=attrgetter("step"))
        return self.writes_at(self.writes[done - 1].step) if done else []

    def writes_at(self, step: int) -> list[Write]:
        """Return the writes that first show at a step."""
        return self.writes_between(step - 1, step)

    def writes_between(self, first: int, last: int) -> list[Write]:
        """Return the writes that first show after step `first`, up to step `last`."""
        start = bisect_right(self.writes, first, key=attrgetter("step"))
        return self.writes[start : bisect_right(self.writes, last, key=attrgetter("step"))]

    def last_change(self, row: int, step: int) -> int:
        """Return the last step, up to this one, that wrote to a row or gave the grid its size."""
        writes = self._row_writes.get(row, [])
        written, made = bisect_right(writes, step), bisect_right(self.shape_changes, step)
        return max(writes[written - 1] if written else 0, self.shape_changes[made - 1])

    def _late_steps(self) -> list[int]:
        """Return the end, and then earlier steps, in case the grid has been emptied."""
        return [NEVER, self.first_read, *self.shape_changes[::-1][:50]]

    def _find_writes(self) -> None:
        """Fill in `writes` and `shape_changes`, from the edits to the grid and to its rows."""
        edits: dict[int, list[tuple[HeapObject, Edit]]] = defaultdict(list)
        for obj in self.objects():
            for edit in obj.edits:
                edits[edit.timestamp.step].append((obj, edit))
        switches = dict(self.bindings)
        grid, seen = None, set()
        rows: list[Recorded] = []
        numbers: dict[HeapObject, list[int]] = {}
        for step in sorted({*edits, *switches}):
            grid = switches.get(step, grid)
            if step in switches or any(obj is grid for obj, _ in edits.get(step, ())):
                old, rows = rows, list(parts_of(grid, step))
                numbers = _row_numbers(rows)
                self._compare(step, old, rows, is_new=grid not in seen)
                seen.add(grid)
                continue
            for row, edit in edits[step]:
                if row in numbers and len(edit.removed) != len(edit.added):
                    self._reshape(step)
                elif row in numbers:
                    changed = [*enumerate(edit.added, edit.at), *edit.moves]
                    for number, (col, value) in product(numbers[row], changed):
                        self.writes.append(Write(step, (number, col), value))

    def objects(self) -> dict[HeapObject, None]:
        """Return each grid that the name holds, and each of their rows."""
        grids = dict.fromkeys(grid for _, grid in self.bindings)
        values = list(grids)
        for grid in grids:
            values += parts_of(grid, 0)
            values += [row for edit in getattr(grid, "edits", ()) for row in edit.added]
        return dict.fromkeys(
            value for value in values if type(value) is HeapObject and is_row(value)
        )

    def _compare(
        self, step: int, old_rows: list[Recorded], new_rows: list[Recorded], is_new: bool
    ) -> None:
        """Add the writes that turn the old rows into the new ones, or else a change of shape."""
        old = [cells_of(row, step - 1) for row in old_rows]
        new = [cells_of(row, step) for row in new_rows]
        if list(map(len, old)) != list(map(len, new)) or not old:
            self._reshape(step)
            return
        writes = []
        for number, (before, after) in enumerate(zip(old, new)):
            if before is not after and before != after:
                changed = (col for col in range(len(after)) if not is_same(before[col], after[col]))
                writes += [Write(step, (number, col), after[col]) for col in changed]
        if is_new and len(writes) > 2:  # it is another puzzle, and not a copy with one more move
            self._reshape(step)
        else:
            self.writes += writes

    def _reshape(self, step: int) -> None:
        if self.shape_changes[-1:] != [step]:
            self.shape_changes.append(step)


def _is_truncated(value: Recorded) -> bool:
    return type(value) is HeapObject and value.is_truncated


def _row_numbers(rows: Sequence[Recorded]) -> dict[HeapObject, list[int]]:
    numbers: dict[HeapObject, list[int]] = defaultdict(list)
    for number, row in enumerate(rows):
        if type(row) is HeapObject:
            numbers[row].append(number)
    return numbers
