"""What was seen of a run's containers."""

from typing import NamedTuple

from ...maze import Cell
from ...trace.narration import Container
from ..running.job import Place, Run


class Event(NamedTuple):
    """A cell entered or left a container."""

    change: int  # ENTERS or LEAVES
    cell: Cell
    place: Place


class Followed(NamedTuple):
    """What went into and out of one container, or one recursive function."""

    name: str
    events: list[Event]
    is_calls: bool = False
    begins_at_an_end: bool = False  # whether its first cell is the start or a goal
    was_popped: bool = False
    is_one_object: bool = False  # rather than a new list each time
    kind: Container = "list"
    is_route: bool = False  # whether each entry leads on from the one below it
    answers: frozenset[int] = (
        frozenset()
    )  # the events at which a call raised, or gave anything but no

    @property
    def variable(self) -> str:
        """The name that the student knows it by."""
        return self.name.removeprefix("self.").split(".")[0]


class Observation(NamedTuple):
    """All that was seen of one run."""

    followed: list[Followed]  # the likeliest stack first
    asked: list[Cell]  # the cells whose neighbors it asked for
    functions: list[Place]  # those that ran


def observation(run: Run) -> Observation:
    """What was seen of a run. That is nothing if its process was lost."""
    return run.observed or Observation([], [], [])
