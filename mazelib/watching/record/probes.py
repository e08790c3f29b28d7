"""The small calls that are compiled into a program. Each notes a value, and gives it back.

They run for nearly every line, so the commonest cases call no other function. They do nothing in
another thread, or once the recording has ended.
"""

import queue
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import get_ident
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType
from typing import Any

import numpy as np

from ...core.stack import Stack
from ...running.tracer import is_student_code
from .contents import LONGEST_TEXT, contents_of, is_networkx, is_plain
from .heap import Heap
from .objects import UNSET, HeapObject
from .sites import MAZE_LOOKUP, ProbeLog

READING_METHODS = {"index", "count", "keys", "values", "items", "copy", "peek", "is_empty", "empty"}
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


@dataclass(slots=True)
class Change:
    """A live object that the running line may change. It is let go when the change is noted."""

    value: Any
    method: str
    key: Any = UNSET
    is_function: bool = False  # if so, the object is the call's first argument


@dataclass(slots=True)
class Notes:
    """What the probes know so far of the line that one frame is running, by the site's number."""

    values: dict[int, Any] = field(default_factory=dict)
    changes: dict[int, Change] = field(default_factory=dict)
    made: Change | None = None  # that of the last call which came back
    is_unsure: bool = False  # whether anything at all may have changed


class Probes:
    """`on_failure` takes any error of ours, so that the program never sees it."""

    def __init__(
        self, heap: Heap, probe_log: ProbeLog, on_failure: Callable[[Exception], None]
    ) -> None:
        self.heap, self.probe_log, self._on_failure = heap, probe_log, on_failure
        self._known, self._numbers, self._values = heap.known, probe_log.numbers, probe_log.values
        self.notes = Notes()  # of the frame that is running
        self.thread: int | None = get_ident()  # the one that is being recorded
        self.turns_left = sys.maxsize
        self.on_last_turn: Callable[[], None] = lambda: None
        self.result: Any = None

    def close(self) -> None:
        """Let go of the recording. A generator that was left unfinished still calls its probes."""
        vars(self).clear()
        self.thread, self.turns_left = None, sys.maxsize

    def turn(self, _: None) -> None:
        """A loop begins a turn. This can end it, whatever the program catches."""
        self.turns_left -= 1
        if self.turns_left < 0:
            self.on_last_turn()

    def keep(self, value: Any) -> None:
        """The value of the cell's last line."""
        self.result = value

    def operand(self, value: Any, number: int) -> Any:
        """One side of a comparison."""
        if get_ident() == self.thread:
            kind = type(value)
            is_short = kind is int or (kind is str and len(value) <= LONGEST_TEXT)
            self.notes.values[number] = (
                value if is_short else self._safely(self.heap.snapshot, value)
            )
        return value

    def test(self, value: Any, site: int) -> Any:
        """One part of a test."""
        if get_ident() == self.thread and (type(value) is bool or type(value) is np.bool_):
            take = self.notes.values.pop
            self._values += take(site + 2, UNSET), take(site + 3, UNSET), take(site + 4, UNSET)
            self._numbers.append(site if value else site + 1)
        return value

    def owner(self, value: Any, site: int) -> Any:
        """What a lookup looks in."""
        if get_ident() == self.thread:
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
        if get_ident() == self.thread and (at := self.notes.values.get(site)) is not None:
            self._values[at + 1] = (
                key if type(key) is int else self._safely(self.heap.snapshot, key)
            )
            if self.notes.changes:
                self.changing_at(key, ~site)
        return key

    def second_index(self, key: Any, site: int) -> Any:
        """The `col` of `grid[row][col]`."""
        if get_ident() == self.thread and (at := self.notes.values.get(site)) is not None:
            self._values[at + 2] = (
                key if type(key) is int else self._safely(self.heap.snapshot, key)
            )
        return key

    def cell(self, value: Any, site: int, row: Any, col: Any) -> Any:
        """All three at once, for `grid[row][col]`."""
        obj = self._known.get(id(value)) if get_ident() == self.thread else None
        if obj and type(row) is type(col) is int and not obj.type_info.adds_keys:
            self._values += obj, row, col
            self._numbers.append(site)
        else:
            self.owner(value, site)
            self.index(row, site)
            self.second_index(col, site)
        return value

    def changing(self, value: Any, site: int, method: str) -> Any:
        """An object that is about to get a new item or attribute, or to lose one."""
        if get_ident() == self.thread:
            if self.notes.made:
                self._safely(self.note_last_call, self.notes)
            if site in self.notes.changes:  # as in a comprehension
                self._safely(self._note, self.notes.changes.pop(site))
            if id(value) in self._known or type(value) is np.ndarray:
                self.notes.changes[site] = Change(value, method)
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

    def calling(self, function: Any, site: int) -> Any:
        """What is about to be called."""
        if get_ident() == self.thread and (change := self._safely(self._change_by, function)):
            if self.notes.made:
                self._safely(self.note_last_call, self.notes)
            self.notes.changes[site] = change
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
            if change.method == "get" and issubclass(type(change.value), dict):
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

    def _other_owner(self, value: Any) -> Any:
        return value if is_plain(value) else self.heap.find(value)

    def _change_by(self, function: Any) -> Change | None:
        """What a call may change unseen. The student's own functions are traced instead."""
        kind, owner = type(function), None
        if kind is MethodType:
            function, owner = function.__func__, function.__self__
        if type(function) is FunctionType:
            if is_student_code(function.__code__.co_filename):
                return None
        elif kind in (BuiltinFunctionType, type([].__setitem__)):
            owner = function.__self__
        elif kind is not MethodDescriptorType and not kind.__name__.startswith(("cython", "_Arr")):
            self.notes.is_unsure |= kind is partial
            return None
        name = function.__name__
        if type(owner) is np.ndarray or self.heap.find(owner):
            return None if name in READING_METHODS else Change(owner, name)
        return Change(None, name, is_function=True) if name.startswith(CHANGING_FUNCTIONS) else None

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
        inner = next((table for base, table in INNER_METHODS if issubclass(kind, base)), {})
        if inner_method := inner.get(method.removesuffix("_nowait")):
            for name, items in contents_of(value, obj.type_info):
                if name in ("_items", "queue") and (inner_object := self.heap.find(items)):
                    self.heap.update(inner_object, items, inner_method)
        elif is_networkx(kind):
            if method.startswith(CHANGING_FUNCTIONS):
                self.heap.update_all([value], levels=4)
        elif obj.type_info.name != "Maze":
            self.heap.update_all([value], levels=2)
