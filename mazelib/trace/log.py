"""How the steps of a run are stored: in arrays, at a few bytes each."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.maze import Grid
from .narration import ENTERS, LEAVES, Narration, StepKind


class Log:
    """The steps of a run.

    Step `i` is of the kind `kinds[codes[i]]`, acts on `cells[i]`, and recorded `numbers[i]`. A cell
    may lie outside the grid. In a heap the number is the priority: the lowest leaves first, and of
    equal ones the newest.
    """

    def __init__(
        self,
        narration: Narration,
        kinds: Sequence[StepKind],
        codes: ArrayLike,
        cells: ArrayLike,
        numbers: ArrayLike | None = None,
    ) -> None:
        self.narration = narration
        self.kinds = kinds
        self.codes = _in_smallest_type(codes)
        self.cells = np.ascontiguousarray(cells, np.int16).reshape(-1, 2)
        self.numbers = _in_smallest_type(np.zeros_like(self.codes) if numbers is None else numbers)

    def __len__(self) -> int:
        return len(self.codes)

    def changes(self) -> NDArray[np.int8]:
        """Return ENTERS, LEAVES or 0 for each step."""
        return np.array([kind.change for kind in self.kinds], np.int8)[self.codes]

    def dead_end_flags(self) -> NDArray[np.bool_]:
        """Return for each step whether its cell is a dead end."""
        return np.array([kind.is_dead_end for kind in self.kinds])[self.codes]

    def entries_after(self, step: int) -> NDArray[np.intp]:
        """Return the steps whose entries are in the container after `step`, in its order."""
        entries = np.flatnonzero(self.leaves_at[: step + 1] > step)
        if self.narration.container == "heap":
            return entries[np.lexsort((-entries, self.numbers[entries]))]
        return entries

    @cached_property
    def leaves_at(self) -> NDArray[np.int32]:
        """For each step that puts an entry in, the step that takes it out. For the others, 0."""
        changes = self.changes()
        leaves_at = np.where(changes == ENTERS, np.int32(len(self)), np.int32(0))
        which = 0 if self.narration.container == "queue" else -1  # if a cell is in there twice
        keys = self.cells.view(np.int32).ravel()  # each (row, col) as one number
        inside: dict[int, list[int]] = {}
        for step, (key, change) in enumerate(zip(keys.data, changes.data)):
            if change == ENTERS:
                inside.setdefault(key, []).append(step)
            elif change == LEAVES:
                leaves_at[inside[key].pop(which)] = step
                if not inside[key]:
                    del inside[key]
        return leaves_at


class Edits(NamedTuple):
    """How a grid was dug: at step `steps[k]`, cell `places[k]` became `values[k]`."""

    before: Grid
    steps: NDArray[np.int32]  # in rising order
    places: NDArray[np.int32]  # row * cols + col
    values: NDArray[np.int8]

    def grid_after(self, step: int) -> Grid:
        """Return the grid as it stood after a step."""
        grid = self.before.copy()
        done = self.steps.searchsorted(np.int32(step), side="right")
        grid.ravel()[self.places[:done]] = self.values[:done]
        return grid


def _in_smallest_type(numbers: ArrayLike) -> NDArray[np.integer]:
    array = np.asarray(numbers)
    if array.min() < 0:
        return array
    return array.astype(np.min_scalar_type(int(array.max())))
