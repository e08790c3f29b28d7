"""A grid of a program, with every write to it."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Any, NamedTuple

from ...core.maze import Cell

Rows = list[list[Any]]
WRITES_BETWEEN_COPIES = 2000  # at least: a whole copy now and then keeps every step quick to reach


class Write(NamedTuple):
    """At a step, a cell took a new value."""

    step: int
    cell: Cell
    value: Any


class _Copy(NamedTuple):
    step: int
    writes_before: int
    rows: Rows


class BoardHistory:
    """What one name, such as `grid` or `self.cells`, held as the run went on."""

    def __init__(self, name: str, step: int, rows: Rows) -> None:
        self.name = name
        self.writes: list[Write] = []
        self.shape_changes: list[int] = []  # the steps at which it became another size
        self._copies: list[_Copy] = []
        self.start_again(step, rows)

    def start_again(self, step: int, rows: Rows) -> None:
        """Note that the name holds a grid of another size."""
        self.shape_changes.append(step)
        self.rows = rows  # as it stands now
        self.first = [row[:] for row in rows]  # as it was when it took this size
        self.shape = len(rows), max(map(len, rows), default=0)
        self._copies.append(_Copy(step, len(self.writes), self.first))

    def write(self, step: int, cell: Cell, value: Any) -> None:
        """Note a new value in one cell."""
        self.rows[cell[0]][cell[1]] = value
        self.writes.append(Write(step, cell, value))
        since_copy = len(self.writes) - self._copies[-1].writes_before
        if since_copy > max(WRITES_BETWEEN_COPIES, self.shape[0] * self.shape[1]):
            self._copies.append(_Copy(step, len(self.writes), [row[:] for row in self.rows]))

    def at(self, step: int) -> Rows | None:
        """The rows at a step, or None if the grid did not exist yet."""
        index = bisect_right(self._copies, step, key=attrgetter("step"))
        if index == 0:
            return None
        copy = self._copies[index - 1]
        rows = [row[:] for row in copy.rows]
        done = bisect_right(self.writes, step, key=attrgetter("step"))
        for _, (row, col), value in self.writes[copy.writes_before : done]:
            rows[row][col] = value
        return rows

    def given_at(self, step: int) -> Rows | None:
        """The rows as they were when the grid took the size that it has at a step."""
        index = bisect_right(self.shape_changes, step)
        return self.at(self.shape_changes[index - 1]) if index else None

    def latest_writes(self, step: int) -> list[Write]:
        """The writes of the last step that made any, up to this one."""
        done = bisect_right(self.writes, step, key=attrgetter("step"))
        return self.writes_at(self.writes[done - 1].step) if done else []

    def writes_at(self, step: int) -> list[Write]:
        """The writes that one step made."""
        first = bisect_left(self.writes, step, key=attrgetter("step"))
        return self.writes[first : bisect_right(self.writes, step, key=attrgetter("step"))]
