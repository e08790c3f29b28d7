"""What a program's stack, queue, heap or open calls held."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.maze import Cell
from ...trace.narration import Container


@dataclass(frozen=True)
class Frontier:
    """Entry `i` is in the container from step `entered[i]` until just before step `left[i]`."""

    name: str
    kind: Container
    is_calls: bool
    is_route: bool  # does each entry lead on from the one below it?
    entries: list[Any]  # snapshots
    cells: list[Cell | None]  # None for an entry that is no cell, or where that is unsure
    entered: NDArray[np.int32]
    left: NDArray[np.int32]

    def held_at(self, step: int) -> list[int]:
        """The entries that it holds at a step, oldest first."""
        return np.flatnonzero((self.entered <= step) & (step < self.left)).tolist()
