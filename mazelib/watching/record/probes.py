"""The small calls that are compiled into a program. Each records a value, and returns it.

They run for nearly every line, so the commonest cases call no other function. They do nothing in
another thread, or after the recording has ended.
"""

import queue
import sys
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from threading import get_ident
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType
from typing import Any, TypeVar

import numpy as np

from ...core.maze import Maze
from ...core.stack import Stack
from ...running.tracer import is_student_code
from .contents import LONGEST_STRING, MAZE, contents_of, fields_of, is_networkx, is_plain
from .heap import Heap
from .objects import UNSET, HeapObject, Recorded
from .sites import MAZE_LOOKUP, ProbeLog

CHANGING_FUNCTIONS = (  # these change their first argument
    *("heap", "shuffle", "insort", "setattr", "delattr", "put", "fill_", "copyto", "set_"),
    *("append", "pop", "extend", "insert", "remove", "sort", "reverse", "add", "update", "clear"),
)
# What the methods of a library's container do to the list inside it.
INNER_METHODS: list[tuple[type, dict[str, str]]] = [
    (Stack, {"push": "append", "pop": "pop"}),
    (queue.PriorityQueue, {"put": "heappush", "get": "heappop"}),
    (queue.LifoQueue, {"put": "append", "get": "pop"}),
    (queue.Queue, {"put": "append", "get": "popleft"}),
]
T = TypeVar("T")
Result = TypeVar("Result")
BOOLS = (bool, np.bool_)
SIZED = {list, tuple, str, range, set, frozenset, dict, deque}
SIZED |= {type({}.keys()), type({}.values()), type({}.items())}
BUILT_IN_FUNCTIONS: tuple[type, ...] = (BuiltinFunctionType, type([].__setitem__))
CACHED_FUNCTION = type(cache(len))


class PendingChange:
    """A live object that the running line may change. It is held until the line is recorded."""

    __slots__ = ("value", "method", "key", "is_function")

    def __init__(self, value: object, method: str, key: object = UNSET, is_function: bool = False):
        self.value, self.method, self.key = value, method, key
        self.is_function = is_function  # if so, the object is the call's first argument


class PendingLine:
    """What the probes know so far about the line that a frame is running, by site number."""

    __slots__ = ("values", "changes", "last_call", "needs_full_scan")

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}  # an operand, or the index of a lookup in the log
        self.changes: dict[int, PendingChange] = {}
        self.last_call: PendingChange | None = None  # the change by the last call that returned
        self.needs_full_scan = False  # whether anything at all may have changed


