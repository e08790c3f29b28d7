"""Notice when a variable takes a new value, and when the list that it holds changes."""

from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from .calls import DELETED, Call, ObjectHistory, VariableLog
from .lines import UNKNOWN
from .snapshots import ATOMS, has_attributes, snapshot

MAX_COPIED = 12  # objects of other calls that are copied again after a change, the oldest first
MUTABLE = (list, set, dict, deque, np.ndarray)


class Scope:
    """The variables of one open call, or of the top level, as they were when we last looked."""

    def __init__(self, call: Call, frame: Any = None) -> None:
        self.call, self.frame = call, frame
        self.values: dict[str, Any] = {}
        self.objects: dict[str, _Object] = {}  # those of the values that can change


class _Object:
    """A list or other changing object, for as long as a variable holds it."""

    def __init__(self, value: Any, mutations: int) -> None:
        self.value, self.snapshots = value, ObjectHistory(snapshot(value))
        self.copied_at = mutations
        self.holders = 0


class Variables:
    """Writes every change of every scope to one log."""

    def __init__(self) -> None:
        self.log = VariableLog()
        self.mutations = 0  # how many lines have run that may have changed an object
        self.counters: set[str] = set()  # the names of numbers that may be the top of a stack
        self._objects: dict[int, _Object] = {}

    def scan(self, step: int, scope: Scope, now: Mapping[str, Any]) -> bool:
        """Note each variable that is new or different. True if one of them may be a container."""
        known, may_be_container = scope.values, False
        for name, value in now.items():
            if known.get(name, UNKNOWN) is not value:
                known[name] = value
                if name in scope.objects:
                    self._release(scope, name)
                if type(value) not in ATOMS:
                    value, may_be_container = self._hold(scope, name, value), True
                elif value is None or name in self.counters:
                    may_be_container = True
                self.log.add(step, scope.call, name, value)
        if len(known) > len(now):
            for name in known.keys() - set(now):
                del known[name]
                self.log.add(step, scope.call, name, DELETED)
        return may_be_container

    def copy_objects(self, step: int, scope: Scope, with_others: bool) -> None:
        """Take a new snapshot of each of a scope's objects that may have changed."""
        others = islice(self._objects.values(), MAX_COPIED if with_others else 0)
        for held in [*scope.objects.values(), *others]:
            if held.copied_at != self.mutations:
                held.copied_at = self.mutations
                held.snapshots.add(step, snapshot(held.value))

    def close(self, scope: Scope) -> None:
        """Let go of the objects of a call that has ended."""
        for name in list(scope.objects):
            self._release(scope, name)

    def _hold(self, scope: Scope, name: str, value: Any) -> Any:
        """What to store for a value that is no atom. Two names for one list share its snapshots."""
        held = self._objects.get(id(value))
        if held is None:
            is_nested = type(value) is tuple and not ATOMS.issuperset(map(type, value))
            if not (is_nested or isinstance(value, MUTABLE) or has_attributes(value)):
                return snapshot(value)
            held = self._objects[id(value)] = _Object(value, self.mutations)
        held.holders += 1
        scope.objects[name] = held
        return held.snapshots

    def _release(self, scope: Scope, name: str) -> None:
        held = scope.objects.pop(name)
        held.holders -= 1
        if held.holders == 0:
            del self._objects[id(held.value)]
