"""The one recorder of a student's code. It keeps facts, and draws no conclusion from them.

Python tells it before each line, call and return, and the probes tell it what the line did in
between. It calls none of the program's code, and keeps none of its objects alive.
"""

import dis
import inspect
import linecache
from array import array
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from .calls import CALL, LINE, RETURN, Call, Ending, Function
from .heap import Heap
from .instrumented import InstrumentedCode
from .lines import Code, Line
from .objects import Timestamp
from .probes import Notes, Probes
from .sites import ProbeLog
from .source import Statement
from .variables import Module, Scope, Variables

SHORT_METHOD = 8  # lines
CHECK_EVERY = 1024  # steps
RETURNS = {number for name, number in dis.opmap.items() if name.startswith("RETURN")}
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class _Frame:
    """A frame that is running. That of a lambda or a comprehension shares its caller's scope."""

    __slots__ = ("frame", "caller", "code", "scope", "module", "line", "notes", "error")

    def __init__(self, frame: Any, caller: Any, code: Any, scope: Scope, module: Any) -> None:
        self.frame, self.scope = frame, scope
        self.caller: _Frame = caller
        self.code: Code = code
        self.module: Module = module
        self.line: Line | None = None  # the one that is running
        self.notes = Notes()
        self.error = ""  # the name of the exception that it has not caught yet


