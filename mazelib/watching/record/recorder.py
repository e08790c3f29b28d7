"""The one recorder of a student's code. It keeps facts, and draws no conclusion from them.

Python tells it before each line, call and return. What has changed by then was changed by the
line before. It looks no harder than that line makes necessary, which is what keeps it quick.
"""

import dis
import inspect
import linecache
from array import array
from collections import defaultdict
from functools import partial
from types import CodeType, FrameType
from typing import Any

from ...core.maze import Cell
from .adapters import Getter, find_adapters, with_attributes
from .calls import CALL, LINE, RETURN, Call, Function
from .grids import FIRST_SAMPLES, SAMPLES_AFTER_PUSH, Targets, WatchedGrids
from .history import FIRST_CHANGES, Moment, WatchedContainers
from .lines import Line
from .snapshots import snapshot
from .variables import Scope, Variables

FIRST_RUNS = 3  # only a line's first runs can bring a new variable that is worth following
FIRST_MAZE_CALLS = 1000
SHORT_METHOD = 8  # lines


class _Frame:
    """A frame that is running. That of a lambda or a comprehension shares its caller's scope."""

    def __init__(self, frame: Any, caller: "_Frame | None", scope: Scope, is_call: bool) -> None:
        self.frame, self.caller, self.scope, self.is_call = frame, caller, scope, is_call
        self.lines: dict[int, Line] = {}  # of its file, by their numbers there
        self.line: Line | None = None  # the one that is running
        self.targets: Targets | None = None  # what that line may change
        self.has_resumed = self.is_raising = False


