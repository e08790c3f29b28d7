"""Record one function in the child process, and send back only the cells of its containers."""

import linecache
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ...core.maze import Cell, Maze
from ...running.job import Location, Observer
from ...trace.narration import ENTERS, LEAVES
from ..record.calls import NEVER
from ..record.lines import Line
from ..record.objects import HeapObject, Timestamp, parts_of
from ..record.recorder import Recorder
from .board import Lookup, shape_at
from .candidates import Candidate, candidates
from .cells import GridFacts
from .history import Change, ContainerHistory
from .observation import Event, Observation, ObservedContainer
from .reasons import last_reason
from .recording import Recording
from .visits import Visits

MAX_ASKED, MAX_REASONS = 1000, 3000  # that are sent back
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
        super().__init__(needs_text=False)
        linecache.cache.update(cells)
        self.instrumented.probe_earlier_functions()
        self._maze = subject if isinstance(subject, Maze) else None
        self._shape = (subject.rows, subject.cols) if isinstance(subject, Maze) else subject
        self._stack = stack
        self._asked: list[Cell] = []
        size = self._shape[0] * self._shape[1]
        self._max_idle = IDLE_STEPS + IDLE_STEPS_PER_CELL * size
        self._max_changes = min(CHANGES + CHANGES_PER_CELL * size, MAX_CHANGES)
        self._edits = self._pushes_and_pops = self._changes = self._last_change = 0

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Also note the cells whose neighbors the function asks for."""
        super().on_maze_call(method, maze, cell)
        if method == "neighbors" and len(self._asked) < MAX_ASKED:
            pair = tuple(parts_of(self.heap.snapshot(cell), NEVER))
            if list(map(type, pair)) == [int, int]:
                self._asked.append((pair[0], pair[1]))

    def check_limits(self) -> None:
        """See whether the run is getting anywhere."""
        new, self._edits = self.heap.edited[self._edits :], len(self.heap.edited)
        self._pushes_and_pops += sum(obj.type_info.shape in ("list", "object") for obj in new)
        calls = sum(one.calls for one in self.functions.values() if one.is_recursive)
        changes, step = self._pushes_and_pops + len(self.heap.changed) + calls, len(self.actions)
        if changes != self._changes:
            self._changes, self._last_change = changes, step
        self.wants_stop = changes > self._max_changes or step - self._last_change > self._max_idle

    def result(self) -> Observation:
        """Every container that holds cells, the likeliest stack first."""
        self.probes.thread, self.failure = None, self.failure or "the run is over"
        recording = Recording(self)
        grid = GridFacts(self._shape, Visits(recording, self._locate), self._maze, is_given=True)
        found = [one for one in candidates(recording, grid) if one.score]
        # A list that never changes after the first call is the grid that we gave it.
        found = [one for one in found if one.history.is_calls or one.changes[-1].timestamp.step > 0]
        if self._stack:
            found = [one for one in found if one.is_named(self._stack, recording)]
        else:  # a list that is filled once, and then stays as it is, holds no search
            found = [one for one in found if one.span > 0 or len(one.changes) == 1]
        functions = [Location(f.file, f.first_line, f.first_line) for f in recording.functions]
        containers = [self._as_observed(one, recording) for one in found]
        reason, step = last_reason(recording, recording.steps)
        place = None
        if reason:
            place = _place(recording.timestamp(step + 1, recording.call_at(step)), self.lines)
        return Observation(containers, self._asked[:], functions, reason, place)

    def _locate(self, lookup: Lookup, step: int) -> Cell | None:
        """A lookup counts in any grid of the maze's size, or of that size with a wall all round."""
        (rows, cols), shape = self._shape, shape_at(lookup.grid, step)
        if lookup.col is None:
            return None
        if shape == (rows + 2, cols + 2) and self._maze:
            return lookup.row - 1, lookup.col - 1
        return (lookup.row, lookup.col) if shape == (rows, cols) else None

    def _as_observed(self, one: Candidate, recording: Recording) -> ObservedContainer:
        events: list[Event] = []
        answers, history = set(), one.history
        for change, entry, timestamp in _with_last_lists_emptied(history):
            cell = one.cells[entry]
            if cell is None:
                continue
            call = timestamp.call
            is_return = history.is_calls and change == LEAVES
            if is_return and (call.ending != "returns" or not _says_no(call.result)):
                answers.add(len(events))
            place, reason = _place(timestamp, self.lines), ""
            if len(events) < MAX_REASONS:
                is_in_method = place.line != timestamp.line.line_number
                step = call.began if is_in_method else timestamp.step - is_return
                reason = last_reason(recording, step)[0]
            is_replaced = change == ENTERS and events and events[-1][:3] == (LEAVES, cell, place)
            if is_replaced and not history.is_calls:  # as by `stack[-1] = (cell, next_way)`
                events.pop()
            else:
                events.append(Event(change, cell, place, reason))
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


def _with_last_lists_emptied(history: ContainerHistory) -> Iterator[Change]:
    """When the same call gives its variable a new list, the entries of the old one leave."""
    last_changes = {history.generations[change.entry]: change for change in history.changes}
    held: dict[int, None] = {}
    generation, last = 0, None
    for change in history.changes:
        if history.generations[change.entry] != generation:
            if (
                last
                and last is last_changes[generation]
                and last.timestamp.call is change.timestamp.call
            ):
                yield from (Change(LEAVES, entry, change.timestamp) for entry in reversed(held))
            generation, held = history.generations[change.entry], {}
        if change.change == ENTERS:
            held[change.entry] = None
        else:
            held.pop(change.entry, None)
        yield (last := change)


def _place(timestamp: Timestamp, lines: list[Line]) -> Location:
    """The line to light. For a change inside a method such as `push`, that is its caller's."""
    call, line = timestamp.call, timestamp.line
    while call.function.is_short_method and not call.function.is_recursive:
        if call.parent is None or call.parent.parent is None:
            break
        call, line = call.parent, lines[call.called_from]
    return Location(line.file, call.function.first_line, line.line_number)


def _says_no(result: Any) -> bool:
    """Is this recorded result false or empty, or a pair such as `False, steps`?"""
    value = tuple(parts_of(result, NEVER) or result.items) if type(result) is HeapObject else result
    if type(value) is tuple and value:
        return value[0] is False or value[0] is None
    return not value
