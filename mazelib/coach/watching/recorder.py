"""The one recorder of a student's code. It keeps facts, and draws no conclusion from them.

Python tells it before each line, call and return. What has changed by then was changed by the
line before. It looks no harder than that line makes necessary, which is what keeps it quick.
"""

import dis
import inspect
import linecache
from array import array
from collections import defaultdict, deque
from functools import partial
from itertools import islice
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ...maze import Cell
from ...trace.program.calls import DELETED, Call, Function, Mutable, VariableLog
from ...trace.program.snapshots import ATOMS, attributes, has_attributes, snapshot
from ...trace.program.trace import CALL, LINE, RETURN
from .containers import Getter, View, views
from .grids import FIRST_SAMPLES, SAMPLES_AFTER_PUSH, Grids, Targets
from .lines import UNKNOWN, Line, attribute
from .track import Moment, Track

FIRST_RUNS = 3  # only a line's first runs can bring a new variable that is worth following
FIRST_CHANGES = 128  # of a container, around which the cells that the code looks at are noted
MAX_REFRESHED = 12  # objects of the outer calls that are copied again after a change
MAX_FRESH_STARTS = 50  # a list that is made anew this often, and is never popped, is no stack
SHORT_METHOD = 8  # lines
MUTABLE = (list, set, dict, deque, np.ndarray)


class _Frame:
    """A frame that is running. One of a lambda or a comprehension belongs to its `owner`."""

    def __init__(self, frame: Any, parent: "_Frame | None", call: Call, is_call: bool) -> None:
        self.frame, self.parent, self.call = frame, parent, call
        self.owner: _Frame = self if is_call or parent is None else parent.owner
        self.lines: dict[int, Line] = {}  # of its file, by their numbers there
        self.line: Line | None = None  # the one that is running
        self.targets: Targets | None = None  # what that line may change
        self.values: dict[str, Any] = {}  # of its variables, when we last looked
        self.objects: dict[str, _Object] = {}  # those of them that can change
        self.has_resumed = self.is_raising = False


class _Object:
    """A list or other changing object, for as long as a variable holds it."""

    def __init__(self, value: Any, mutations: int) -> None:
        self.value, self.snapshots = value, Mutable(snapshot(value))
        self.copied_at = mutations
        self.holders = 0


