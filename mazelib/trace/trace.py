"""A run of any algorithm, as a sequence of states."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..maze import Cell, Grid, Maze
from ..words import pluralize
from .log import Edits, Log
from .narration import Container, StepKind

Outcome = Literal["found", "no_path", "gave_up", "crashed", "stopped", "carved", "finished"]
USUAL_ORDER = "UDLR"


class Trace(Sequence["State"]):
    """A run, from `solve`, `carve` or `watch`. `trace[i]` is the state after step `i`.

    >>> import mazelib as ml
    >>> trace = ml.solve(ml.Maze([[0, 0], [0, 1]], start=(0, 0), goal=(0, 1)))
    >>> [state.action for state in trace], trace.outcome, trace.path
    (['push', 'push', 'pop', 'push'], 'found', [(0, 0), (0, 1)])
    >>> print(trace)
    SG
    +#
    """

    def __init__(
        self,
        maze: Maze,
        log: Log,
        outcome: Outcome,
        summary: str,
        route: ArrayLike | None = None,
        edits: Edits | None = None,
        order: str = "",
    ) -> None:
        self._log = log
        self._edits = edits
        self.maze = maze
        self.outcome = outcome
        self.summary = summary  # how the run ended, in words
        self.route = None if route is None else np.array(route, np.int16).reshape(-1, 2)
        self.cells = log.cells  # every step's (row, col), as an array
        self.digs = edits is not None  # does the run dig its maze, rather than search it?

        words = log.narration
        self.title = words.title  # the name of the algorithm, or of the student's function
        self.order = order  # in which one of our searches tried the directions
        if order not in ("", USUAL_ORDER):
            self.title += f", order {order}"
        self.container: Container | None = words.container
        self.container_label = words.container_label or (words.container or "").capitalize()
        self.stack_is_route = words.stack_is_route  # does each entry lead on from the one below?
        self.group_label = words.group_label  # what one of a state's `groups` is, such as "run"
        self.has_many_groups = words.has_many_groups

    @property
    def path(self) -> list[Cell] | None:
        """The cells from the start to a goal, both included, or None. `route` is its array."""
        return None if self.route is None else as_cells(self.route)

    @property
    def source(self) -> list[str]:
        """The lines that the player shows: pseudocode, or the student's own code."""
        words = self._log.narration
        if words.closing_line:
            return [*words.source, words.closing_line]
        return list(words.source)

    @property
    def changes(self) -> NDArray[np.int8]:
        """Every step's `change`."""
        return self._log.changes()

    @property
    def dead_end_flags(self) -> NDArray[np.bool_]:
        """Every step's `is_dead_end`."""
        return self._log.dead_end_flags()

    @property
    def popped_at(self) -> NDArray[np.int32]:
        """For each step that puts a cell in, the step that takes it out, or else `len(trace)`."""
        return self._log.leaves_at

    @property
    def jumps(self) -> dict[str, NDArray[np.intp]]:
        """The steps worth jumping to, by kind. A "backtrack" is the first of a run of dead ends."""
        flags = self.dead_end_flags.astype(np.int8)
        return {"backtrack": np.flatnonzero(np.diff(flags, prepend=0) == 1)}

    def __len__(self) -> int:
        return len(self._log)

    @overload
    def __getitem__(self, index: int) -> "State": ...
    @overload
    def __getitem__(self, index: slice) -> list["State"]: ...
    def __getitem__(self, index: int | slice) -> "State | list[State]":
        steps = range(len(self))
        if isinstance(index, slice):
            return [self._state(step) for step in steps[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no step {index}: this run has steps 0 to {steps[-1]}.")
        return self._state(steps[index])

    def _state(self, step: int) -> "State":
        return State(self, step)

    def __repr__(self) -> str:
        return f"<Trace of {self.title}: {pluralize(len(self), 'step')}, {self.outcome}>"

    def __str__(self) -> str:
        from ..formats.writing import to_text

        if self.digs:
            return to_text(self.maze)
        return to_text(self.maze, self.path or [], self[-1].dead_ends)

    def _repr_png_(self) -> bytes:
        from ..view.plot import to_png

        return to_png(self)


@dataclass(frozen=True, repr=False)
class State:
    """How things stand after one step. Each part is worked out when you ask for it.

    >>> import mazelib as ml
    >>> state = ml.solve(ml.Maze([[0, 0, 0]]))[1]
    >>> state.action, state.cell, state.stack
    ('push', (0, 1), [(0, 0), (0, 1)])
    """

    trace: Trace
    step: int

    @property
    def action(self) -> str:
        """What the step did: "push", "pop", or another algorithm's own word."""
        return self._kind.action

    @property
    def cell(self) -> Cell:
        """The cell that the step acted on."""
        row, col = self.trace.cells[self.step].tolist()
        return row, col

    @property
    def change(self) -> int:
        """1 if the step's cell entered the container, -1 if it left, and otherwise 0."""
        return self._kind.change

    @property
    def is_dead_end(self) -> bool:
        """Did this step give its cell up?"""
        return self._kind.is_dead_end

    @property
    def value(self) -> int | None:
        """The cell's distance in a queue, or its priority in a heap. Otherwise None."""
        return self._number if self._log.narration.value_name else None

    @cached_property
    def pushed_at(self) -> NDArray[np.intp]:
        """For each cell of `frontier`, the step that put it there."""
        return self._log.entries_after(self.step)

    @property
    def frontier(self) -> list[Cell]:
        """The container's cells: a stack from the bottom, a queue or a heap from the front."""
        return as_cells(self.trace.cells[self.pushed_at])

    @property
    def stack(self) -> list[Cell] | None:
        """The stack, bottom first, or None if the algorithm keeps no stack."""
        return self.frontier if self.trace.container == "stack" else None

    def note(self, index: int) -> str:
        """A few words on `frontier[index]`, such as its distance."""
        words = self._log.narration
        if words.value_name:
            return f"{words.value_name} {self.trace[self.pushed_at[index]].value}"
        return words.note(self, index) if words.note else ""

    @property
    def visited(self) -> frozenset[Cell]:
        """Every cell that the run has reached."""
        return frozenset(as_cells(self.trace.cells[: self.step + 1]))

    @property
    def dead_ends(self) -> frozenset[Cell]:
        """The cells that the run has given up on, and has not come back to."""
        cells = as_cells(self.trace.cells[: self.step + 1])
        latest = dict(zip(cells, self.trace.dead_end_flags[: self.step + 1].tolist()))
        return frozenset(cell for cell, is_dead_end in latest.items() if is_dead_end)

    @property
    def grid(self) -> Grid:
        """The grid, as dug so far."""
        edits = self.trace._edits
        return self.trace.maze.grid if edits is None else edits.grid_after(self.step)

    @property
    def groups(self) -> list[list[Cell]]:
        """The cells that a generator is working with, such as each of Kruskal's regions."""
        groups = self._log.narration.groups
        return groups(self, self._number) if groups else []

    @property
    def line(self) -> int:
        """Which line ran: it is `trace.source[line]`."""
        words = self._log.narration
        if words.closing_line and self.step == len(self.trace) - 1:
            return len(words.source)
        return self._kind.line

    @property
    def explanation(self) -> str:
        """Why the step was made, in one sentence."""
        reason = self._kind.reason
        if callable(reason):
            return reason(self, self._number)
        return reason.replace("{cell}", str(self.cell)).replace("{value}", str(self.value))

    @property
    def _log(self) -> Log:
        return self.trace._log

    @property
    def _kind(self) -> StepKind:
        return self._log.kinds[int(self._log.codes[self.step])]

    @property
    def _number(self) -> int:
        return int(self._log.numbers[self.step])

    def __repr__(self) -> str:
        return f"<State after step {self.step}: {self.action} {self.cell}>"

    def _repr_png_(self) -> bytes:
        from ..view.plot import to_png

        return to_png(self)


def as_cells(pairs: NDArray[np.integer]) -> list[Cell]:
    """Turn an array with a (row, col) in each line into a list of cells."""
    return list(zip(*pairs.T.tolist()))
