"""Record one function in the child process, and send back only the cells of its containers."""

import linecache
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ...core.maze import Cell, Maze
from ...running.job import Location, Observer
from ...trace.narration import ENTERS, LEAVES
from ..record.calls import NEVER
from ..record.objects import HeapObject, Recorded, Timestamp, parts_of
from ..record.recorder import Recorder
from .board import Lookup, as_cell, shape_at
from .candidates import Candidate, candidates
from .cells import SAMPLE, GridInfo
from .history import ContainerChange, ContainerHistory
from .observation import Event, Observation, ObservedContainer, packed
from .reasons import last_reason
from .recording import Recording
from .visits import Visits

MAX_ASKED, MAX_REASONS = 1000, 3000  # no more than these are sent to the parent process
# A run is stopped after so many steps with no push or pop, or after so many pushes and pops.
IDLE_STEPS, IDLE_STEPS_PER_CELL = 475_000, 40
CHANGES, CHANGES_PER_CELL, MAX_CHANGES = 100_000, 10, 1_000_000
STEPS_IN_FULL = 1000  # after a line first runs, at least so many steps are recorded in full


def observer_for(
    subject: Maze | tuple[int, int], stack: str | None = None, only_stacks: bool = False
) -> Callable[[], Observer]:
    """Return the `observer` for a Job that searches a maze, or that digs one of a size.

    With `only_stacks` it is much quicker, but gives no reasons and only what may be the stack.
    """
    # A notebook's cells are in no file, so their text goes along.
    cells = {
        file: entry
        for file, entry in linecache.cache.items()
        if len(entry) > 1 and entry[1] is None
    }
    return partial(FunctionRecorder, subject, stack, only_stacks, cells)


