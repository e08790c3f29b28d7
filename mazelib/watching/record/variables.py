"""Notice when a variable takes a new value."""

from collections.abc import Iterable, Mapping
from typing import Any

from .calls import Call, VariableLog
from .contents import LARGEST_INT
from .heap import Heap
from .objects import UNSET, HeapObject, is_same


class Scope:
    """The variables of one open call, or of a module, as they were when we last looked."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.values: dict[str, Any] = {}


class Module(Scope):
    """Global variables. One is shown from the line that first reads it or sets it.

    So what an earlier run left in a notebook is shown only if this run uses it.
    """

    def __init__(self, call: Call, names: dict[str, Any]) -> None:
        super().__init__(call)
        self.names = names
        self._left_behind = {name: id(value) for name, value in names.items()}

    def is_stale(self, name: str) -> bool:
        """Does it still hold what it held before the run, and has no line used it?"""
        is_unchanged = id(self.names.get(name, UNSET)) == self._left_behind.get(name)
        return is_unchanged and name not in self.values


class Variables:
    """Writes every change of every scope to one log."""

    def __init__(self, heap: Heap) -> None:
        self.log, self._heap = VariableLog(), heap
        self.only: set[str] | None = None  # if given, no variable of another name is followed

    def scan(self, step: int, scope: Scope, now: Mapping[str, Any], names: Iterable[str]) -> None:
        """Note each of these variables that is new or different."""
        known, only = scope.values, self.only
        for name in names:
            old, value = known.get(name, UNSET), now.get(name, UNSET)
            if old is not value and (only is None or name in only):
                new = self._record(value)
                if old is not new and (type(old) is not type(new) or not is_same(old, new)):
                    self._set(step, scope, name, new)

    def begin(self, step: int, scope: Scope, now: Mapping[str, Any]) -> None:
        """Note the variables of a call that begins: its parameters first, and in order."""
        parameters = scope.call.function.parameters
        if self.only is not None and scope.call.function.name not in self.only:
            parameters = ()
        for name in parameters:
            self._set(step, scope, name, self._record(now.get(name, UNSET)))
        if len(now) > len(parameters):
            self.scan(step, scope, now, [name for name in now if not name.startswith(("__", "."))])

    def forget_others(self, step: int, scope: Scope) -> None:
        """Let go of the variables that are not among `only`, as if they were deleted."""
        for name in scope.values.keys() - (self.only or ()):
            self._set(step, scope, name, UNSET)

    def find(self, step: int, module: Module, names: Iterable[str]) -> None:
        """Note the global variables that a line is the first to read."""
        for name in names:
            if name not in module.values and name in module.names:
                self.log.found.add(len(self.log.values))
                is_old = module.is_stale(name)
                record = self._heap.record_from_the_start if is_old else self._heap.record
                self._set(step, module, name, record(module.names[name]))

    def close(self, scope: Scope) -> None:
        """Let go of the HeapObjects of a call that has ended."""
        for value in scope.values.values():
            if type(value) is HeapObject:
                self._heap.release(value)
        scope.values.clear()

    def _record(self, value: Any) -> Any:
        if type(value) is int and -LARGEST_INT < value < LARGEST_INT:  # by far the commonest
            return value
        return value if value is None or value is UNSET else self._heap.record(value)

    def _set(self, step: int, scope: Scope, name: str, value: Any) -> None:
        old, scope.values[name] = scope.values.get(name), value
        if type(value) is HeapObject and value.name in ("", "self") and not value.parent:
            value.name, value.function = name, scope.call.function
        if type(value) is HeapObject or type(old) is HeapObject:
            self._heap.replace(old, value, name)
        self.log.add(step, scope.call, name, value)