class Recorder:
    """An observer for a Tracer.

    With `for_every_line`, each step will be shown: code that has no text is passed over, and
    lists are copied whenever they change. Without it, they are copied only as arguments.
    """

    def __init__(self, for_every_line: bool) -> None:
        self.wants_stop = False
        self.actions, self.step_lines, self.step_calls = array("B"), array("i"), array("i")
        self.lines: list[Line] = []
        self.functions: dict[CodeType, Function] = {}
        self.calls = [Call(0, Function("top level", "", 1), None, called_from=0, began=0)]
        self.variables = VariableLog()
        self.grids = Grids()
        self.tracks: dict[Track, View] = {}
        self.asked: list[Cell] = []  # the first cells whose neighbors a Maze was asked for
        self.raised: Moment | None = None  # where the latest exception began
        self._error: object = None
        self._for_every_line = for_every_line
        self._root = self._top = _Frame(None, None, self.calls[0], is_call=True)
        self._globals: dict[str, Any] = {}
        self._global_names: dict[str, None] = {}  # those that the code names, in order
        self._seen_code: set[CodeType] = set()
        self._lines_by_file: dict[str, dict[int, Line]] = {}
        self._latest_line: Line | None = None
        self._latest_values: dict[Function, dict[str, Any]] = {}  # of each function's variables
        self._open_frames: dict[Function, list[_Frame]] = defaultdict(list)
        self._suspended: dict[FrameType, Call] = {}
        self._objects: dict[int, _Object] = {}
        self.mutations = 0  # how many lines have run that may have changed an object
        self._counters: set[str] = set()
        self._followed: set[tuple[Function, str, str]] = set()

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Take one event of the student's own code."""
        top = self._top
        if event == "call":
            self._on_call(frame)
        elif frame is not top.frame:
            return
        elif event == "line":
            line = top.lines.get(frame.f_lineno) or self._line(top, frame.f_lineno)
            if not (line.is_one_step and line is self._latest_line):
                self._catch_up(top)
                self._add_step(LINE, line, top)
            top.line, top.is_raising = line, False
            if line.lookups and (line.samples < FIRST_SAMPLES or self.grids.samples_wanted > 0):
                self.grids.sample(len(self.actions) - 1, line, frame)
            if line.mutates:
                top.targets = self.grids.targets_of(line, frame)
        elif event == "return":
            self._on_return(top, arg)
        elif top.line:
            top.is_raising = True
            if arg[1] is not self._error:
                self._catch_up(top)
                self._error = arg[1]
                self.raised = Moment(len(self.actions), top.call, top.line.number)

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Take the cell that the student passed to `Maze.neighbors` or `Maze.is_open`."""
        reads = self.grids.reads
        if self.grids.samples_wanted > 0 or len(reads) < 1000:
            self.grids.samples_wanted -= 1
            before = len(reads)
            self.grids.note_read(len(self.actions) - 1, maze, cell)
            if method == "neighbors" and len(reads) > before:
                self.asked.append(reads[-1].cell)

    def result(self) -> Any:
        """What it saw, which is the recorder itself."""
        return self

    def on_change(self) -> None:
        """Called when a variable or an object may have changed."""

    def visible(self, names: set[str]) -> dict[str, Any]:
        """What these names mean in the innermost open call that has them, or else globally."""
        found = {name: self._globals[name] for name in names if name in self._globals}
        for frame in self._newest_frames():
            found |= {name: frame.values[name] for name in names if name in frame.values}
        return found

    def _add_step(self, action: int, line: Line, top: _Frame) -> None:
        self.step_lines.append(line.number)
        self.step_calls.append(top.call.number)
        self.actions.append(action)
        line.runs += 1
        self._latest_line = line

    def _line(self, top: _Frame, line_number: int | None) -> Line:
        line_number = line_number or top.frame.f_code.co_firstlineno
        if line_number not in top.lines:
            line = top.lines[line_number] = Line(len(self.lines), top.frame, line_number)
            self.lines.append(line)
            self._counters |= line.source.counters
        return top.lines[line_number]

    def _on_call(self, frame: FrameType) -> None:
        code, caller = frame.f_code, self._top
        if code not in self._seen_code:
            if self._for_every_line and not linecache.getlines(code.co_filename):
                return
            self._note_code(frame)
        function = self.functions.get(code)
        call = caller.call
        if function:
            if caller.frame:
                self._catch_up(caller)
            called_from = caller.line.number if caller.line else 0
            call = Call(len(self.calls), function, caller.call, called_from, len(self.actions))
            call.first_change = len(self.variables)
            call.resumes = self._suspended.pop(frame, None)
            self.calls.append(call)
        top = self._top = _Frame(frame, caller, call, is_call=function is not None)
        top.lines = self._lines_by_file.setdefault(code.co_filename, {})
        if function:
            function.is_recursive = function.is_recursive or bool(self._open_frames[function])
            self._open_frames[function].append(top)
            function.calls += 1
            if function.calls <= FIRST_CHANGES:
                self.grids.samples_wanted = SAMPLES_AFTER_PUSH
            self._latest_values[function] = top.values
            line = self._line(top, frame.f_lineno)
            top.has_resumed = True
            self._catch_up(top, discovers=function.calls <= FIRST_RUNS)
            self._add_step(CALL, line, top)

    def _note_code(self, frame: FrameType) -> None:
        code = frame.f_code
        self._seen_code.add(code)
        self._globals = self._globals or frame.f_globals
        if frame.f_globals is self._globals:
            names = (name for name in code.co_names if not name.startswith("__"))
            self._global_names |= dict.fromkeys(names)
            self._scan(self._root)
        if code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.startswith("<"):
            parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            is_method = "." in code.co_qualname.rpartition("<locals>.")[2]
            is_short = len({line for _, _, line in code.co_lines()}) <= SHORT_METHOD
            place = code.co_filename, code.co_firstlineno
            self.functions[code] = Function(
                code.co_name, *place, parameters, is_method and is_short
            )

    def _on_return(self, top: _Frame, result: Any) -> None:
        assert top.parent
        call, code = top.call, top.frame.f_code
        if top.owner is top or top.parent is self._root or (top.line and top.line.mutates):
            self._catch_up(top)
        self._top = top.parent
        if top.owner is not top:
            return
        call.ended, call.result, call.ending = len(self.actions), snapshot(result), "raises"
        if dis.opname[code.co_code[top.frame.f_lasti]].startswith("RETURN"):
            call.ending = "returns"
        elif call.resumes and result is None and self._has_not_moved(call):
            call.ending = "is closed"  # Python wakes an unfinished generator once more, to end it
        elif code.co_flags & inspect.CO_GENERATOR and not top.is_raising:
            call.ending = "yields"
            self._suspended[top.frame] = call.resumes or call
        self._add_step(RETURN, top.line or self._line(top, top.frame.f_lineno), top)
        self._open_frames[call.function].pop()
        for name in list(top.objects):
            self._release(top, name)
        caller = top.parent.owner
        self._latest_values[caller.call.function] = caller.values
        top.parent.has_resumed = True

    def _has_not_moved(self, call: Call) -> bool:
        lines = self.step_lines[call.began : call.began + 3]
        return len(lines) < 3 and lines[0] == lines[-1]

    def _catch_up(self, top: _Frame, discovers: bool = False) -> None:
        """Note whatever the frame's last line has changed."""
        line, step = top.line, len(self.actions)
        mutated = line is not None and line.mutates
        if mutated:
            self.mutations += 1
        rebound = self._scan(top.owner)
        if line and line.sets_outer_variable:
            for outer in self._newest_frames():
                rebound = self._scan(outer) or rebound
        if discovers or (line and line.runs <= FIRST_RUNS):
            self._discover(top)
        if line is None or (self._for_every_line and (mutated or top.has_resumed)):
            self._copy_objects(top.owner)
        if mutated or rebound or top.has_resumed:
            self.grids.update(step, top.frame, top.targets if mutated else [])
        if self.tracks and (mutated or rebound):
            self._update_tracks(self._moment(top))
        top.has_resumed = False
        self.on_change()

    def _moment(self, top: _Frame) -> Moment:
        if top.line is None:  # the call has only just begun
            return Moment(len(self.actions), top.call.parent or top.call, top.call.called_from)
        return Moment(len(self.actions), top.call, top.line.number)

    def _newest_frames(self) -> list[_Frame]:
        """The top level, and the newest open call of each function, outermost first."""
        newest = [frames[-1] for frames in self._open_frames.values() if frames]
        return [self._root, *sorted(newest, key=lambda frame: frame.call.began)]

    def _scan(self, owner: _Frame) -> bool:
        """Note each variable that is new or different. True if one of them may be a container."""
        if owner is self._root:
            names = self._globals
            now = {name: names[name] for name in self._global_names if name in names}
        else:
            now = owner.frame.f_locals
        known, rebound = owner.values, False
        for name, value in now.items():
            if known.get(name, UNKNOWN) is not value:
                known[name] = value
                if name in owner.objects:
                    self._release(owner, name)
                if type(value) not in ATOMS:
                    value, rebound = self._hold(owner, name, value), True
                elif value is None or name in self._counters:
                    rebound = True
                self.variables.add(len(self.actions), owner.call, name, value)
        if len(known) > len(now):
            for name in known.keys() - now.keys():
                del known[name]
                self.variables.add(len(self.actions), owner.call, name, DELETED)
        return rebound

    def _hold(self, owner: _Frame, name: str, value: Any) -> Any:
        """What to store for a value that is no atom. Two names for one list share its snapshots."""
        held = self._objects.get(id(value))
        if held is None:
            is_nested = type(value) is tuple and not ATOMS.issuperset(map(type, value))
            if not (is_nested or isinstance(value, MUTABLE) or has_attributes(value)):
                return snapshot(value)
            held = self._objects[id(value)] = _Object(value, self.mutations)
        held.holders += 1
        owner.objects[name] = held
        return held.snapshots

    def _release(self, owner: _Frame, name: str) -> None:
        held = owner.objects.pop(name)
        held.holders -= 1
        if held.holders == 0:
            del self._objects[id(held.value)]

    def _copy_objects(self, owner: _Frame) -> None:
        others = islice(self._objects.values(), MAX_REFRESHED if self._for_every_line else 0)
        for held in [*owner.objects.values(), *others]:
            if held.copied_at != self.mutations:
                held.copied_at = self.mutations
                held.snapshots.add(len(self.actions), snapshot(held.value))

    def _discover(self, top: _Frame) -> None:
        """Look among the variables, and inside their objects, for grids and containers."""
        self._latest_values[self._root.call.function] = self._root.values
        self._scan(self._root)
        for owner in dict.fromkeys([self._root, top.owner]):
            function = owner.call.function
            getters: dict[str, Getter] = {}
            for name in owner.values:
                getters |= _with_attributes(name, partial(self._variable, function, name))
            for name, get in getters.items():
                self.grids.discover(len(self.actions), name, get())
            for view in views(getters, self._counters):
                if (function, view.name, view.way) not in self._followed:
                    self._follow(function, view, top)

    def _follow(self, function: Function, view: View, top: _Frame) -> None:
        for track, other in self.tracks.items():
            if view.way in ("list", "linked") and view.is_same(other):
                if view.name not in track.names:
                    track.names.append(view.name)
                return
        self._followed.add((function, view.name, view.way))
        track = Track(view.name)
        track.is_made_anew = view.way == "linked" and "." not in view.name  # a mere pointer
        track.update(view.look(), self._moment(top))
        self.tracks[track] = view
        self.grids.samples_wanted = SAMPLES_AFTER_PUSH

    def _variable(self, function: Function, name: str) -> Any:
        return self._latest_values[function].get(name)

    def _update_tracks(self, moment: Moment) -> None:
        for track, view in list(self.tracks.items()):
            items = view.look()
            if not isinstance(items, list | deque) or not track.update(items, moment):
                continue
            if len(track.changes) <= FIRST_CHANGES:
                self.grids.samples_wanted = SAMPLES_AFTER_PUSH
            is_scratch = track.fresh_starts > MAX_FRESH_STARTS and not track.pops
            if is_scratch or len(track.changes) > 5000 + moment.step:  # more than one for each line
                del self.tracks[track]


def _with_attributes(name: str, get: Getter, holders: tuple[type, ...] = ()) -> dict[str, Getter]:
    """A variable, and the attributes of its object and of the objects in that."""
    value, found = get(), {name: get}
    if type(value) in holders:  # such as a node's parent
        return {}
    if len(holders) < 2:
        for part in list(attributes(value)):
            get_part = partial(_attribute_of, get, part)
            found |= _with_attributes(f"{name}.{part}", get_part, (*holders, type(value)))
    return found


def _attribute_of(get: Getter, name: str) -> Any:
    return attribute(get(), name)