class Probes:
    """The probes of one run. They pass errors to `on_failure`, so the program sees none."""

    def __init__(
        self, heap: Heap, probe_log: ProbeLog, on_failure: Callable[[Exception], None]
    ) -> None:
        self.heap, self.probe_log, self._on_failure = heap, probe_log, on_failure
        self._known, self._numbers, self._values = heap.known, probe_log.numbers, probe_log.values
        self._logged, self._steps = probe_log.logged, probe_log.first_of_step
        self.pending = PendingLine()  # of the frame that is running
        self.thread: int | None = get_ident()  # the one that is being recorded
        self.records_reads = True  # if False, only changes are recorded
        self.iterations_left = sys.maxsize
        self.on_last_iteration: Callable[[], None] = lambda: None
        self.result: object = None
        heap.is_changing = self._is_changing

    def close(self) -> None:
        """Release the recording. An unfinished generator can still call the probes afterwards."""
        vars(self).clear()
        self.thread, self.iterations_left, self.records_reads = None, sys.maxsize, False

    def iteration(self, _: None) -> None:
        """Count an iteration of a loop. This can stop a loop that catches every exception."""
        self.iterations_left -= 1
        if self.iterations_left < 0:
            self.on_last_iteration()

    def looping(self, items: Any, site: int) -> Any:
        """Record the collection that a `for` loop is about to go through, or else its length."""
        if self.records_reads and get_ident() == self.thread:
            kind = type(items)
            seen: HeapObject | int | None = None
            if kind in SIZED or (kind is np.ndarray and items.ndim):
                seen = len(items[: sys.maxsize] if kind is range else items)
                if (obj := self._known.get(id(items))) and len(obj.items) == seen:
                    seen = obj
            self._logged[site] += len(self._steps), seen
        return items

    def left_out(self, item: object, site: int) -> None:
        """Record an item that failed the test of a comprehension."""
        if self.records_reads and get_ident() == self.thread:
            seen = item if type(item) is int else self._snapshot(item)
            self._logged[site] += len(self._steps), (seen, len(self._numbers) - 1)

    def log_value(self, value: T, site: int) -> T:
        """Record a value, such as the subject of a `match`."""
        if self.records_reads and get_ident() == self.thread:
            self._logged[site] += len(self._steps), self._snapshot(value)
        return value

    def keep(self, value: object) -> None:
        """Keep the value of the cell's last line."""
        self.result = value

    def operand(self, value: Any, number: int) -> Any:
        """Keep an operand until its test is recorded."""
        if self.records_reads and get_ident() == self.thread:
            kind = type(value)
            if kind is int or value is None or (kind is str and len(value) <= LONGEST_STRING):
                self.pending.values[number] = value
            else:
                self.pending.values[number] = self._snapshot(value)
        return value

    def test(self, value: T, site: int) -> T:
        """Record the result of one part of a test, with its operands."""
        if self.records_reads and get_ident() == self.thread and type(value) in BOOLS:
            take = self.pending.values.pop
            self._values += take(site + 2, UNSET), take(site + 3, UNSET), take(site + 4, UNSET)
            self._numbers.append(site if value else site + 1)
        return value

    def comparison(self, value: T, site: int, left: object = UNSET, right: object = UNSET) -> T:
        """Record a comparison's result and both sides. For `...`, `operand` has the value."""
        if self.records_reads and get_ident() == self.thread and type(value) in BOOLS:
            if left is ...:
                left = self.pending.values.pop(site + 2, UNSET)
            elif type(left) is not int and left is not None:
                left = self._snapshot(left)
            if right is ...:
                right = self.pending.values.pop(site + 3, UNSET)
            elif right is not UNSET and type(right) is not int:
                right = self._snapshot(right)
            self._values += left, right, UNSET
            self._numbers.append(site if value else site + 1)
        return value

    def index_in(self, key: T, site: int, owner: object) -> T:
        """Record the first index of a lookup, with the container that it looks in."""
        if self.records_reads and get_ident() == self.thread:
            obj = self._known.get(id(owner))
            if obj and type(key) is int and not obj.type_info.adds_keys:
                self.pending.values[site] = len(self._values)
                self._values += obj, key, UNSET
                self._numbers.append(site)
            else:
                self.owner(owner, site)
                self.index(key, site)
        return key

    def owner(self, value: T, site: int) -> T:
        """Record the container of a lookup."""
        if self.records_reads and get_ident() == self.thread:
            obj = self._known.get(id(value))
            owner = obj or self._safely(self._other_owner, value)
            if obj and obj.type_info.adds_keys:
                self.changing(value, ~site, "setdefault")  # `~site` is a key that no site has
            self.pending.values[site] = len(self._values)
            self._values += owner, UNSET, UNSET
            self._numbers.append(site)
        return value

    def index(self, key: T, site: int) -> T:
        """Record the first index of a lookup."""
        if self.records_reads and get_ident() == self.thread and site in self.pending.values:
            self._values[self.pending.values[site] + 1] = (
                key if type(key) is int else self._snapshot(key)
            )
            if self.pending.changes and ~site in self.pending.changes:
                self.changing_at(key, ~site)
        return key

    def second_index(self, key: T, site: int) -> T:
        """Record the `col` of `grid[row][col]`."""
        if self.records_reads and get_ident() == self.thread and site in self.pending.values:
            self._values[self.pending.values[site] + 2] = (
                key if type(key) is int else self._snapshot(key)
            )
        return key

    def cell(self, value: T, site: int, row: object, col: object) -> T:
        """Record the container and both indexes of `grid[row][col]` in one call."""
        if not self.records_reads or get_ident() != self.thread:
            return value
        obj = self._known.get(id(value))
        if obj and type(row) is type(col) is int and not obj.type_info.adds_keys:
            self._values += obj, row, col
            self._numbers.append(site)
        else:
            self.owner(value, site)
            self.index(row, site)
            self.second_index(col, site)
        return value

    def changing(self, value: T, site: int, method: str, key: object = UNSET) -> T:
        """Remember an object that is about to gain or lose an item or an attribute."""
        if get_ident() == self.thread:
            if self.pending.last_call:
                self._safely(self.record_last_call, self.pending)
            if site in self.pending.changes:  # as in a comprehension
                self._safely(self._record, self.pending.changes.pop(site))
            if id(value) in self._known or type(value) is np.ndarray:
                self.pending.changes[site] = PendingChange(value, method, key)
            elif type(value) is np.flatiter:
                self.pending.changes[site] = PendingChange(getattr(value, "base", None), "")
        return value

    def changing_at(self, key: T, site: int) -> T:
        """Remember the index or key at which that object changes."""
        if get_ident() == self.thread and site in self.pending.changes:
            self.pending.changes[site].key = key
        return key

    def in_place(self, value: T, site: int, method: str, target: object) -> T:
        """Remember that `target += value` may change the target."""
        if type(target) is not int and type(target) is not str:
            self.changing(target, site, method)
            self.changing_at(value, site)
        return value

    def calling(self, function: Any, site: int, arguments: int) -> Any:
        """Remember what a call may change. `arguments` counts its positional arguments."""
        kind = type(function)
        if kind is BuiltinFunctionType and type(function.__self__) in SIZED:
            is_harmless = self.thread and id(function.__self__) not in self._known
        else:
            is_harmless = kind is type
        if is_harmless or get_ident() != self.thread:
            return function
        try:
            if change := self._change_by(function, arguments):
                if self.pending.last_call:
                    self.record_last_call(self.pending)
                if self.pending.changes:
                    self._record_stores()
                self.pending.changes[site] = change
        except Exception as error:
            self._on_failure(error)
        return function

    def argument(self, value: T, site: int) -> T:
        """Remember the first argument of a call that may change something."""
        if get_ident() == self.thread and (change := self.pending.changes.get(site)):
            if self.pending.last_call:  # as in `done.append(todo.pop())`
                self._safely(self.record_last_call, self.pending)
            if not change.is_function:
                change.key = value
            elif id(value) in self._known or type(value) is np.ndarray:
                change.value = value
        return value

    def called(self, result: T, site: int) -> T:
        """Remember that a call has returned. Its change is recorded later, which is faster."""
        if get_ident() == self.thread and (change := self.pending.changes.pop(site, None)):
            if change.method == "cached":
                if change.key == len(self._steps):  # no line of it has run
                    self.log_value(result, site)
            elif change.method == "get" and issubclass(type(change.value), dict):
                self.owner(change.value, site)
                self.index(change.key, site)
            else:
                if self.pending.last_call:
                    self._safely(self.record_last_call, self.pending)
                self.pending.last_call = change
        return result

    def look_up(self, maze: Maze, cell: object) -> None:
        """Record that the program asked a Maze about a cell."""
        self.owner(maze.grid, MAZE_LOOKUP.number)
        self.index(cell, MAZE_LOOKUP.number)

    def record_last_call(self, pending: PendingLine) -> None:
        """Bring the heap up to date with the last call, before anything else changes."""
        change, pending.last_call = pending.last_call, None
        if change:
            self._record(change)

    def record_changes(self, pending: PendingLine) -> None:
        """Bring the heap up to date with what a line has stored."""
        for site in list(pending.changes):
            self._record(pending.changes[site])
            del pending.changes[site]

    def _is_changing(self, value: object) -> bool:
        return any(change.value is value for change in self.pending.changes.values())

    def _record_stores(self) -> None:
        """Record the line's finished stores, before a call can move their items."""
        for site, change in list(self.pending.changes.items()):
            if change.method in ("store", "delete") and change.key is not UNSET:
                self._record(change)
                del self.pending.changes[site]

    def _safely(self, work: Callable[[T], Result], value: T) -> Result | None:
        try:
            return work(value)
        except Exception as error:
            self._on_failure(error)
            return None

    def _snapshot(self, value: object) -> Recorded:
        """Return the recorded value for a live one, without recording its later changes."""
        obj = self._known.get(id(value))
        if obj and obj.type_info is self.heap.type_infos.get(type(value)):
            return obj
        return value if is_plain(value) else self._safely(self.heap.snapshot, value)

    def _other_owner(self, value: object) -> Recorded:
        return value if is_plain(value) else self.heap.find(value)

    def _change_by(self, function: Any, arguments: int) -> PendingChange | None:
        """Return the change that a call may make in code that is not traced, or None."""
        kind, owner = type(function), None
        if kind is MethodType:
            function, owner = function.__func__, function.__self__
        if type(function) is FunctionType:
            if is_student_code(function.__code__.co_filename):
                return None
        elif kind in BUILT_IN_FUNCTIONS:
            owner = function.__self__
        elif kind is CACHED_FUNCTION and _is_student_function(function.__wrapped__):
            return PendingChange(None, "cached", len(self._steps), is_function=True)
        elif kind is not MethodDescriptorType and not kind.__name__.startswith(("cython", "_Arr")):
            has_output = kind is np.ufunc and arguments > function.nin
            self.pending.needs_full_scan |= kind is partial or has_output
            return None
        name = function.__name__
        if type(owner) is np.ndarray or id(owner) in self._known:
            return PendingChange(owner, name)
        is_changing = name.startswith(CHANGING_FUNCTIONS) or name == "at"  # as in `np.add.at`
        return PendingChange(None, name, is_function=True) if is_changing else None

    def _record(self, change: PendingChange) -> None:
        """Bring the heap up to date with one change."""
        heap, value, method = self.heap, change.value, change.method
        obj = heap.find(value)
        if type(value) is np.ndarray and value.base is not None and value.flags.writeable:
            self.pending.needs_full_scan |= not (obj and obj.parent)  # a view, and not just a row
        if obj is None:
            return
        if method == "update in place":  # `self.todo += more` changes the list inside too
            heap.update(obj, value, "store", change.key)
            if obj.type_info.shape == "object":
                for _, field_value in contents_of(value, obj.type_info):
                    self._update_if_grown(field_value)
        elif obj.type_info.shape == "object" and method not in ("store", "delete"):
            self._record_inner_change(obj, value, method)
        else:
            is_known = not change.is_function or "heap" in method
            heap.update(obj, value, method if is_known else "", change.key)

    def _update_if_grown(self, value: object) -> None:
        if self.heap.find(value):
            self.heap.record(value)

    def _record_inner_change(self, obj: HeapObject, value: object, method: str) -> None:
        """Record what a library's method did to the list or the graph inside an object."""
        kind = type(value)
        if inner_method := _inner_methods(kind).get(method.removesuffix("_nowait")):
            field = "_items" if issubclass(kind, Stack) else "queue"
            items = fields_of(value, obj.type_info).get(field)
            if inner_object := self.heap.find(items):
                self.heap.update(inner_object, items, inner_method)
        elif is_networkx(kind):
            if method.startswith(CHANGING_FUNCTIONS):
                self.heap.update_all([value], levels=4)
        elif obj.type_info is not MAZE:
            self.heap.update_all([value], levels=2)


def _inner_methods(kind: type) -> dict[str, str]:
    for base, methods in INNER_METHODS:
        if issubclass(kind, base):
            return methods
    return {}


def _is_student_function(function: object) -> bool:
    return type(function) is FunctionType and is_student_code(function.__code__.co_filename)
