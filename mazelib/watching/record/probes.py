"""The small calls that are compiled into a program. Each notes a value, and gives it back.

They run for nearly every line, so the commonest cases call no other function. They do nothing in
another thread, or once the recording has ended.
"""

import queue
import sys
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from threading import get_ident
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType
from typing import Any

import numpy as np

from ...core.stack import Stack
from ...running.tracer import is_student_code
from .contents import LONGEST_TEXT, MAZE, contents_of, fields_of, is_networkx, is_plain
from .heap import Heap
from .objects import UNSET, HeapObject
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
BOOLS = (bool, np.bool_)
SIZED = {list, tuple, str, range, set, frozenset, dict, deque}
SIZED |= {type({}.keys()), type({}.values()), type({}.items())}
BUILT_IN_FUNCTIONS: tuple[type, ...] = (BuiltinFunctionType, type([].__setitem__))
CACHED_FUNCTION = type(cache(len))


class Change:
    """A live object that the running line may change. It is let go when the change is noted."""

    __slots__ = ("value", "method", "key", "is_function")

    def __init__(self, value: Any, method: str, key: Any = UNSET, is_function: bool = False):
        self.value, self.method, self.key = value, method, key
        self.is_function = is_function  # if so, the object is the call's first argument


class Notes:
    """What the probes know so far of the line that one frame is running, by the site's number."""

    __slots__ = ("values", "changes", "made", "is_unsure")

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}
        self.changes: dict[int, Change] = {}
        self.made: Change | None = None  # that of the last call which came back
        self.is_unsure = False  # whether anything at all may have changed


