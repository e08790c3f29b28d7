"""A finished recording, with the indexes that make it quick to ask."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..record.calls import Call
from ..record.lines import Line
from ..record.objects import UNSET, HeapObject, Timestamp
from ..record.recorder import Recorder
from ..record.sites import ProbeEvent, Site

SAMPLE = 40  # facts of one site
Bindings = list[tuple[int, Any]]  # from each step on, what a name holds


class Recording:
    """A run may still be going on in another thread, so what it adds to is copied or counted."""

    def __init__(self, recorder: Recorder) -> None:
        self.actions, self.step_lines = recorder.actions, recorder.step_lines
        self.step_calls, self.probe_log = recorder.step_calls, recorder.probe_log
        self.steps, self.calls = len(recorder.actions), recorder.calls[:]
        self.lines, self.functions = recorder.lines[:], list(recorder.functions.values())
        self.changed, self.log = recorder.heap.changed[:], recorder.variables.log
        self.edit_steps, self.edited = recorder.heap.edit_steps, recorder.heap.edited
        self._followed: dict[str, Bindings] = {}
        count = len(self.log.values)
        self._names = list(self.log.codes)
        keys = np.array(self.log.calls[:count], np.int64) * len(self._names)
        keys += self.log.names[:count] if count else 0
        self._by_variable = keys.argsort(kind="stable").astype(np.int32)
        self._keys = keys[self._by_variable]

    def call_at(self, step: int) -> Call:
        """The innermost open call."""
        return self.calls[self.step_calls[step]]

    def line_at(self, step: int) -> Line:
        """The line of a step."""
        return self.lines[self.step_lines[step]]

    def timestamp(self, step: int, call: Call) -> Timestamp:
        """The moment of a change that first shows at a step."""
        return Timestamp(step, call, self.line_at(max(0, min(step, self.steps) - 1)))

    def edited_at(self, step: int) -> list[HeapObject]:
        """The HeapObjects whose edits first show at a step."""
        first, last = bisect_left(self.edit_steps, step), bisect_right(self.edit_steps, step)
        return list(dict.fromkeys(self.edited[first:last]))

    def has_edits(self, first: int, last: int) -> bool:
        """Does any edit first show after step `first`, up to step `last`?"""
        return bisect_right(self.edit_steps, first) < bisect_right(self.edit_steps, last)

    def variables(self, call: Call, step: int) -> dict[str, Any]:
        """The recorded value of each variable of a call, the oldest variable first."""
        width, found = len(self._names), []
        first, end = self._keys.searchsorted([call.number * width, (call.number + 1) * width])
        while first < end:
            last = self._keys.searchsorted(self._keys[first], side="right")
            changes = self._by_variable[first:last]
            if done := bisect_right(changes, step, key=self.log.steps.__getitem__):
                name = self._names[self._keys[first] % width]
                found.append((changes[0], name, self.log.values[changes[done - 1]]))
            first = last
        return {name: value for _, name, value in sorted(found) if value is not UNSET}

    def assignments(self, step: int, call: Call) -> dict[str, Any]:
        """The variables of a call, and the global ones, whose new value first shows at a step."""
        log = self.log
        changes = range(bisect_left(log.steps, step), bisect_right(log.steps, step))
        return {
            self._names[log.names[change]]: log.values[change]
            for change in changes
            if change not in log.found and log.calls[change] in (0, call.number)
        }

    def changes_of(self, name: str) -> Iterator[tuple[int, Call, Any]]:
        """The step, the call and the value of each change to any variable of this name."""
        log, code = self.log, self.log.codes.get(name, -1)
        for change in np.flatnonzero(np.array(log.names[: len(self._keys)]) == code).tolist():
            if log.calls[change] < len(self.calls):
                yield log.steps[change], self.calls[max(log.calls[change], 0)], log.values[change]

    @cached_property
    def held(self) -> list[HeapObject]:
        """Each HeapObject that a variable has held."""
        return list(dict.fromkeys(one for one in self.log.values[:] if type(one) is HeapObject))

    def follow(self, name: str) -> Bindings:
        """What `grid` or `self.cells` holds as the run goes on, in the newest call that has it."""
        if name not in self._followed:
            self._followed[name] = self._follow(name)
        return self._followed[name][:]

    def _follow(self, name: str) -> Bindings:
        variable, *fields = name.split(".")
        bindings: Bindings = []
        calls: list[tuple[Call, Any]] = []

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
                calls[:] = [(one, value if one is call else old) for one, old in calls]
        leave_calls_before(self.steps)
        for field in fields:
            bindings = _field_of(without_repeats(bindings), field)
        return without_repeats(bindings)

    @cached_property
    def lookups(self) -> dict[Site, NDArray[np.int32]]:
        """The indexes of the facts of each lookup that ran, in the order of their first runs."""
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
        """Some facts of a lookup, from all over the run, each with its step."""
        indexes = self.lookups[site]
        for index in indexes[:: -(-len(indexes) // size)].tolist():
            yield self.step_of_event(index), self.probe_log[index]

    def step_of_event(self, index: int) -> int:
        """The step after which a fact was noted."""
        return bisect_right(self.probe_log.first_of_step, index) - 1


def name_of(obj: HeapObject, levels: int = 3) -> str:
    """What the program first called a HeapObject: `stack`, `pile.things` or `pegs['A']`."""
    parent = obj.parent
    if obj.name or not parent or not levels:
        return obj.name
    owner = name_of(parent, levels - 1)
    if parent.type_info.shape == "object":
        return owner and f"{owner}.{obj.key}"
    return f"{owner}[{obj.key!r}]" if owner and type(obj.key) in (int, str, tuple) else ""


def held_at(bindings: Bindings, step: int) -> Any:
    """What a name holds at a step, or None before it holds anything."""
    index = bisect_right(bindings, step, key=lambda holder: holder[0])
    return bindings[index - 1][1] if index else None


def without_repeats(bindings: Bindings) -> Bindings:
    """Only those steps at which the name takes another value. Of one step, the last counts."""
    kept: Bindings = []
    for step, value in dict(bindings).items():
        if not kept or kept[-1][1] is not value:
            kept.append((step, value))
    return kept


def _field_of(bindings: Bindings, field: str) -> Bindings:
    owners = [
        (step, one)
        for step, one in bindings
        if type(one) is HeapObject and one.type_info.shape == "object"
    ]
    owners = without_repeats([(step, one) for step, one in owners if field in one.items])
    found = []
    for (step, owner), (end, _) in zip(owners, [*owners[1:], (2**31, None)]):
        if field in owner.at(step):
            found.append((step, owner.at(step)[field]))
        for edit in owner.edits_between(step, end - 1):
            if edit.at == field and edit.added:
                found.append((edit.timestamp.step, edit.added[0]))
    return found
