"""How a run is written down: a Script says what can happen, and a Log what did."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .maze import Grid

if TYPE_CHECKING:
    from .trace import State

Container = Literal["stack", "queue", "heap", "list"]
ENTERS, LEAVES = +1, -1


class Move(NamedTuple):
    """One kind of step, such as "push an open neighbor"."""

    action: str
    line: int  # the index of the line of source to light
    reason: "str | Callable[[State], str]"  # text in which {cell} and {value} are filled in
    change: int = 0  # ENTERS or LEAVES, if the step's cell enters or leaves the container
    dead_end: bool = False  # whether the step leaves its cell a dead end


class Script(NamedTuple):
    """All that a view needs to know about an algorithm."""

    title: str
    source: Sequence[str]
    moves: Sequence[Move]
    container: Container | None
    label: str = ""  # the container's heading, where "Stack" or "Queue" is not enough
    note: "Callable[[State, int], str] | None" = None  # a few words on state.frontier[i]
    is_route: bool = False  # whether each entry of the stack leads on from the one below it


class Edits(NamedTuple):
    """How a grid was dug: at step `steps[k]`, cell `places[k]` became `values[k]`."""

    before: Grid
    steps: NDArray[np.int32]  # in rising order
    places: NDArray[np.int32]  # row * cols + col
    values: NDArray[np.int8]

    def grid_after(self, step: int) -> Grid:
        """The grid as it stood after a step."""
        grid = self.before.copy()
        count = self.steps.searchsorted(np.int32(step), side="right")
        grid.ravel()[self.places[:count]] = self.values[:count]
        return grid


class Log:
    """The steps of a run, a few bytes each.

    Step `i` is `script.moves[moves[i]]` made on `cells[i]`, a (row, col) that may lie outside
    the grid. `values[i]` is a number for its reason. In a heap it is the priority: the lowest
    leaves first, and the newest of equals.
    """

    def __init__(
        self, script: Script, moves: ArrayLike, cells: ArrayLike, values: ArrayLike | None = None
    ) -> None:
        self.script = script
        self.moves = _narrow(moves)
        self.cells = np.array(cells, np.int16, order="C").reshape(-1, 2)
        self.values = None if values is None else _narrow(values)

    def __len__(self) -> int:
        return len(self.moves)

    def column(self, field: str) -> NDArray[np.int8]:
        """Every step's `change`, or every step's `dead_end`."""
        return np.array([getattr(move, field) for move in self.script.moves], np.int8)[self.moves]

    @cached_property
    def until(self) -> NDArray[np.int32]:
        """For each step that puts an entry in, the step that takes it out. For the others, 0."""
        changes = self.column("change")
        until = np.where(changes == ENTERS, np.int32(len(self)), np.int32(0))
        which = 0 if self.script.container == "queue" else -1  # if a cell is in there twice
        inside: dict[int, list[int]] = {}
        for step, (cell, change) in enumerate(
            zip(self.cells.view(np.int32).ravel().data, changes.data)
        ):
            if change == ENTERS:
                inside.setdefault(cell, []).append(step)
            elif change == LEAVES:
                until[inside[cell].pop(which)] = step
                if not inside[cell]:
                    del inside[cell]
        return until

    def held(self, step: int) -> NDArray[np.intp]:
        """The steps whose entries are in the container after `step`, in the container's order."""
        held = np.flatnonzero(self.until[: step + 1] > step)
        if self.script.container == "heap" and self.values is not None:
            return held[np.lexsort((-held, self.values[held]))]
        return held


def _narrow(numbers: ArrayLike) -> NDArray[np.unsignedinteger]:
    """Store numbers from 0 up in the smallest type that holds them."""
    array = np.asarray(numbers)
    return array.astype(np.min_scalar_type(int(array.max())))