class Recorder:
    """An observer for a Tracer. With `needs_text`, code that has no source text is passed over."""

    def __init__(self, needs_text: bool) -> None:
        self.wants_stop = False
        self.has_ended = False  # the recording, although the program may still run
        self.failure = ""  # the error of ours that ended the recording early
        # For each step: its kind, the number of its line, and the number of its call.
        self.actions, self.step_lines, self.step_calls = array("B"), array("i"), array("i")
        self.lines: list[Line] = []
        self.functions: dict[CodeType, Function] = {}
        self.calls = [Call(0, Function("top level", "", 1), None, called_from=0, began=0)]
        self.heap, self.probe_log = Heap(self._now), ProbeLog()
        self.variables = Variables(self.heap)
        self.probes = Probes(self.heap, self.probe_log, self._fail)
        self.instrumented = InstrumentedCode(self.probes)
        self.raised: Timestamp | None = None  # where the latest exception began
        self.errors: dict[int, str] = {}  # the name of each exception, by the step that it followed

        self._needs_text = needs_text
        self._top = _Frame(None, None, None, Scope(self.calls[0]), None)
        self._codes: dict[int, tuple[CodeType, Code | None]] = {}  # by id: hashing code is slow
        self._passed_codes: set[int] = set()  # the ids of those whose calls are left out for now
        self._function_of: dict[Code, Function] = {}
        self._modules: dict[int, Module] = {}
        self._open: dict[Function, list[_Frame]] = defaultdict(list)
        self._suspended: dict[int, tuple[Scope, Notes]] = {}  # generators, by their frame's id
        self._statement: Statement | None = None  # the one that is running, if it is one step
        self._lines_of_statement: set[int] = set()  # those of its lines that have had their step
        self._returned: Call | None = None  # the call that the latest step ended
        self._is_unwinding = False

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Take one event of the student's own code."""
        top = self._top
        try:
            if frame is not top.frame:
                if (
                    event == "call"
                    and not self.has_ended
                    and id(frame.f_code) not in self._passed_codes
                ):
                    self._on_call(frame)
            elif event == "line":
                line = top.code.lines.get(frame.f_lineno) or self._line_of(top)
                # Python reports a line again for each item of its comprehension.
                if line is not top.line or line.statement is not self._statement:
                    self._on_line(top, line)
            elif event == "return":
                self._on_return(top, arg)
            elif event == "exception" and not issubclass(arg[0], StopIteration):
                self._on_exception(top, arg[0])
        except Exception as error:
            self._fail(error)

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Take the cell that the student passed to `Maze.neighbors` or `Maze.is_open`."""
        if self.probes.notes_reads and self.probes.thread and self._top.frame:
            self.probes.look_up(maze, cell)

    def on_change(self) -> None:
        """Called before each step. A variable or an object may have changed."""

    def check_limits(self) -> None:
        """Called now and then, to set `wants_stop`."""

    def visible(self, names: set[str]) -> dict[str, Any]:
        """The live value of each name, in the innermost open call that has it, or else globally."""
        module = next(iter(self._modules.values()))
        found = {name: module.names[name] for name in names if name in module.names}
        for running in self._newest_frames():
            if not names.isdisjoint(running.scope.values):
                now = running.frame.f_locals
                found |= {name: now[name] for name in names if name in now}
        return found

    def open_variables(self) -> set[str]:
        """Return the names of the global variables and those of the open calls."""
        scopes = [scope for running in self._frames() for scope in (running.scope, running.module)]
        return {name for scope in scopes for name in scope.values}

    def follow_only(self, names: set[str]) -> None:
        """Record only the variables and functions of these names, until a line runs that is new."""
        self.variables.only, self.probes.notes_reads = names, False
        self.heap.cuts_entries = True
        for line in self.lines:
            line.is_idle = line.is_probed and line.stores.isdisjoint(names)
        editing = {edit.timestamp.line for obj in self.heap.changed for edit in obj.edits}
        for key, (code, found) in self._codes.items():
            lines = found.lines.values() if found else []
            is_named = not names.isdisjoint([code.co_name, *code.co_varnames, *code.co_freevars])
            if not is_named and all(line.is_idle and line not in editing for line in lines):
                self._passed_codes.add(key)
        for running in self._frames():
            if running.scope.call.function.name not in names:
                self.variables.forget_others(len(self.actions), running.scope)
            self.variables.forget_others(len(self.actions), running.module)

    def follow_all(self) -> None:
        """Record everything again."""
        self.variables.only, self.probes.notes_reads, step = None, True, len(self.actions)
        self.heap.cuts_entries = False
        self._passed_codes.clear()
        for line in self.lines:
            line.is_idle = line.is_probed and not line.stores
        for running in self._frames():
            module = running.module
            self.variables.scan(step, module, module.names, list(module.values))
            if running.code.is_function:
                self.variables.scan(
                    step, running.scope, running.frame.f_locals, list(running.scope.values)
                )

    def end(self) -> None:
        """Record no more, and let go of the program's frames."""
        self.has_ended, self.probes.thread, self.probes.notes = True, None, Notes()
        self._top = _Frame(None, None, None, Scope(self.calls[0]), None)
        self._open.clear()
        self._suspended.clear()

    def close(self) -> None:
        """Let go of the program's namespaces and classes too."""
        self.end()
        self.instrumented.restore()
        self.probes.close()
        for table in (self._modules, self.heap.type_infos, self.heap.known):
            table.clear()

    def _fail(self, error: Exception) -> None:
        self.failure = self.failure or type(error).__name__
        self.has_ended, self.probes.thread, self._top.frame = True, None, None

    def _now(self) -> Timestamp:
        top = self._top
        call = top.scope.call
        if top.line is None:  # the call has only just begun
            return Timestamp(len(self.actions), call.parent or call, self.lines[call.called_from])
        return Timestamp(len(self.actions), call, top.line)

    def _add_step(self, action: int, line: Line, top: _Frame) -> None:
        self.on_change()
        probe_log, actions = self.probe_log, self.actions
        probe_log.first_of_step.append(len(probe_log.numbers))
        self.step_lines.append(line.number)
        self.step_calls.append(top.scope.call.number)
        actions.append(action)
        self._returned = None
        if not len(actions) % CHECK_EVERY or self.heap.growth:
            self.check_limits()

    def _line_of(self, top: _Frame) -> Line:
        number = top.frame.f_lineno or top.frame.f_code.co_firstlineno
        if number not in top.code.lines:
            if self.variables.only is not None:
                self.follow_all()
            self.lines.append(Line(len(self.lines), top.code, number))
            top.code.lines[number] = self.lines[-1]
        return top.code.lines[number]

    def _on_line(self, top: _Frame, line: Line) -> None:
        statement = line.statement
        is_new_step = True
        if statement is self._statement:
            is_new_step = line.line_number not in self._lines_of_statement
            self._lines_of_statement.add(line.line_number)
        elif statement.is_one_step:
            self._statement, self._lines_of_statement = statement, {line.line_number}
        else:
            self._statement = None
        if is_new_step and (last := top.line):
            notes = top.notes
            has_notes = notes.changes or notes.made or notes.is_unsure
            if has_notes or not last.is_idle or self._returned or self.heap.unreferenced:
                self._catch_up(top, last, line)
        top.line, top.error, self._is_unwinding = line, "", False
        if line.unread:
            self.variables.find(len(self.actions) - (not is_new_step), top.module, line.unread)
            line.unread = []
        if is_new_step:
            self._add_step(LINE, line, top)

    def _on_call(self, frame: FrameType) -> None:
        caller = self._top
        code = (self._codes.get(id(frame.f_code)) or self._add_code(frame.f_code))[1]
        if code is None:
            return
        function = self._function_of.get(code)
        if function and caller.line:
            if (
                not caller.line.is_idle
                or caller.notes.made
                or caller.notes.is_unsure
                or self._returned
            ):
                self._catch_up(caller, caller.line, is_midway=True)
        elif caller.notes.made:
            self.probes.note_last_call(caller.notes)
        module = self._modules.get(id(frame.f_globals)) or self._add_module(frame.f_globals)
        top = _Frame(frame, caller, code, caller.scope, module)
        earlier, notes = self._suspended.pop(id(frame), (None, None))
        if notes and not _is_starting(frame):
            top.notes = notes
        line = code.lines.get(frame.f_lineno) or self._line_of(top)
        if function:
            top.scope = self._begin_call(function, caller, line)
            if earlier and top.notes is notes:
                top.scope.call.resumes = _first_call(earlier)
        self._top, self.probes.notes = top, top.notes
        if function:
            self._open[function].append(top)
            self.variables.begin(len(self.actions), top.scope, frame.f_locals)
            if earlier:
                self.variables.close(earlier)
            if self.heap.unreferenced:
                self.heap.sweep()
            self._statement = None
            self._add_step(CALL, line, top)

    def _add_code(self, code: CodeType) -> tuple[CodeType, Code | None]:
        is_hidden = self._needs_text and not linecache.getlines(code.co_filename)
        is_function = bool(code.co_flags & inspect.CO_OPTIMIZED) and code.co_name[0] != "<"
        found = None
        if not is_hidden and code.co_name != "__annotate__":
            found = Code(code, is_function, self.instrumented.is_probed(code))
            if is_function:
                self._function_of[found] = self.functions[code] = _function_for(code)
        self._codes[id(code)] = code, found
        return code, found

    def _add_module(self, names: dict[str, Any]) -> Module:
        """Only the first module's variables are shown."""
        call = Call(-1, self.calls[0].function, None, 0, 0) if self._modules else self.calls[0]
        self._modules[id(names)] = Module(call, names)
        return self._modules[id(names)]

    def _begin_call(self, function: Function, caller: _Frame, line: Line) -> Scope:
        called_from = (caller.line or line).number
        began, first_change = len(self.actions), len(self.variables.log.values)
        call = Call(len(self.calls), function, caller.scope.call, called_from, began, first_change)
        self.calls.append(call)
        function.is_recursive = function.is_recursive or bool(self._open[function])
        function.calls += 1
        return Scope(call)

    def _on_return(self, top: _Frame, result: Any) -> None:
        caller, frame = top.caller, top.frame
        has_changes = top.notes.changes or top.notes.made
        if top.line and (top.code.is_function or not caller.frame or has_changes):
            self._catch_up(top, top.line, is_midway=False)
        elif top.line and (top.line.outer_stores or top.line.global_stores):
            self._catch_up(top, top.line, is_midway=True)
        ending = _ending(top)
        if top.code.is_function:
            call, only = top.scope.call, self.variables.only
            call.ending, call.ended = ending, len(self.actions)
            if result is not None and (only is None or call.function.name in only):
                call.result = self.heap.record(result)
            elif ending == "raises":
                call.exception = top.error
            self._add_step(RETURN, top.line or self._line_of(top), top)
            self._open[call.function].pop()
            if call.ending == "yields":
                self._suspended[id(frame)] = top.scope, top.notes
            else:
                self.variables.close(top.scope)
            self._statement, self._returned = None, call
        self._is_unwinding = ending == "raises"
        self._top, self.probes.notes, top.frame = caller, caller.notes, None

    def _on_exception(self, top: _Frame, kind: type) -> None:
        top.error = kind.__name__
        if top.line:
            self._catch_up(top, top.line)
            if not self._is_unwinding and kind is not GeneratorExit:
                self.raised, self.errors[len(self.actions) - 1] = self._now(), top.error
        self._statement = None

    def _catch_up(
        self, top: _Frame, line: Line, following: Line | None = None, is_midway: bool = False
    ) -> None:
        """Note whatever a line has changed. `following` is the one that runs next, if any."""
        step, notes = len(self.actions), top.notes
        if notes.made:
            self.probes.note_last_call(notes)
        if notes.changes and not is_midway:
            self.probes.note_changes(notes)
        if line.local_stores:
            self.variables.scan(step, top.scope, top.frame.f_locals, line.local_stores)
        if line.global_stores:
            self._scan_globals(top, line, following, is_midway)
        if line.outer_stores:
            for running in self._newest_frames():
                self._scan_shared(running)
        if returned := self._returned:
            is_direct = returned.parent is top.scope.call and top.code.is_function and not is_midway
            if is_direct and returned.ending == "returns" and returned.result is not None:
                returned.is_dropped = line.statement.drops == returned.function.name
            if top.code.shared and top.code.is_function:
                self._scan_shared(top)
        if notes.is_unsure or not line.is_probed:
            notes.is_unsure = False
            self._scan_everything(top)
        if self.heap.unreferenced and not is_midway:
            self.heap.sweep()

    def _scan_globals(
        self, top: _Frame, line: Line, following: Line | None, is_midway: bool
    ) -> None:
        """Note the globals that a line set, even to the value that an earlier run left in them."""
        module, statement = top.module, line.statement
        goes_on = following and following.statement is statement and line is not following
        is_over = not (is_midway or goes_on or top.error)
        is_in_loop = following and following.line_number in statement.body
        unsure = () if is_in_loop else statement.unsure_names
        names = [
            name
            for name in line.global_stores
            if name in module.values
            or (is_over and name not in unsure)
            or not module.is_stale(name)
        ]
        self.variables.scan(len(self.actions), module, module.names, names)

    def _scan_shared(self, running: _Frame) -> None:
        """An inner function may have set a variable that it shares with this call."""
        if names := running.code.shared:
            self.variables.scan(len(self.actions), running.scope, running.frame.f_locals, names)

    def _scan_everything(self, top: _Frame) -> None:
        module = top.module
        self.variables.scan(len(self.actions), module, module.names, list(module.values))
        values = [module.names.get(name) for name in module.values]
        if top.code.is_function:
            values += top.frame.f_locals.values()
        self.heap.update_all(values)

    def _frames(self) -> Iterator[_Frame]:
        running = self._top
        while running.frame:
            yield running
            running = running.caller

    def _newest_frames(self) -> list[_Frame]:
        """The newest open call of each function, outermost first."""
        newest = [running[-1] for running in self._open.values() if running]
        return sorted(newest, key=lambda running: running.scope.call.began)


