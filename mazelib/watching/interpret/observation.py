"""The pushes and pops of a function's run, as the child process sends them back."""

import json
from typing import NamedTuple

from ...core.maze import Cell
from ...running.job import Location, Run
from ...trace.narration import ENTERS, Container


class Event(NamedTuple):
    """A push or a pop of a cell."""

    change: int  # ENTERS or LEAVES
    cell: Cell
    place: Location
    reason: str = ""  # the last test that its call made before it, with its values


class ObservedContainer(NamedTuple):
    """What went into and out of one container, or one recursive function."""

    name: str
    events: list[Event]
    is_calls: bool = False
    begins_at_an_end: bool = False  # whether its first cell is the start or a goal
    was_popped: bool = False
    is_one_object: bool = False  # rather than a new list each time
    kind: Container = "list"
    is_route: bool = False  # whether each entry was reached from the one below it
    # The indexes in `events` of the returns that raise, or whose value is not false or empty.
    answers: frozenset[int] = frozenset()

    @property
    def variable(self) -> str:
        """The name that the student knows it by."""
        return self.name.removeprefix("self.").split(".")[0]

    @property
    def pushed(self) -> list[Cell]:
        """The cell of each push, in order."""
        return [event.cell for event in self.events if event.change == ENTERS]

    @property
    def steps(self) -> list[tuple[int, Cell]]:
        """Each push and pop, without the line that made it."""
        return [(event.change, event.cell) for event in self.events]

    @property
    def is_like_a_frontier(self) -> bool:
        """Whether it is one container that begins at the start or a goal, and is popped."""
        return self.begins_at_an_end and self.was_popped and self.is_one_object


class Observation(NamedTuple):
    """All that was seen of one run."""

    containers: list[ObservedContainer]  # the likeliest stack first
    asked: list[Cell]  # the cells whose neighbors it asked for
    functions: list[Location]  # those that ran
    last_reason: str = ""  # the last test of all, with its values
    last_place: Location | None = None  # of that test
    packed_events: str = ""  # those of all the containers, on their way from the child process

    @property
    def stack(self) -> ObservedContainer | None:
        """The container that is likeliest to be the stack."""
        return self.containers[0] if self.containers else None


def packed(seen: Observation) -> Observation:
    """Return an observation with its events as one string, which is far quicker to send."""
    places: dict[Location, int] = {}
    rows: list[list[tuple[object, ...]]] = []
    for container in seen.containers:
        rows.append([])
        for change, cell, place, why in container.events:
            rows[-1].append((change, *cell, places.setdefault(place, len(places)), why))
    containers = [container._replace(events=[]) for container in seen.containers]
    return seen._replace(containers=containers, packed_events=json.dumps([list(places), rows]))


def observation(run: Run) -> Observation:
    """Return a run's Observation, unpacked. It is empty if the child process was lost."""
    if run.observed and run.observed.packed_events:
        places, all_rows = json.loads(run.observed.packed_events)
        places = [Location(*place) for place in places]
        for container, rows in zip(run.observed.containers, all_rows):
            for change, row, col, place, why in rows:
                container.events.append(Event(change, (row, col), places[place], why))
        run.observed = run.observed._replace(packed_events="")
    return run.observed or Observation([], [], [])
