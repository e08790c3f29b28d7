"""What a program's stack, queue, heap or open calls held."""

from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray

from ...core.maze import Cell
from ...trace.narration import ENTERS, Container
from ..record.calls import NEVER
from .candidates import Candidate
from .cells import PLAIN


class Frontier:
    """The entries of a search. Entry `i` is held from step `entered[i]` until `left[i] - 1`."""

    def __init__(self, candidate: Candidate) -> None:
        history = self.history = candidate.history
        # The list inside our Stack, or inside Python's Queue, goes by its owner's name.
        self.name = history.name.removesuffix("._items").removesuffix(".queue")
        self.kind: Container = candidate.kind
        self.is_calls = history.is_calls
        self.is_route = candidate.is_route  # was each entry reached from the one below it?
        self.entries = history.entries  # recorded values
        self.cells: list[Cell | None] = candidate.cells  # None where an entry is not surely a cell
        self._decoder = candidate.decoder
        self.entered = np.array(history.steps, np.int32)
        self.left = np.full(len(self.entries), NEVER, np.int32)
        self.steps = [change.timestamp.step for change in history.changes]
        self._generations = np.array(history.generations, np.int32)
        for change, entry, timestamp in history.changes:
            if change != ENTERS:
                self.left[entry] = timestamp.step

    @property
    def place(self) -> str:
        """Where an entry is, in the words of a legend."""
        if self.is_calls:
            return "active calls"
        if self.kind == "list":
            return f"in {self.name.split('.')[0][:10]}"
        return f"in the {self.kind}"

    def cell_label(self, entry: int) -> str:
        """Return an entry's cell as the program writes it, which may be as (x, y)."""
        decoder = self._decoder and self._decoder._replace(coordinates=PLAIN)
        return str(decoder and decoder.cell(self.entries[entry], int(self.entered[entry]), 1))

    def held_at(self, step: int) -> list[int]:
        """Return the entries that it holds at a step, oldest first."""
        return np.flatnonzero(self._has_held(step) & (step < self.left)).tolist()

    def seen_by(self, step: int) -> list[int]:
        """Return the entries that it has held by a step."""
        return np.flatnonzero(self._has_held(step)).tolist()

    def current(self, step: int) -> int | None:
        """Return the entry that the search is at: the end of a route, or else the last popped."""
        if self.is_route:
            return next(reversed(self.held_at(step)), None)
        gone = np.flatnonzero(self._has_held(step) & (self.left <= step))[::-1]
        return int(gone[self.left[gone].argmax()]) if len(gone) else None

    def _has_held(self, step: int) -> NDArray[np.bool_]:
        """Return a mask of the entries so far, in the list of this name that changed last."""
        done = bisect_right(self.steps, step)
        generation = self._generations[self.history.changes[done - 1].entry] if done else -1
        return (self.entered <= step) & (self._generations == generation)


def non_overlapping(ranked: list[Candidate]) -> list[Candidate]:
    """Return the best search, and each other that does not run at the same time as a better."""
    kept: list[tuple[int, int, Candidate]] = []
    for candidate in ranked:
        first, last = candidate.changes[0].timestamp.step, candidate.changes[-1].timestamp.step
        if all(last <= begin or end <= first for begin, end, _ in kept):
            kept.append((first, last, candidate))
    return [candidate for _, _, candidate in sorted(kept, key=lambda span: span[0])]


def active_index(frontiers: list[Frontier], step: int) -> int:
    """Return the index of the search that is running at a step."""
    return max(0, bisect_right(frontiers, step, key=lambda frontier: frontier.steps[0]) - 1)