class Probes:
    """`on_failure` takes any error of ours, so that the program never sees it."""

    def __init__(
        self, heap: Heap, probe_log: ProbeLog, on_failure: Callable[[Exception], None]
    ) -> None:
        self.heap, self.probe_log, self._on_failure = heap, probe_log, on_failure
        self._known, self._numbers, self._values = heap.known, probe_log.numbers, probe_log.values
        self._remarks, self._steps = probe_log.remarks, probe_log.first_of_step
        self.notes = Notes()  # of the frame that is running
        self.thread: int | None = get_ident()  # the one that is being recorded
        self.notes_reads = True  # if not, only changes are noted, and no tests, lookups or remarks
        self.turns_left = sys.maxsize
        self.on_last_turn: Callable[[], None] = lambda: None
        self.result: Any = None

    def close(self) -> None:
        """Let go of the recording. A generator that was left unfinished still calls its probes."""
        vars(self).clear()
        self.thread, self.turns_left, self.notes_reads = None, sys.maxsize, False

    def turn(self, _: None) -> None:
        """A loop begins an iteration. This can end it, whatever the program catches."""
        self.turns_left -= 1
        if self.turns_left < 0:
            self.on_last_turn()

    def looping(self, items: Any, site: int) -> Any:
        """What a `for` loop is about to go through. If it is not followed, its length will do."""
        if self.notes_reads and get_ident() == self.thread:
            kind = type(items)
            seen: HeapObject | int | None = None
            if kind in SIZED or (kind is np.ndarray and items.ndim):
                seen = len(items[: sys.maxsize] if kind is range else items)
                if (obj := self._known.get(id(items))) and len(obj.items) == seen:
                    seen = obj
            self._remarks[site] += len(self._steps), seen
        return items

    def left_out(self, item: Any, site: int) -> None:
        """An item has failed the test of a comprehension."""
        if self.notes_reads and get_ident() == self.thread:
            seen = item if type(item) is int else self._seen(item)
            self._remarks[site] += len(self._steps), (seen, len(self._numbers) - 1)

    def remark(self, value: Any, site: int) -> Any:
        """A value that is only to be remembered."""
        if self.notes_reads and get_ident() == self.thread:
            self._remarks[site] += len(self._steps), self._seen(value)
        return value

    def keep(self, value: Any) -> None:
        """The value of the cell's last line."""
        self.result = value

    def operand(self, value: Any, number: int) -> Any:
        """One side of a comparison."""
        if self.notes_reads and get_ident() == self.thread:
            kind = type(value)
            if kind is int or value is None or (kind is str and len(value) <= LONGEST_TEXT):
                self.notes.values[number] = value
            else:
                self.notes.values[number] = self._seen(value)
        return value

    def test(self, value: Any, site: int) -> Any:
        """One part of a test."""
        if self.notes_reads and get_ident() == self.thread and type(value) in BOOLS:
            take = self.notes.values.pop
            self._values += take(site + 2, UNSET), take(site + 3, UNSET), take(site + 4, UNSET)
            self._numbers.append(site if value else site + 1)
        return value

    def comparison(self, value: Any, site: int, left: Any = UNSET, right: Any = UNSET) -> Any:
        """A part of a test, together with the variables that it compares."""
        if self.notes_reads and get_ident() == self.thread and type(value) in BOOLS:
            if left is ...:
                left = self.notes.values.pop(site + 2, UNSET)
            elif type(left) is not int and left is not None:
                left = self._seen(left)
            if right is ...:
                right = self.notes.values.pop(site + 3, UNSET)
            elif right is not UNSET and type(right) is not int:
                right = self._seen(right)
            self._values += left, right, UNSET
            self._numbers.append(site if value else site + 1)
        return value

    def index_in(self, key: Any, site: int, owner: Any) -> Any:
        """The first index of a lookup, together with the variable that it looks in."""
        if self.notes_reads and get_ident() == self.thread:
            obj = self._known.get(id(owner))
            if obj and type(key) is int and not obj.type_info.adds_keys:
                self.notes.values[site] = len(self._values)
                self._values += obj, key, UNSET
                self._numbers.append(site)
            else:
                self.owner(owner, site)
                self.index(key, site)
        return key

    def owner(self, value: Any, site: int) -> Any:
        """What a lookup looks in."""
        if self.notes_reads and get_ident() == self.thread:
            obj = self._known.get(id(value))
            if obj is None:
                obj = self._safely(self._other_owner, value)
            elif obj.type_info.adds_keys:
                self.changing(value, ~site, "setdefault")
            self.notes.values[site] = len(self._values)
            self._values += obj, UNSET, UNSET
            self._numbers.append(site)
        return value

    def index(self, key: Any, site: int) -> Any:
        """The first index of a lookup."""
        if self.notes_reads and get_ident() == self.thread and site in self.notes.values:
            self._values[self.notes.values[site] + 1] = key if type(key) is int else self._seen(key)
            if self.notes.changes and ~site in self.notes.changes:
                self.changing_at(key, ~site)
        return key

    def second_index(self, key: Any, site: int) -> Any:
        """The `col` of `grid[row][col]`."""
        if self.notes_reads and get_ident() == self.thread and site in self.notes.values:
            self._values[self.notes.values[site] + 2] = key if type(key) is int else self._seen(key)
        return key

    def cell(self, value: Any, site: int, row: Any, col: Any) -> Any:
        """All three at once, for `grid[row][col]`."""
        if not self.notes_reads or get_ident() != self.thread:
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

    def changing(self, value: Any, site: int, method: str, key: Any = UNSET) -> Any:
        """An object that is about to get a new item or attribute, or to lose one."""
        if get_ident() == self.thread:
            if self.notes.made:
                self._safely(self.note_last_call, self.notes)
            if site in self.notes.changes:  # as in a comprehension
                self._safely(self._note, self.notes.changes.pop(site))
            if id(value) in self._known or type(value) is np.ndarray:
                self.notes.changes[site] = Change(value, method, key)
            elif type(value) is np.flatiter:
                self.notes.changes[site] = Change(value.base, "")
        return value

    def changing_at(self, key: Any, site: int) -> Any:
        """The index at which it is changed."""
        if get_ident() == self.thread and site in self.notes.changes:
            self.notes.changes[site].key = key
        return key

    def in_place(self, value: Any, site: int, method: str, target: Any) -> Any:
        """The right side of `target += value`."""
        if type(target) is not int and type(target) is not str:
            self.changing(target, site, method)
            self.changing_at(value, site)
        return value

    def calling(self, function: Any, site: int, arguments: int) -> Any:
        """What is about to be called, and with how many positional arguments."""
        kind = type(function)
        if kind is BuiltinFunctionType and type(function.__self__) in SIZED:
            is_harmless = self.thread and id(function.__self__) not in self._known
        else:
            is_harmless = kind is type
        if is_harmless or get_ident() != self.thread:
            return function
        try:
            if change := self._change_by(function, arguments):
                if self.notes.made:
                    self.note_last_call(self.notes)
                self.notes.changes[site] = change
        except Exception as error:
            self._on_failure(error)
        return function

    def argument(self, value: Any, site: int) -> Any:
        """The first argument of a call."""
        if get_ident() == self.thread and (change := self.notes.changes.get(site)):
            if self.notes.made:  # as in `done.append(todo.pop())`
                self._safely(self.note_last_call, self.notes)
            if not change.is_function:
                change.key = value
            elif id(value) in self._known or type(value) is np.ndarray:
                change.value = value
        return value

    def called(self, result: Any, site: int) -> Any:
        """A call has come back. Its change is noted later: the tracer slows a probe down."""
        if get_ident() == self.thread and (change := self.notes.changes.pop(site, None)):
            if change.method == "cached":
                if change.key == len(self._steps):  # no line of it has run
                    self.remark(result, site)
            elif change.method == "get" and issubclass(type(change.value), dict):
                self.owner(change.value, site)
                self.index(change.key, site)
            else:
                if self.notes.made:
                    self._safely(self.note_last_call, self.notes)
                self.notes.made = change
        return result

    def look_up(self, maze: Any, cell: Any) -> None:
        """The program asked a Maze about a cell."""
        self.owner(maze.grid, MAZE_LOOKUP.number)
        self.index(cell, MAZE_LOOKUP.number)

    def note_last_call(self, notes: Notes) -> None:
        """Bring the heap up to date with the last call, before anything else changes."""
        change, notes.made = notes.made, None
        if change:
            self._note(change)

    def note_changes(self, notes: Notes) -> None:
        """Bring the heap up to date with what a line has stored."""
        while notes.changes:
            self._note(notes.changes.pop(next(iter(notes.changes))))

    def _safely(self, work: Callable[[Any], Any], value: Any) -> Any:
        try:
            return work(value)
        except Exception as error:
            self._on_failure(error)
            return None

    def _seen(self, value: Any) -> Any:
        """Return the recorded value for a live one, without beginning to follow it."""
        obj = self._known.get(id(value))
        if obj and obj.type_info is self.heap.type_infos.get(type(value)):
            return obj
        return value if is_plain(value) else self._safely(self.heap.snapshot, value)

    def _other_owner(self, value: Any) -> Any:
        return value if is_plain(value) else self.heap.find(value)

    def _change_by(self, function: Any, arguments: int) -> Change | None:
        """What a call may change unseen. The student's own functions are traced instead."""
        kind, owner = type(function), None
        if kind is MethodType:
            function, owner = function.__func__, function.__self__
        if type(function) is FunctionType:
            if is_student_code(function.__code__.co_filename):
                return None
        elif kind in BUILT_IN_FUNCTIONS:
            owner = function.__self__
        elif kind is CACHED_FUNCTION and _is_students(function.__wrapped__):
            return Change(None, "cached", len(self._steps), is_function=True)
        elif kind is not MethodDescriptorType and not kind.__name__.startswith(("cython", "_Arr")):
            has_output = kind is np.ufunc and arguments > function.nin
            self.notes.is_unsure |= kind is partial or has_output
            return None
        name = function.__name__
        if type(owner) is np.ndarray or id(owner) in self._known:
            return Change(owner, name)
        is_changing = name.startswith(CHANGING_FUNCTIONS) or name == "at"  # as in `np.add.at`
        return Change(None, name, is_function=True) if is_changing else None

    def _note(self, change: Change) -> None:
        heap, value, method = self.heap, change.value, change.method
        obj = heap.find(value)
        if type(value) is np.ndarray and value.base is not None and value.flags.writeable:
            self.notes.is_unsure |= not (obj and obj.parent)  # a view, and not just a row
        if obj is None:
            return
        if method == "update in place":  # `self.todo += more` changes the list inside too
            heap.update(obj, value, "store", change.key)
            if obj.type_info.shape == "object":
                for _, field_value in contents_of(value, obj.type_info):
                    self._update_if_grown(field_value)
        elif obj.type_info.shape == "object" and method not in ("store", "delete"):
            self._note_inside(obj, value, method)
        else:
            is_known = not change.is_function or "heap" in method
            heap.update(obj, value, method if is_known else "", change.key)

    def _update_if_grown(self, value: Any) -> None:
        if self.heap.find(value):
            self.heap.record(value)

    def _note_inside(self, obj: HeapObject, value: Any, method: str) -> None:
        """A library's method was called on an object that holds a list or a graph."""
        kind = type(value)
        if inner_method := _inner_methods(kind).get(method.removesuffix("_nowait")):
            items = fields_of(value, obj.type_info).get(
                "_items" if issubclass(kind, Stack) else "queue"
            )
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


def _is_students(function: Any) -> bool:
    return type(function) is FunctionType and is_student_code(function.__code__.co_filename)
