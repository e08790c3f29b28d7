"""A run of any algorithm, as a sequence of states."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..maze import Cell, Grid, Maze
from ..record import Edits, Log, Move
from ..words import pluralize

Outcome = Literal["found", "no_path", "gave_up", "crashed", "stopped", "carved"]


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
    ) -> None:
        self.maze = maze
        self.outcome = outcome
        self.summary = summary  # how the run ended, in words
        self.log = log
        self.route = None if route is None else np.array(route, np.int16).reshape(-1, 2)
        self.edits = edits  # None unless the run digs the maze

    @property
    def path(self) -> list[Cell] | None:
        """The cells from the start to a goal, both included, or None."""
        return None if self.route is None else as_cells(self.route)

    @property
    def source(self) -> list[str]:
        """The lines that the player shows: pseudocode, or the student's own code."""
        return list(self.log.script.source)

    @property
    def title(self) -> str:
        """The name of the algorithm, or of the student's function."""
        return self.log.script.title

    @property
    def container(self) -> str | None:
        """What holds the frontier: "stack", "queue", "heap", "list" or None."""
        return self.log.script.container

    @property
    def container_label(self) -> str:
        """The container's heading, such as "Stack" or "Active rooms"."""
        return self.log.script.label or (self.container or "").capitalize()

    @property
    def stack_is_route(self) -> bool:
        """Does each entry of the stack lead on from the one below it?"""
        return self.log.script.is_route

    @property
    def digs(self) -> bool:
        """Does the run dig its maze, rather than search it?"""
        return self.edits is not None

    @property
    def group_label(self) -> str:
        """What one of `State.groups` is: "region", "run", "picked", or "" if there are none."""
        return ""

    @property
    def cells(self) -> NDArray[np.int16]:
        """Every step's `cell`, as an array with one (row, col) in each line."""
        return self.log.cells

    @property
    def changes(self) -> NDArray[np.int8]:
        """Every step's `change`."""
        return self.log.column("change")

    @property
    def dead_end_flags(self) -> NDArray[np.bool_]:
        """Every step's `is_dead_end`."""
        return self.log.column("dead_end").astype(bool)

    @property
    def jumps(self) -> dict[str, NDArray[np.intp]]:
        """The steps worth jumping to, by kind. A "backtrack" is the first of a run of dead ends."""
        return {"backtrack": np.flatnonzero(np.diff(self.log.column("dead_end"), prepend=0) == 1)}

    def __len__(self) -> int:
        return len(self.log)

    @overload
    def __getitem__(self, index: int) -> "State": ...
    @overload
    def __getitem__(self, index: slice) -> list["State"]: ...
    def __getitem__(self, index: int | slice) -> "State | list[State]":
        steps = range(len(self))
        if isinstance(index, slice):
            return [State(self, step) for step in steps[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no step {index}: this run has steps 0 to {steps[-1]}.")
        return State(self, steps[index])

    def __repr__(self) -> str:
        return f"<Trace of {self.log.script.title}: {pluralize(len(self), 'step')}, {self.outcome}>"

    def __str__(self) -> str:
        from ..formats.writing import to_text

        if self.edits is not None:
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
    def move(self) -> Move:
        """The kind of step that this was, from the algorithm's script."""
        return self.trace.log.script.moves[int(self.trace.log.moves[self.step])]

    @cached_property
    def held(self) -> NDArray[np.intp]:
        """For each cell of `frontier`, the step that put it there."""
        return self.trace.log.held(self.step)

    @property
    def pushed_at(self) -> NDArray[np.intp]:
        """For each cell of `frontier`, the step that put it there."""
        return self.held

    @property
    def change(self) -> int:
        """1 if the step's cell entered the container, -1 if it left, and otherwise 0."""
        return self.move.change

    @property
    def is_dead_end(self) -> bool:
        """Did this step give its cell up?"""
        return self.move.dead_end

    @property
    def groups(self) -> list[list[Cell]]:
        """The cells that a generator is working with, such as each of Kruskal's regions."""
        return []

    def note(self, index: int) -> str:
        """A few words on `frontier[index]`, such as its distance."""
        note = self.trace.log.script.note
        return note(self, index) if note else ""

    @property
    def action(self) -> str:
        """What the step did: "push", "pop", or another algorithm's own word."""
        return self.move.action

    @property
    def cell(self) -> Cell:
        """The cell that the step acted on."""
        row, col = self.trace.log.cells[self.step].tolist()
        return row, col

    @property
    def value(self) -> int | None:
        """The cell's distance in a queue, or its priority in a heap. Otherwise None."""
        values = self.trace.log.values
        return None if values is None else int(values[self.step])

    @property
    def frontier(self) -> list[Cell]:
        """The container's cells: a stack from the bottom, a queue or a heap from the front."""
        return as_cells(self.trace.log.cells[self.held])

    @property
    def stack(self) -> list[Cell] | None:
        """The stack, bottom first, or None if the algorithm keeps no stack."""
        return self.frontier if self.trace.log.script.container == "stack" else None

    @property
    def visited(self) -> frozenset[Cell]:
        """Every cell that the run has reached."""
        return frozenset(as_cells(self.trace.log.cells[: self.step + 1]))

    @property
    def dead_ends(self) -> frozenset[Cell]:
        """The cells that the run has given up on."""
        log = self.trace.log
        latest = dict(zip(as_cells(log.cells[: self.step + 1]), log.column("dead_end").data))
        return frozenset(cell for cell, is_dead_end in latest.items() if is_dead_end)

    @property
    def grid(self) -> Grid:
        """The grid, as dug so far."""
        edits = self.trace.edits
        return self.trace.maze.grid if edits is None else edits.grid_after(self.step)

    @property
    def line(self) -> int:
        """Which line ran: it is `trace.source[line]`."""
        return self.move.line

    @property
    def explanation(self) -> str:
        """Why the step was made, in one sentence."""
        reason = self.move.reason
        if callable(reason):
            return reason(self)
        return reason.replace("{cell}", str(self.cell)).replace("{value}", str(self.value))

    def __repr__(self) -> str:
        return f"<State after step {self.step}: {self.action} {self.cell}>"

    def _repr_png_(self) -> bytes:
        from ..view.plot import to_png

        return to_png(self)


def as_cells(pairs: NDArray[np.integer]) -> list[Cell]:
    """Turn an array with a (row, col) in each line into a list of cells."""
    return list(zip(*pairs.T.tolist()))