class Recorder:
    """An observer for a Tracer.

    With `for_every_line`, each step will be shown: code that has no text is passed over, and
    lists are copied whenever they change. Without it, they are copied only as arguments.
    """

    def __init__(self, for_every_line: bool) -> None:
        self.wants_stop = False
        # For each step: its kind, the number of its line, and the number of its call.
        self.actions, self.step_lines, self.step_calls = array("B"), array("i"), array("i")
        self.lines: list[Line] = []
        self.functions: dict[CodeType, Function] = {}
        self.calls = [Call(0, Function("top level", "", 1), None, called_from=0, began=0)]
        self.variables, self.grids = Variables(), WatchedGrids()
        self.containers = WatchedContainers()
        self.asked: list[Cell] = []  # the first cells whose neighbors a Maze was asked for
        self.raised: Moment | None = None  # where the latest exception began

        self._for_every_line = for_every_line
        self._top_level = Scope(self.calls[0])
        self._top = _Frame(None, None, self._top_level, is_call=False)
        self._globals: dict[str, Any] = {}
        self._global_names: dict[str, None] = {}  # those that the code names, in order
        self._seen_code: set[CodeType] = set()
        self._lines_by_file: dict[str, dict[int, Line]] = defaultdict(dict)
        self._latest_line: Line | None = None
        self._latest_error: object = None
        self._latest_scopes = {self.calls[0].function: self._top_level}  # open or not
        self._open: dict[Function, list[_Frame]] = defaultdict(list)
        self._suspended: dict[FrameType, Call] = {}  # generators that have yielded

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Take one event of the student's own code."""
        top = self._top
        if event == "call":
            self._on_call(frame)
        elif frame is not top.frame:
            return
        elif event == "line":
            line = top.lines.get(frame.f_lineno) or self._line_of(top)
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
            if arg[1] is not self._latest_error:
                self._catch_up(top)
                self._latest_error, self.raised = arg[1], self._moment(top)

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Take the cell that the student passed to `Maze.neighbors` or `Maze.is_open`."""
        if self.grids.samples_wanted > 0 or len(self.grids.reads) < FIRST_MAZE_CALLS:
            self.grids.samples_wanted -= 1
            read = self.grids.note_read(len(self.actions) - 1, maze, cell)
            if read and method == "neighbors":
                self.asked.append(read.cell)

    def result(self) -> Any:
        """What it saw, which is the recorder itself."""
        return self

    def on_change(self) -> None:
        """Called when a variable or an object may have changed."""

    def visible(self, names: set[str]) -> dict[str, Any]:
        """What these names mean in the innermost open call that has them, or else globally."""
        found = {name: self._globals[name] for name in names if name in self._globals}
        for scope in self._newest_scopes():
            found |= {name: scope.values[name] for name in names if name in scope.values}
        return found

    def _add_step(self, action: int, line: Line, top: _Frame) -> None:
        self.step_lines.append(line.number)
        self.step_calls.append(top.scope.call.number)
        self.actions.append(action)
        line.runs += 1
        self._latest_line = line

    def _line_of(self, top: _Frame) -> Line:
        line_number = top.frame.f_lineno or top.frame.f_code.co_firstlineno
        if line_number not in top.lines:
            line = Line(len(self.lines), top.frame, line_number)
            self.lines.append(line)
            top.lines[line_number] = line
            self.variables.counters |= line.source.counters
        return top.lines[line_number]

    def _on_call(self, frame: FrameType) -> None:
        code, caller = frame.f_code, self._top
        if code not in self._seen_code:
            if self._for_every_line and not linecache.getlines(code.co_filename):
                return
            self._note_code(frame)
        function = self.functions.get(code)
        scope = self._begin_call(function, frame) if function else caller.scope
        top = self._top = _Frame(frame, caller, scope, is_call=function is not None)
        top.lines = self._lines_by_file[code.co_filename]
        if function:
            self._open[function].append(top)
            line = self._line_of(top)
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
            self._scan(self._top_level)
        if code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.startswith("<"):
            function = Function(code.co_name, code.co_filename, code.co_firstlineno)
            function.parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            is_method = "." in code.co_qualname.rpartition("<locals>.")[2]
            is_short = len({line for _, _, line in code.co_lines()}) <= SHORT_METHOD
            function.is_short_method = is_method and is_short
            self.functions[code] = function

    def _begin_call(self, function: Function, frame: FrameType) -> Scope:
        caller = self._top
        if caller.frame:
            self._catch_up(caller)
        called_from = caller.line.number if caller.line else 0
        call = Call(len(self.calls), function, caller.scope.call, called_from, len(self.actions))
        call.first_change = len(self.variables.log)
        call.resumes = self._suspended.pop(frame, None)
        self.calls.append(call)
        function.is_recursive = function.is_recursive or bool(self._open[function])
        function.calls += 1
        if function.calls <= FIRST_CHANGES:
            self.grids.samples_wanted = SAMPLES_AFTER_PUSH
        scope = self._latest_scopes[function] = Scope(call, frame)
        return scope

    def _on_return(self, top: _Frame, result: Any) -> None:
        assert top.caller
        if top.is_call or top.caller.frame is None or (top.line and top.line.mutates):
            self._catch_up(top)
        self._top = top.caller
        if not top.is_call:
            return
        call, code = top.scope.call, top.frame.f_code
        call.ended, call.result, call.ending = len(self.actions), snapshot(result), "raises"
        if dis.opname[code.co_code[top.frame.f_lasti]].startswith("RETURN"):
            call.ending = "returns"
        elif call.resumes and result is None and self._has_not_moved(call):
            call.ending = "is closed"  # Python wakes an unfinished generator once more, to end it
        elif code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE) and not top.is_raising:
            call.ending = "yields"
            self._suspended[top.frame] = call.resumes or call
        self._add_step(RETURN, top.line or self._line_of(top), top)
        self._open[call.function].pop()
        self.variables.close(top.scope)
        self._latest_scopes[top.caller.scope.call.function] = top.caller.scope
        top.caller.has_resumed = True

    def _has_not_moved(self, call: Call) -> bool:
        lines = self.step_lines[call.began : call.began + 3]
        return len(lines) < 3 and lines[0] == lines[-1]

    def _catch_up(self, top: _Frame, discovers: bool = False) -> None:
        """Note whatever the frame's last line has changed."""
        line, step = top.line, len(self.actions)
        mutated = line is not None and line.mutates
        if mutated:
            self.variables.mutations += 1
        rebound = self._scan(top.scope)
        if line and line.sets_outer_variable:
            for scope in self._newest_scopes():
                rebound = self._scan(scope) or rebound
        if discovers or (line and line.runs <= FIRST_RUNS):
            self._discover(top)
        if line is None or (self._for_every_line and (mutated or top.has_resumed)):
            self.variables.copy_objects(step, top.scope, with_others=self._for_every_line)
        if mutated or rebound or top.has_resumed:
            self.grids.update(step, top.frame, top.targets if mutated else [])
        may_have_changed = (mutated or rebound) and self.containers.histories
        if may_have_changed and self.containers.update(self._moment(top)):
            self.grids.samples_wanted = SAMPLES_AFTER_PUSH
        top.has_resumed = False
        self.on_change()

    def _scan(self, scope: Scope) -> bool:
        if scope is self._top_level:
            names = self._globals
            now = {name: names[name] for name in self._global_names if name in names}
        else:
            now = scope.frame.f_locals
        return self.variables.scan(len(self.actions), scope, now)

    def _moment(self, top: _Frame) -> Moment:
        call = top.scope.call
        if top.line is None:  # the call has only just begun
            return Moment(len(self.actions), call.parent or call, call.called_from)
        return Moment(len(self.actions), call, top.line.number)

    def _newest_scopes(self) -> list[Scope]:
        """The top level, and the newest open call of each function, outermost first."""
        newest = [running[-1].scope for running in self._open.values() if running]
        return [self._top_level, *sorted(newest, key=lambda scope: scope.call.began)]

    def _discover(self, top: _Frame) -> None:
        """Look among the variables, and inside their objects, for grids and containers."""
        self._scan(self._top_level)
        for scope in dict.fromkeys([self._top_level, top.scope]):
            function = scope.call.function
            getters: dict[str, Getter] = {}
            for name in scope.values:
                getters |= with_attributes(name, partial(self._latest_value, function, name))
            for name, get in getters.items():
                self.grids.discover(len(self.actions), name, get())
            for adapter in find_adapters(getters, self.variables.counters):
                if self.containers.add(function, adapter, self._moment(top)):
                    self.grids.samples_wanted = SAMPLES_AFTER_PUSH

    def _latest_value(self, function: Function, name: str) -> Any:
        return self._latest_scopes[function].values.get(name)