class FunctionRecorder(Recorder):
    """A recorder that stops a run which makes no progress, and interprets its recording."""

    def __init__(
        self,
        subject: Maze | tuple[int, int],
        stack: str | None,
        only_stacks: bool,
        cells: dict[str, Any],
    ) -> None:
        super().__init__(needs_text=False)
        linecache.cache.update(cells)
        self.instrumented.probe_earlier_functions()
        self._maze = subject if isinstance(subject, Maze) else None
        self._shape = (subject.rows, subject.cols) if isinstance(subject, Maze) else subject
        self._stack, self._only_stacks, self._next_choice = stack, only_stacks, STEPS_IN_FULL
        self._asked: list[Cell] = []
        size = self._shape[0] * self._shape[1]
        self._max_idle = IDLE_STEPS + IDLE_STEPS_PER_CELL * size
        self._max_changes = min(CHANGES + CHANGES_PER_CELL * size, MAX_CHANGES)
        self._edits = self._pushes_and_pops = self._changes = self._last_change = 0

    def on_maze_call(self, method: str, maze: Any, cell: object) -> None:
        """Record a call of the maze, and keep each cell whose neighbors are asked for."""
        super().on_maze_call(method, maze, cell)
        is_wanted = method == "neighbors" and not self._only_stacks and len(self._asked) < MAX_ASKED
        if is_wanted and (asked := as_cell(parts_of(self.heap.snapshot(cell), NEVER))):
            self._asked.append(asked)

    def check_limits(self) -> None:
        """Set `wants_stop` if the run has stopped pushing and popping, or does so too often."""
        new, self._edits = self.heap.edited[self._edits :], len(self.heap.edited)
        self._pushes_and_pops += sum(obj.type_info.shape in ("list", "object") for obj in new)
        calls = sum(function.calls for function in self.functions.values() if function.is_recursive)
        changes, step = self._pushes_and_pops + len(self.heap.changed) + calls, len(self.actions)
        if changes != self._changes:
            self._changes, self._last_change = changes, step
        self.wants_stop = changes > self._max_changes or step - self._last_change > self._max_idle
        if self._only_stacks and self.variables.only is None and step >= self._next_choice:
            self._follow_the_stack()

    def follow_all(self) -> None:
        """Record everything again, since a new line may begin another search."""
        super().follow_all()
        self._choose_later()

    def result(self) -> Observation:
        """Return every container that holds cells, the likeliest stack first."""
        self._ignore_events()
        recording = Recording(self)
        found = self._candidates(recording)
        if self._only_stacks:
            found = found[:1] + [other for other in found[1:] if _may_be_the_stack(other)]
        functions = [
            Location(function.file, function.first_line, function.first_line)
            for function in recording.functions
        ]
        containers = [self._as_observed(candidate, recording) for candidate in found]
        reason, step = last_reason(recording, recording.steps)
        place = None
        if reason:
            place = self._place(recording.timestamp(step + 1, recording.call_at(step)))
        self.close()  # or the process would keep every run that it has observed
        return packed(Observation(containers, self._asked[:], functions, reason, place))

    def _choose_later(self) -> None:
        """Set the step for the next choice of the stack. The gaps grow, as a choice is slow."""
        self._next_choice = len(self.actions) + max(STEPS_IN_FULL, len(self.actions) // 8)

    def _follow_the_stack(self) -> None:
        """Record only the containers that may be the stack, if it is clear which they are."""
        self._choose_later()
        found = self._candidates(Recording(self))
        kept = found[:1] + [other for other in found[1:] if other.is_popped]
        since = len(self.actions) - STEPS_IN_FULL
        busy = [candidate for candidate in kept if candidate.changes[-1].timestamp.step > since]
        if not busy or any(len(candidate.history.entries) < SAMPLE for candidate in busy):
            return
        names = {function.name for function in self.functions.values() if function.is_recursive}
        variables = {name for candidate in busy for name in _variables_of(candidate)} - names
        if variables <= self.open_variables():
            names.update(variables, *(line.source.counters for line in self.lines))
            self.follow_only(names.union(*map(_variables_of, kept)))

    def _candidates(self, recording: Recording) -> list[Candidate]:
        """Return the containers and functions that hold cells, the likeliest stack first."""
        grid = GridInfo(self._shape, Visits(recording, self._locate), self._maze, is_given=True)
        found = [candidate for candidate in candidates(recording, grid) if candidate.score]
        # A list that never changes after the first call is the grid that we gave it.
        found = [
            candidate
            for candidate in found
            if candidate.history.is_calls or candidate.changes[-1].timestamp.step > 0
        ]
        if self._stack:
            return [candidate for candidate in found if candidate.is_named(self._stack, recording)]
        # A list that is filled once, and then stays as it is, holds no search.
        return [candidate for candidate in found if candidate.span or len(candidate.changes) == 1]

    def _place(self, timestamp: Timestamp) -> Location:
        """Return the line to highlight. For a short method such as `push`, it is the caller's."""
        call, line = timestamp.call, timestamp.line
        while call.function.is_short_method and not call.function.is_recursive:
            if call.parent is None or call.parent.parent is None:
                break
            call, line = call.parent, self.lines[call.called_from]
        return Location(line.file, call.function.first_line, line.line_number)

    def _locate(self, lookup: Lookup, step: int) -> Cell | None:
        """Return a lookup's cell, if its grid has the maze's size, with or without a border."""
        (rows, cols), shape = self._shape, shape_at(lookup.grid, step)
        if lookup.col is None:
            return None
        if shape == (rows + 2, cols + 2) and self._maze:
            return lookup.row - 1, lookup.col - 1
        return (lookup.row, lookup.col) if shape == (rows, cols) else None

    def _as_observed(self, candidate: Candidate, recording: Recording) -> ObservedContainer:
        """Return a candidate's pushes and pops of cells, in the form that the parent gets."""
        events: list[Event] = []
        answers, history = set(), candidate.history
        for change, entry, timestamp in _with_old_lists_emptied(history):
            cell = candidate.cells[entry]
            if cell is None:
                continue
            call = timestamp.call
            is_return = history.is_calls and change == LEAVES
            if is_return and (call.ending != "returns" or not _is_negative(call.result)):
                answers.add(len(events))
            place, reason = self._place(timestamp), ""
            if len(events) < MAX_REASONS and not self._only_stacks:
                if place.line != timestamp.line.line_number:  # it is inside a method such as `push`
                    step = call.began
                elif is_return:
                    step = timestamp.step - 1
                else:
                    step = timestamp.step
                reason = last_reason(recording, step)[0]
            is_replaced = change == ENTERS and events and events[-1][:3] == (LEAVES, cell, place)
            if is_replaced and not history.is_calls:  # as by `stack[-1] = (cell, next_way)`
                events.pop()
            else:
                events.append(Event(change, cell, place, reason))
        begins_at_an_end = bool(candidate.score and candidate.score.begins_at_an_end)
        return ObservedContainer(
            history.name,
            events,
            is_calls=history.is_calls,
            begins_at_an_end=begins_at_an_end or not self._maze,
            was_popped=any(event.change == LEAVES for event in events),
            is_one_object=not history.is_recreated,
            kind=candidate.kind,
            is_route=candidate.is_route,
            answers=frozenset(answers),
        )


def _with_old_lists_emptied(history: ContainerHistory) -> Iterator[ContainerChange]:
    """Yield a history's changes, and pop a list's entries when its call replaces the list."""
    last_changes = {history.generations[change.entry]: change for change in history.changes}
    held: dict[int, None] = {}
    generation, last = 0, None
    for change in history.changes:
        if history.generations[change.entry] != generation:
            is_finished = last is last_changes.get(generation)
            if last and is_finished and last.timestamp.call is change.timestamp.call:
                for entry in reversed(held):
                    yield ContainerChange(LEAVES, entry, change.timestamp)
            generation, held = history.generations[change.entry], {}
        if change.change == ENTERS:
            held[change.entry] = None
        else:
            held.pop(change.entry, None)
        last = change
        yield change


def _may_be_the_stack(candidate: Candidate) -> bool:
    return candidate.history.pops > 0 and not candidate.history.is_recreated


def _variables_of(candidate: Candidate) -> list[str]:
    """Return `pile` for "pile.items", and both names for "rows and cols"."""
    return [re.split(r"\W", name)[0] for name in candidate.history.name.split(" and ")]


def _is_negative(result: Recorded) -> bool:
    """Return whether a recorded result is false or empty, or a pair like `False, steps`."""
    value = tuple(parts_of(result, NEVER) or result.items) if type(result) is HeapObject else result
    if type(value) is tuple and value:
        return value[0] is False or value[0] is None
    return not value
