"""Notice when a variable takes a new value."""

from collections.abc import Iterable, Mapping

from .calls import Call, VariableLog
from .contents import LARGEST_INT
from .heap import Heap
from .objects import UNSET, HeapObject, Recorded, is_same


class Scope:
    """The variables of one active call or module, as they were last recorded."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.values: dict[str, object] = {}


class Module(Scope):
    """The global variables of a module. Each is recorded from the first line that uses it.

    So what an earlier run left in a notebook is shown only if this run uses it.
    """

    def __init__(self, call: Call, names: dict[str, object]) -> None:
        super().__init__(call)
        self.names = names
        self._earlier_ids = {name: id(value) for name, value in names.items()}

    def is_stale(self, name: str) -> bool:
        """Return whether a variable still has its value from before the run, and is unused."""
        is_unchanged = id(self.names.get(name, UNSET)) == self._earlier_ids.get(name)
        return is_unchanged and name not in self.values


class Variables:
    """Writes every change of every scope to one log."""

    def __init__(self, heap: Heap) -> None:
        self.log, self._heap = VariableLog(), heap
        # Each assignment of the value that a variable already had. These are no changes.
        self.rewrites = VariableLog()
        self.only: set[str] | None = None  # if given, no variable of another name is followed

    def scan(
        self, step: int, scope: Scope, now: Mapping[str, object], names: Iterable[str]
    ) -> bool:
        """Record each of these variables that is new or different. Return whether all are."""
        known, only, are_all_new = scope.values, self.only, True
        for name in names:
            old, value = known.get(name, UNSET), now.get(name, UNSET)
            if old is not value and (only is None or name in only):
                new = self._record(value)
                if old is not new and (type(old) is not type(new) or not is_same(old, new)):
                    self._set(step, scope, name, new)
                    continue
            are_all_new = False
        return are_all_new

    def add_rewrites(self, step: int, scope: Scope, names: Iterable[str]) -> None:
        """Record that a line assigned to these variables, although some of them did not change."""
        if self.only is None:
            for name in names:
                if name in scope.values:
                    self.rewrites.add(step, scope.call, name, None)

    def begin(self, step: int, scope: Scope, now: Mapping[str, object]) -> None:
        """Record the variables of a call that begins. Its parameters come first, in order."""
        parameters = scope.call.function.parameters
        if self.only is not None and scope.call.function.name not in self.only:
            parameters = ()
        for name in parameters:
            self._set(step, scope, name, self._record(now.get(name, UNSET)))
        if len(now) > len(parameters):
            self.scan(step, scope, now, [name for name in now if not name.startswith(("__", "."))])

    def forget_others(self, step: int, scope: Scope) -> None:
        """Record the variables that are not in `only` as deleted."""
        for name in scope.values.keys() - (self.only or ()):
            self._set(step, scope, name, UNSET)

    def find(self, step: int, module: Module, names: Iterable[str]) -> None:
        """Record the global variables that a line is the first to read."""
        for name in names:
            if name not in module.values and name in module.names:
                self.log.found.add(len(self.log.values))
                is_old = module.is_stale(name)
                record = self._heap.record_from_the_start if is_old else self._heap.record
                self._set(step, module, name, record(module.names[name]))

    def close(self, scope: Scope) -> None:
        """Release the HeapObjects of a call that has ended."""
        for value in scope.values.values():
            if type(value) is HeapObject:
                self._heap.release(value)
        scope.values.clear()

    def _record(self, value: object) -> Recorded:
        if type(value) is int and -LARGEST_INT < value < LARGEST_INT:  # by far the commonest
            return value
        return value if value is None or value is UNSET else self._heap.record(value)

    def _set(self, step: int, scope: Scope, name: str, value: object) -> None:
        old, scope.values[name] = scope.values.get(name), value
        if type(value) is HeapObject and value.name in ("", "self") and not value.parent:
            value.name, value.function = name, scope.call.function
        if type(value) is HeapObject or type(old) is HeapObject:
            self._heap.replace(old, value, name)
        self.log.add(step, scope.call, name, value)