def _function_for(code: CodeType) -> Function:
    count = code.co_argcount + code.co_kwonlyargcount
    count += bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
    is_method = "." in code.co_qualname.rpartition("<locals>.")[2]
    is_short = len({line for _, _, line in code.co_lines()}) <= SHORT_METHOD
    return Function(
        code.co_name,
        code.co_filename,
        code.co_firstlineno,
        parameters=code.co_varnames[:count],
        borrowed=code.co_freevars,
        is_short_method=is_method and is_short,
        local_names=frozenset(code.co_varnames + code.co_cellvars + code.co_freevars),
        global_names=frozenset(code.co_names),
    )


def _first_call(suspended: Scope) -> Call:
    """Return the call with which a suspended generator began."""
    return suspended.call.resumes or suspended.call


def _is_starting(frame: FrameType) -> bool:
    """Is a generator at its very beginning? Its frame may have the address of a dead one."""
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return dis.opname[operation] == "RESUME" and argument & 3 == 0


def _ending(top: _Frame) -> Ending:
    operation = top.code.instructions[top.frame.f_lasti]
    if operation in RETURNS:
        return "returns"
    if top.error:
        return "is closed" if top.error == "GeneratorExit" else "raises"
    is_resumable = top.frame.f_code.co_flags & RESUMABLE
    return "yields" if is_resumable and dis.opname[operation] != "RERAISE" else "raises"
