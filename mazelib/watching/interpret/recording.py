"""A finished recording, with indexes that make queries on it fast."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..record.calls import LINE, RETURN, Call, Function
from ..record.lines import Line
from ..record.objects import UNSET, HeapObject, Recorded, Rewrite, Timestamp, ever_held, has_shape
from ..record.recorder import Recorder
from ..record.sites import ProbeEvent, Site
from .cache import VersionedCache
from .text import TextCache

T = TypeVar("T")
SAMPLE = 40  # events of one site
Bindings = list[tuple[int, Recorded]]  # from each step on, what a name holds


class Recording:
    """The facts of a run. It copies the lists that the program's other threads may extend."""

    def __init__(self, recorder: Recorder) -> None:
        self.actions, self.step_lines = recorder.actions, recorder.step_lines
        self.step_calls, self.probe_log = recorder.step_calls, recorder.probe_log
        self.steps, self.calls = len(recorder.actions), recorder.calls[:]
        self.lines, self.functions = recorder.lines[:], list(recorder.functions.values())
        self.changed, self.log = recorder.heap.changed[:], recorder.variables.log
        self.edit_steps, self.edited = recorder.heap.edit_steps, recorder.heap.edited
        self.errors = recorder.errors
        self._item_rewrites = recorder.heap.rewrites
        self._variable_rewrites = recorder.variables.rewrites
        self.aliases = VersionedCache[dict[HeapObject, Any]]()  # filled by `Names.shared`
        self.texts = TextCache()
        self._bindings: dict[str, Bindings] = {}
        count = len(self.log.values)
        self._names = list(self.log.codes)
        # Sort the changes by call and by name, so that those of one variable are side by side.
        keys = np.array(self.log.calls[:count], np.int64) * len(self._names)
        keys += self.log.names[:count] if count else 0
        self._by_variable = keys.argsort(kind="stable").astype(np.int32)
        self._keys = keys[self._by_variable]
        self._changes_in = lru_cache(maxsize=256)(self._find_changes_in)
        self.variables = lru_cache(maxsize=32)(self._variables)
        self.runs_of = cache(self._runs_of)

    def call_at(self, step: int) -> Call:
        """Return the innermost open call."""
        return self.calls[self.step_calls[step]]

    def line_at(self, step: int) -> Line:
        """Return the line of a step."""
        return self.lines[self.step_lines[step]]

    def call_after(self, step: int) -> Call:
        """Return the call that runs after a step. After a return, it is the caller."""
        call = self.call_at(step)
        return call.parent or call if self.actions[step] == RETURN else call

    def line_after(self, step: int) -> Line:
        """Return the line that runs after a step. After a return, it is the caller's."""
        is_return = self.actions[step] == RETURN
        return self.lines[self.call_at(step).called_from] if is_return else self.line_at(step)

    def is_read_only(self, call: Call, most_steps: int) -> bool:
        """Return whether a call ends within some steps, with no call and no edit of its own."""
        if call.ended - call.began > most_steps or self.has_edits(call.began, call.ended):
            return False
        return set(self.step_calls[call.began : call.ended]) == {call.number}

    def timestamp(self, step: int, call: Call) -> Timestamp:
        """Return the timestamp of a change that first shows at a step."""
        return Timestamp(step, call, self.line_at(max(0, min(step, self.steps) - 1)))

    def edited_at(self, step: int) -> list[HeapObject]:
        """Return the HeapObjects whose edits first show at a step."""
        first, last = bisect_left(self.edit_steps, step), bisect_right(self.edit_steps, step)
        return list(dict.fromkeys(self.edited[first:last]))

    def edits_by(self, step: int) -> int:
        """Return how many edits have been made by a step, to all objects together."""
        return bisect_right(self.edit_steps, step)

    def stores_by(self, step: int) -> int:
        """Return how many edits and rewrites have been made by a step. Each can move an origin."""
        rewrites = bisect_right(self._item_rewrites, step, key=attrgetter("timestamp.step"))
        return self.edits_by(step) + rewrites

    @cached_property
    def rewrites(self) -> dict[HeapObject, list[Rewrite]]:
        """For each object, the assignments that stored the value which was already there."""
        found: dict[HeapObject, list[Rewrite]] = {}
        for rewrite in self._item_rewrites[:]:
            found.setdefault(rewrite.obj, []).append(rewrite)
        return found

    @cached_property
    def _rewrite_steps(self) -> dict[tuple[int, str], list[int]]:
        """The steps of such assignments to each variable, by its call's number and its name."""
        log, found = self._variable_rewrites, defaultdict(list)
        names = list(log.codes)
        for step, call, code in zip(log.steps, log.calls, log.names):
            found[call, names[code]].append(step)
        return found

    def has_edits(self, first: int, last: int) -> bool:
        """Return whether any edit first shows after step `first`, up to step `last`."""
        return bisect_right(self.edit_steps, first) < bisect_right(self.edit_steps, last)

    def _variables(self, call: Call, step: int) -> dict[str, Recorded]:
        """Return the recorded value of each variable of a call, oldest first. Do not change it."""
        found, values = {}, self.log.values
        for name, (steps, changes) in self._changes_in(call.number).items():
            done = bisect_right(steps, step)
            if done and (value := values[changes[done - 1]]) is not UNSET:
                found[name] = value
        return found

    def _find_changes_in(self, call: int) -> dict[str, tuple[Sequence[int], Sequence[int]]]:
        """Return the step and the log's index of each change, for each variable of a call."""
        width, found = len(self._names), []
        first, end = self._keys.searchsorted([call * width, (call + 1) * width]).tolist()
        keys, changes, steps = self._keys.data, self._by_variable.data, self._sorted_steps.data
        while first < end:
            last = bisect_right(keys, keys[first], first, end)
            name = self._names[keys[first] % width]
            found.append((name, (steps[first:last], changes[first:last])))
            first = last
        return dict(sorted(found, key=lambda variable: variable[1][1][0]))  # by first change

    @cached_property
    def linking_steps(self) -> list[int]:
        """The steps that edit an object which holds another object at some time."""
        holders = {obj for obj in set(self.edited) if HeapObject in map(type, ever_held(obj))}
        return [step for step, obj in zip(self.edit_steps, self.edited) if obj in holders]

    @cached_property
    def _sorted_steps(self) -> NDArray[np.int32]:
        return np.array(self.log.steps[: len(self._keys)], np.int32)[self._by_variable]

    def version(self, call: Call, step: int) -> tuple[int, ...]:
        """Return counts that stay the same while a call's variables and all objects do."""
        counts = [bisect_right(steps, step) for steps, _ in self._changes_in(call.number).values()]
        rewrites = bisect_right(self._variable_rewrites.steps, step)
        return self.edits_by(step), rewrites, *counts

    def last_assignment(self, call: Call, name: str, step: int) -> int:
        """Return the step at which the last assignment to a variable first showed."""
        steps, _ = self._changes_in(call.number)[name]
        changed = steps[bisect_right(steps, step) - 1]
        rewrites = self._rewrite_steps.get((call.number, name), ())
        done = bisect_right(rewrites, step)
        return max(changed, rewrites[done - 1]) if done else changed

    def last_step_of(self, call: Call, step: int) -> int:
        """Return a call's own last step before `step`, passing over the calls that it made."""
        step = min(step, self.steps) - 1
        while step > 0 and self.step_calls[step] > call.number:
            step = self.call_at(step).began - 1
        return max(step, 0)

    def step_that_made(self, step: int) -> int:
        """Return the step of the line that made a change which first shows at `step`."""
        before = max(0, min(step, self.steps) - 1)
        if self.steps and self.actions[before] == RETURN:  # the line goes on after its call
            call = self.call_at(before)
            return self.last_step_of(call.parent or call, step)
        return before

    def _runs_of(self, line: Line) -> NDArray[np.intp]:
        """Return the steps at which a line is about to run."""
        return np.flatnonzero(self._running_lines == line.number)

    @cached_property
    def _running_lines(self) -> NDArray[np.int32]:
        is_line = np.array(self.actions[: self.steps]) == LINE
        return np.where(is_line, np.array(self.step_lines[: self.steps]), -1)

    def lines_of(self, function: Function) -> list[Line]:
        """Return those lines of a function, or of the top level, that ran."""
        return self._lines_by_function.get(function, [])

    @cached_property
    def _lines_by_function(self) -> dict[Function, list[Line]]:
        found: dict[Function, list[Line]] = {}
        numbers, steps = np.unique(self._running_lines, return_index=True)
        for number, step in zip(numbers.tolist(), steps.tolist()):
            if number >= 0:
                found.setdefault(self.call_at(step).function, []).append(self.lines[number])
        return found

    @cached_property
    def instances(self) -> list[HeapObject]:
        """Each recorded instance of a class that the program's variables ever led to."""
        objects = dict.fromkeys([*self.held, *self.contained])
        return [obj for obj in objects if obj.type_info.shape == "object"]

    @cached_property
    def contained(self) -> dict[HeapObject, None]:
        """Each HeapObject that was ever an item, a key or a field of another."""
        objects, known = self.held[:], set(self.held)
        found: dict[HeapObject, None] = {}
        for obj in objects:  # the list grows as the loop goes through it
            parts = [*obj.first, *obj.first.values()] if type(obj.first) is dict else obj.first[:]
            parts += [part for edit in obj.edits for part in (edit.at, *edit.added)]
            if HeapObject in map(type, parts):
                inner = {part: None for part in parts if type(part) is HeapObject}
                objects += [part for part in inner if part not in known]
                known.update(inner)
                found.update(inner)
        return found

    def assignments(self, step: int, call: Call) -> dict[str, Recorded]:
        """Return the call's variables, and the global ones, that get a new value at a step."""
        log = self.log
        changes = range(bisect_left(log.steps, step), bisect_right(log.steps, step))
        return {
            self._names[log.names[change]]: log.values[change]
            for change in changes
            if change not in log.found and log.calls[change] in (0, call.number)
        }

    def changes_of(self, name: str) -> Iterator[tuple[int, Call, Recorded]]:
        """Yield the step, the call and the value of each change to any variable of this name."""
        log, code = self.log, self.log.codes.get(name, -1)
        for change in np.flatnonzero(np.array(log.names[: len(self._keys)]) == code).tolist():
            if log.calls[change] < len(self.calls):
                yield log.steps[change], self.calls[max(log.calls[change], 0)], log.values[change]

    @cached_property
    def held(self) -> list[HeapObject]:
        """Each HeapObject that a variable has held."""
        return list(
            dict.fromkeys(value for value in self.log.values[:] if type(value) is HeapObject)
        )

    def bindings_of(self, name: str) -> Bindings:
        """Return what `grid` or `self.cells` holds, in the newest call that has it."""
        if name not in self._bindings:
            self._bindings[name] = self._find_bindings(name)
        return self._bindings[name][:]

    def _find_bindings(self, name: str) -> Bindings:
        variable, *fields = name.split(".")
        bindings: Bindings = []
        calls: list[tuple[Call, Recorded]] = []

        def leave_calls_before(step: int) -> None:
            while calls and calls[-1][0].ended < step:
                ended = calls.pop()[0].ended
                if calls:
                    bindings.append((ended + 1, calls[-1][1]))

        for step, call, value in self.changes_of(variable):
            leave_calls_before(step)
            if calls and calls[-1][0] is call:
                calls.pop()
            if not calls or calls[-1][0].began <= call.began:
                calls.append((call, value))
                bindings.append((step, value))
            else:  # a variable of an older call, or a global one
                calls[:] = [(other, value if other is call else old) for other, old in calls]
        leave_calls_before(self.steps)
        for field in fields:
            bindings = _field_of(without_repeats(bindings), field)
        return without_repeats(bindings)

    @cached_property
    def lookups(self) -> dict[Site, NDArray[np.int32]]:
        """The indexes of the events of each lookup, in the order in which the lookups first ran."""
        numbers = np.array(self.probe_log.numbers[:], np.uint32)
        order = numbers.argsort(kind="stable").astype(np.int32)
        used, starts = np.unique(numbers[order], return_index=True)
        found = []
        for number, indexes in zip(used.tolist(), np.split(order, starts[1:])):
            site = self.probe_log.sites.get(number)
            if site and site.kind != "test":
                found.append((site, indexes))
        return dict(sorted(found, key=lambda pair: pair[1][0]))

    def sample(self, site: Site, size: int = SAMPLE) -> Iterator[tuple[int, ProbeEvent]]:
        """Yield some events of a lookup, from all over the run, each with its step."""
        indexes = self.lookups[site]
        for index in indexes[:: -(-len(indexes) // size)].tolist():
            yield self.step_of_event(index), self.probe_log[index]

    def step_of_event(self, index: int) -> int:
        """Return the step after which an event was recorded."""
        return bisect_right(self.probe_log.first_of_step, index) - 1


def name_of(obj: HeapObject, levels: int = 3) -> str:
    """Return what the program first called a HeapObject: `stack`, `pile.things` or `pegs['A']`."""
    parent = obj.parent
    if obj.name or not parent or not levels:
        return obj.name
    owner = name_of(parent, levels - 1)
    if parent.type_info.shape == "object":
        return owner and f"{owner}.{obj.key}"
    return f"{owner}[{obj.key!r}]" if owner and type(obj.key) in (int, str, tuple) else ""


def held_at(bindings: Sequence[tuple[int, T]], step: int) -> T | None:
    """Return what a name holds at a step, or None before it holds anything."""
    index = bisect_right(bindings, step, key=lambda binding: binding[0])
    return bindings[index - 1][1] if index else None


def without_repeats(bindings: list[tuple[int, T]]) -> list[tuple[int, T]]:
    """Return only the steps at which the name takes another value."""
    kept: list[tuple[int, T]] = []
    for step, value in dict(bindings).items():
        if not kept or kept[-1][1] is not value:
            kept.append((step, value))
    return kept


def _field_of(bindings: Bindings, field: str) -> Bindings:
    """Return the values of one field of the objects that a name holds."""
    objects = [(step, value) for step, value in bindings if has_shape(value, "object")]
    owners = without_repeats([(step, obj) for step, obj in objects if field in obj.items])
    found = []
    for (step, owner), (end, _) in zip(owners, [*owners[1:], (2**31, None)]):
        if field in owner.at(step):
            found.append((step, owner.at(step)[field]))
        for edit in owner.edits_between(step, end - 1):
            if edit.at == field and edit.added:
                found.append((edit.timestamp.step, edit.added[0]))
    return found
