"""A run on a maze: a search, or the digging of the maze."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.maze import Cell, Grid, Maze, to_text
from .log import Edits, Log
from .narration import ENTERS, LEAVES, Container, StepKind
from .trace import Outcome, State, Trace
from .tree import SearchTree

USUAL_ORDER = "UDLR"


class MazeTrace(Trace["MazeState"]):
    """The result of `solve`, `carve` and `watch`. It prints as its maze, with the route.

    >>> import mazelib as ml
    >>> print(ml.solve(ml.Maze([[0, 0], [0, 1]], start=(0, 0), goal=(0, 1))))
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
        self.summary = summary
        self.route = None if route is None else np.array(route, np.int16).reshape(-1, 2)
        self.cells = log.cells  # every step's (row, col), as an array
        self.digs = edits is not None  # does the run dig its maze, rather than search it?

        words = log.narration
        self.order = order  # the order in which a solver of the library tried the directions
        self.title_with_order = f"{words.title}, order {order}" if order else words.title
        self.title = words.title if order == USUAL_ORDER else self.title_with_order
        self.container: Container | None = words.container
        self.container_label = words.container_label or (words.container or "").capitalize()
        self.stack_is_route = words.stack_is_route  # is the stack a path through the maze?
        self.line_numbers = list(words.line_numbers)  # of `source`, if it is the student's own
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
        """The steps to jump to, by kind. A "backtrack" is the first of a series of dead ends."""
        flags = self.dead_end_flags.astype(np.int8)
        return {"backtrack": np.flatnonzero(np.diff(flags, prepend=0) == 1)}

    @cached_property
    def tree(self) -> SearchTree:  # type: ignore[override]
        """The search tree. Each cell that was pushed is a child of the cell that it came from."""
        pushes = np.flatnonzero(self.changes == ENTERS)
        tree = SearchTree("cell", lambda node: str(self[pushes[node]].cell))
        events = []
        for entry, (push, pop) in enumerate(zip(pushes.tolist(), self.popped_at[pushes].tolist())):
            events.append((push, ENTERS, entry))
            if pop < len(self):
                events.append((pop, LEAVES, entry))
        tree.grow(sorted(events), self.stack_is_route)
        return tree

    def __len__(self) -> int:
        return len(self._log)

    def _state(self, step: int) -> "MazeState":
        return MazeState(self, step)

    def __str__(self) -> str:
        if self.digs:
            return to_text(self.maze)
        return to_text(self.maze, self.path or [], self[-1].dead_ends)


@dataclass(frozen=True, repr=False)
class MazeState(State):
    """The state of a run on a maze after one step.

    >>> import mazelib as ml
    >>> state = ml.solve(ml.Maze([[0, 0, 0]]))[1]
    >>> state.cell, state.stack
    ((0, 1), [(0, 0), (0, 1)])
    """

    trace: MazeTrace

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
        """Whether this step found its cell to be a dead end."""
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
        """Return a short note on `frontier[index]`, such as its distance."""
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
        """The index in `trace.source` of the line that ran."""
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


def as_cells(pairs: NDArray[np.integer]) -> list[Cell]:
    """Return the rows of an array of (row, col) pairs as a list of cells."""
    return list(zip(*pairs.T.tolist()))
