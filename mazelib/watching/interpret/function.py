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
from ..record.objects import HeapObject, Timestamp, parts_of
from ..record.recorder import Recorder
from .board import Lookup, shape_at
from .candidates import Candidate, candidates
from .cells import SAMPLE, GridFacts
from .history import ContainerChange, ContainerHistory
from .observation import Event, Observation, ObservedContainer, packed
from .reasons import last_reason
from .recording import Recording
from .visits import Visits

MAX_ASKED, MAX_REASONS = 1000, 3000  # that are sent back
IDLE_STEPS, IDLE_STEPS_PER_CELL = 475_000, 40  # a run is stopped after so many with no push or pop
CHANGES, CHANGES_PER_CELL, MAX_CHANGES = 100_000, 10, 1_000_000  # or so many pushes and pops
STEPS_IN_FULL = 1000  # at least, that are recorded in full after a line has run for the first time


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
    """A recorder that stops a run which stands still, and reads its own recording."""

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

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Also note the cells whose neighbors the function asks for."""
        super().on_maze_call(method, maze, cell)
        if method == "neighbors" and not self._only_stacks and len(self._asked) < MAX_ASKED:
            pair = tuple(parts_of(self.heap.snapshot(cell), NEVER))
            if list(map(type, pair)) == [int, int]:
                self._asked.append((pair[0], pair[1]))

    def check_limits(self) -> None:
        """See whether the run is getting anywhere."""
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
        self.has_ended, self.probes.thread, self._top.frame = True, None, None
        recording = Recording(self)
        found = self._candidates(recording)
        if self._only_stacks:
            found = found[:1] + [other for other in found[1:] if _may_be_the_stack(other)]
        functions = [Location(f.file, f.first_line, f.first_line) for f in recording.functions]
        containers = [self._as_observed(candidate, recording) for candidate in found]
        reason, step = last_reason(recording, recording.steps)
        place = None
        if reason:
            place = self._place(recording.timestamp(step + 1, recording.call_at(step)))
        return packed(Observation(containers, self._asked[:], functions, reason, place))

    def _choose_later(self) -> None:
        """Choosing goes through the whole recording, so it is done ever less often."""
        self._next_choice = len(self.actions) + max(STEPS_IN_FULL, len(self.actions) // 8)

    def _follow_the_stack(self) -> None:
        """Once it is clear what may be the stack, and how its cells are read, follow only that."""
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
        grid = GridFacts(self._shape, Visits(recording, self._locate), self._maze, is_given=True)
        found = [candidate for candidate in candidates(recording, grid) if candidate.score]
        # A list that never changes after the first call is the grid that we gave it.
        found = [c for c in found if c.history.is_calls or c.changes[-1].timestamp.step > 0]
        if self._stack:
            return [candidate for candidate in found if candidate.is_named(self._stack, recording)]
        # A list that is filled once, and then stays as it is, holds no search.
        return [candidate for candidate in found if candidate.span or len(candidate.changes) == 1]

    def _place(self, timestamp: Timestamp) -> Location:
        """Return the line to light. For a change in a method such as `push`, it is the caller's."""
        call, line = timestamp.call, timestamp.line
        while call.function.is_short_method and not call.function.is_recursive:
            if call.parent is None or call.parent.parent is None:
                break
            call, line = call.parent, self.lines[call.called_from]
        return Location(line.file, call.function.first_line, line.line_number)

    def _locate(self, lookup: Lookup, step: int) -> Cell | None:
        """A lookup counts in any grid of the maze's size, or of that size with a wall all round."""
        (rows, cols), shape = self._shape, shape_at(lookup.grid, step)
        if lookup.col is None:
            return None
        if shape == (rows + 2, cols + 2) and self._maze:
            return lookup.row - 1, lookup.col - 1
        return (lookup.row, lookup.col) if shape == (rows, cols) else None

    def _as_observed(self, candidate: Candidate, recording: Recording) -> ObservedContainer:
        events: list[Event] = []
        answers, history = set(), candidate.history
        for change, entry, timestamp in _with_last_lists_emptied(history):
            cell = candidate.cells[entry]
            if cell is None:
                continue
            call = timestamp.call
            is_return = history.is_calls and change == LEAVES
            if is_return and (call.ending != "returns" or not _says_no(call.result)):
                answers.add(len(events))
            place, reason = self._place(timestamp), ""
            if len(events) < MAX_REASONS and not self._only_stacks:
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
            begins_at_an_end=not self._maze
            or bool(candidate.score and candidate.score.begins_at_an_end),
            was_popped=any(event.change == LEAVES for event in events),
            is_one_object=not history.is_made_anew,
            kind=candidate.kind,
            is_route=candidate.is_route,
            answers=frozenset(answers),
        )


def _with_last_lists_emptied(history: ContainerHistory) -> Iterator[ContainerChange]:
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
                yield from (
                    ContainerChange(LEAVES, entry, change.timestamp) for entry in reversed(held)
                )
            generation, held = history.generations[change.entry], {}
        if change.change == ENTERS:
            held[change.entry] = None
        else:
            held.pop(change.entry, None)
        yield (last := change)


def _may_be_the_stack(candidate: Candidate) -> bool:
    return candidate.history.pops > 0 and not candidate.history.is_made_anew


def _variables_of(candidate: Candidate) -> list[str]:
    """Return `pile` for "pile.items", and both names for "rows and cols"."""
    return [re.split(r"\W", name)[0] for name in candidate.history.name.split(" and ")]


def _says_no(result: Any) -> bool:
    """Is this recorded result false or empty, or a pair such as `False, steps`?"""
    value = tuple(parts_of(result, NEVER) or result.items) if type(result) is HeapObject else result
    if type(value) is tuple and value:
        return value[0] is False or value[0] is None
    return not value
