"""Record one function in the child process, and send back only the cells of its containers."""

import linecache
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

from ...core.maze import Maze
from ...running.job import Location, Observer
from ...trace.narration import ENTERS, LEAVES
from ..record.history import Moment
from ..record.recorder import Recorder
from ..record.snapshots import Snapshot
from .candidates import Candidate, candidates
from .cells import GridFacts
from .observation import Event, Observation, ObservedContainer

CHECK_EVERY = 4096  # steps
IDLE_STEPS, IDLE_STEPS_PER_CELL = 475_000, 40  # a run is stopped after so many with no push or pop
CHANGES, CHANGES_PER_CELL, MAX_CHANGES = 100_000, 10, 1_000_000  # or so many pushes and pops


def observer_for(
    subject: Maze | tuple[int, int], stack: str | None = None
) -> Callable[[], Observer]:
    """The `observer` for a Job that searches a maze, or that digs one of a size."""
    # A notebook's cells are in no file, so their text goes along.
    cells = {
        file: entry
        for file, entry in linecache.cache.items()
        if len(entry) > 1 and entry[1] is None
    }
    return partial(FunctionRecorder, subject, stack, cells)


class FunctionRecorder(Recorder):
    """A recorder that stops a run which stands still, and reads its own recording."""

    def __init__(
        self, subject: Maze | tuple[int, int], stack: str | None, cells: dict[str, Any]
    ) -> None:
        super().__init__(for_every_line=False)
        linecache.cache.update(cells)
        self._maze = subject if isinstance(subject, Maze) else None
        self._shape = (subject.rows, subject.cols) if isinstance(subject, Maze) else subject
        self._stack = stack
        size = self._shape[0] * self._shape[1]
        self._max_idle = IDLE_STEPS + IDLE_STEPS_PER_CELL * size
        self._max_changes = min(CHANGES + CHANGES_PER_CELL * size, MAX_CHANGES)
        self._changes = self._last_change = self._next_check = 0

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Record an event, and now and then see whether the run is getting anywhere."""
        super().on_event(frame, event, arg)
        step = len(self.actions)
        if step >= self._next_check:
            self._next_check = step + CHECK_EVERY
            changes = sum(len(history.changes) for history in self.containers.histories)
            changes += sum(one.calls for one in self.functions.values() if one.is_recursive)
            if changes != self._changes:
                self._changes, self._last_change = changes, step
            idle = step - self._last_change
            self.wants_stop = changes > self._max_changes or idle > self._max_idle

    def result(self) -> Observation:
        """Every container that holds cells, the likeliest stack first."""
        found = [one for one in candidates(self, self._grid_facts()) if one.score]
        # A list that never changes after the first call is the grid that we gave it.
        found = [one for one in found if one.history.is_calls or one.changes[-1].moment.step > 0]
        if self._stack:
            found = [one for one in found if one.is_named(self._stack)]
        else:  # a list that is filled once, and then stays as it is, holds no search
            found = [one for one in found if one.span > 0 or len(one.changes) == 1]
        functions = [Location(f.file, f.first_line, f.first_line) for f in self.functions.values()]
        return Observation(list(map(self._as_observed, found)), self.asked[:], functions)

    def _grid_facts(self) -> GridFacts:
        """The lookups in any grid of the maze's size, or of that size with a wall all round."""
        rows, cols = self._shape
        reads = []
        for read in list(self.grids.reads):
            if read.shape == (rows, cols):
                reads.append(read)
            elif read.shape == (rows + 2, cols + 2) and self._maze:
                reads.append(read._replace(cell=(read.cell[0] - 1, read.cell[1] - 1)))
        return GridFacts(self._shape, reads, self._maze, is_given=True)

    def _as_observed(self, one: Candidate) -> ObservedContainer:
        events: list[Event] = []
        answers = set()
        for change, entry, moment in one.changes:
            cell = one.cells[entry]
            if cell is None:
                continue
            call = moment.call
            event = Event(change, cell, self._place(moment))
            is_return = one.history.is_calls and change == LEAVES
            if is_return and (call.ending != "returns" or not _says_no(call.result)):
                answers.add(len(events))
            is_replaced = change == ENTERS and events[-1:] == [Event(LEAVES, cell, event.place)]
            if is_replaced and not one.history.is_calls:  # as by `stack[-1] = (cell, next_way)`
                events.pop()
            else:
                events.append(event)
        history = one.history
        return ObservedContainer(
            history.name,
            events,
            is_calls=history.is_calls,
            begins_at_an_end=not self._maze or bool(one.score and one.score.begins_at_an_end),
            was_popped=any(event.change == LEAVES for event in events),
            is_one_object=not history.is_made_anew,
            kind=one.kind,
            is_route=one.is_route,
            answers=frozenset(answers),
        )

    def _place(self, moment: Moment) -> Location:
        """The line to light. For a change inside a method such as `push`, that is its caller's."""
        call, line = moment.call, moment.line
        while call.function.is_short_method and not call.function.is_recursive:
            if call.parent is None or call.parent.parent is None:
                break
            call, line = call.parent, call.called_from
        return Location(
            self.lines[line].file, call.function.first_line, self.lines[line].line_number
        )


def _says_no(result: Any) -> bool:
    """Is this snapshot of a result false or empty, or a pair such as `False, steps`?"""
    value = result.items if type(result) is Snapshot else result
    if type(value) is tuple and value:
        return value[0] is False or value[0] is None
    return not value
