"""The base classes of every run, whether of a search, a generator or a student's program."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, overload

from typing_extensions import TypeVar

from ..core.maze import Cell
from .tree import SearchTree
from .words import pluralize

Outcome = Literal["found", "no_path", "gave_up", "crashed", "stopped", "carved", "finished"]
KindOfState = TypeVar("KindOfState", bound="State", covariant=True, default="State")


class Trace(Sequence[KindOfState]):
    """A run, from `solve`, `carve`, `watch` or `watch_code`. `trace[i]` is the state of step `i`.

    >>> import mazelib as ml
    >>> trace = ml.solve(ml.Maze([[0, 0], [0, 1]], start=(0, 0), goal=(0, 1)))
    >>> [state.action for state in trace], trace.outcome, trace.path
    (['push', 'push', 'pop', 'push'], 'found', [(0, 0), (0, 1)])
    """

    title: str  # the name of the algorithm, or of the student's function
    outcome: Outcome
    summary: str  # how the run ended, in words
    tree: SearchTree | None

    @property
    @abstractmethod
    def source(self) -> list[str]:
        """The lines that the player shows: pseudocode, or the student's own code."""

    @abstractmethod
    def _state(self, step: int) -> KindOfState: ...

    @overload
    def __getitem__(self, index: int) -> KindOfState: ...
    @overload
    def __getitem__(self, index: slice) -> list[KindOfState]: ...
    def __getitem__(self, index: int | slice) -> KindOfState | list[KindOfState]:
        steps = range(len(self))
        if isinstance(index, slice):
            return [self._state(step) for step in steps[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no step {index}: this run has steps 0 to {steps[-1]}.")
        return self._state(steps[index])

    def __repr__(self) -> str:
        return f"<Trace of {self.title}: {pluralize(len(self), 'step')}, {self.outcome}>"


@dataclass(frozen=True, repr=False)
class State(ABC):
    """The state of a run at one step. Each attribute is calculated when you ask for it.

    >>> import mazelib as ml
    >>> state = ml.solve(ml.Maze([[0, 0, 0]]))[1]
    >>> state.action, state.frontier
    ('push', [(0, 0), (0, 1)])
    """

    trace: Trace
    step: int

    @property
    @abstractmethod
    def action(self) -> str:
        """What kind of step it is, such as "push" or "call"."""

    @property
    @abstractmethod
    def line(self) -> int:
        """The index in `trace.source` of the line to highlight."""

    @property
    @abstractmethod
    def explanation(self) -> str:
        """Why the step was made, in words."""

    @property
    @abstractmethod
    def frontier(self) -> list[Cell]:
        """The cells that the search holds."""
