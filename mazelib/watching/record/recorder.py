"""The recorder of a student's code. It keeps facts, and draws no conclusion from them.

Python tells it before each line, call and return, and the probes tell it what the line did in
between. It calls none of the program's code, and keeps none of its objects alive.
"""

import ast
import dis
import inspect
import linecache
from array import array
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from .calls import CALL, LINE, RETURN, Call, CallEnding, Function
from .heap import Heap
from .instrumented import InstrumentedCode
from .lines import Code, Line
from .objects import Timestamp
from .probes import PendingLine, Probes
from .sites import ProbeLog
from .source import Statement
from .variables import Module, Scope, Variables

SHORT_METHOD = 8  # lines
CHECK_EVERY = 1024  # steps
RETURNS = {number for name, number in dis.opmap.items() if name.startswith("RETURN")}
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class _Frame:
    """A running frame. That of a lambda or a comprehension shares its caller's scope.

    The bottom of the stack is an empty _Frame, with None for everything but its scope.
    """

    __slots__ = ("frame", "caller", "code", "scope", "module", "line", "pending", "error")

    def __init__(self, frame: Any, caller: Any, code: Any, scope: Scope, module: Any) -> None:
        self.frame, self.scope = frame, scope
        self.caller: _Frame = caller
        self.code: Code = code
        self.module: Module = module
        self.line: Line | None = None  # the one that is running
        self.pending = PendingLine()
        self.error = ""  # the name of the exception that it has not caught yet


class Recorder:
    """An observer for a Tracer. With `needs_text`, it skips code that has no source text."""

    def __init__(self, needs_text: bool) -> None:
        self.wants_stop = False
        self.has_ended = False  # whether recording has ended, although the program may still run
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
        self._skipped_codes: set[int] = set()  # the ids of those whose calls are left out for now
        self._function_of: dict[Code, Function] = {}
        self._modules: dict[int, Module] = {}
        self._open: dict[Function, list[_Frame]] = defaultdict(list)
        self._suspended: dict[
            int, tuple[Scope, PendingLine]
        ] = {}  # generators, by their frame's id
        self._statement: Statement | None = None  # the one that is running, if it is one step
        self._lines_of_statement: set[int] = set()  # those of its lines that have had their step
        self._returned: Call | None = None  # the call that the latest step ended
        self._is_unwinding = False

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Record one event of `sys.settrace` in the student's own code."""
        top = self._top
        try:
            if frame is not top.frame:
                if event == "call" and not self.has_ended:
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

    def on_maze_call(self, method: str, maze: Any, cell: object) -> None:
        """Record the cell that the student passed to `Maze.neighbors` or `Maze.is_open`."""
        if self.probes.records_reads and self.probes.thread and self._top.frame:
            self.probes.look_up(maze, cell)

    def on_change(self) -> None:
        """Do nothing. A subclass can use this hook, which is called before each step."""

    def check_limits(self) -> None:
        """Do nothing. A subclass can set `wants_stop` in this hook, which is called regularly."""

    def visible(self, names: set[str]) -> dict[str, object]:
        """Return each name's live value, from the innermost call that has it or from the module."""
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
        """Record only the variables and functions with these names, until a new line runs."""
        self.variables.only, self.probes.records_reads = names, False
        self.heap.truncates_entries = True
        for line in self.lines:
            line.sets_nothing = line.is_probed and line.stores.isdisjoint(names)
        editing = {edit.timestamp.line for obj in self.heap.changed for edit in obj.edits}
        for key, (code, found) in self._codes.items():
            lines = found.lines.values() if found else []
            is_named = not names.isdisjoint([code.co_name, *code.co_varnames, *code.co_freevars])
            if not is_named and all(line.sets_nothing and line not in editing for line in lines):
                self._skipped_codes.add(key)
        for running in self._frames():
            if running.scope.call.function.name not in names:
                self.variables.forget_others(len(self.actions), running.scope)
            self.variables.forget_others(len(self.actions), running.module)

    def follow_all(self) -> None:
        """Record everything again."""
        self.variables.only, self.probes.records_reads, step = None, True, len(self.actions)
        self.heap.truncates_entries = False
        self._skipped_codes.clear()
        for line in self.lines:
            line.sets_nothing = line.is_probed and not line.stores
        for running in self._frames():
            module = running.module
            self.variables.scan(step, module, module.names, list(module.values))
            if running.code.is_function:
                self.variables.scan(
                    step, running.scope, running.frame.f_locals, list(running.scope.values)
                )

    def end(self) -> None:
        """Stop recording, and release the program's frames."""
        self.has_ended, self.probes.thread, self.probes.pending = True, None, PendingLine()
        self._top = _Frame(None, None, None, Scope(self.calls[0]), None)
        self._open.clear()
        self._suspended.clear()

    def close(self) -> None:
        """Stop recording, restore the original code, and release all of the program's objects."""
        self.end()
        self.instrumented.restore()
        self.probes.close()
        for table in (self._modules, self.heap.type_infos, self.heap.known):
            table.clear()

    def _fail(self, error: Exception) -> None:
        self.failure = self.failure or type(error).__name__
        self._ignore_events()

    def _ignore_events(self) -> None:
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
        """Record what the last line changed, and add a step unless this line has had its step."""
        # From Python 3.12, an exception that passes through `yield from` reports that line again.
        if top.error and dis.opname[top.code.instructions[top.frame.f_lasti]] == "CLEANUP_THROW":
            return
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
            pending = top.pending
            has_pending = pending.changes or pending.last_call or pending.needs_full_scan
            if has_pending or not last.sets_nothing or self._returned or self.heap.unreferenced:
                self._record_changes(top, last, line)
        top.line, top.error, self._is_unwinding = line, "", False
        if line.unread:
            step = len(self.actions) if is_new_step else len(self.actions) - 1
            self.variables.find(step, top.module, line.unread)
            line.unread = []
        if is_new_step:
            self._add_step(LINE, line, top)

    def _on_call(self, frame: FrameType) -> None:
        """Push a _Frame. If it belongs to a named function, also record the call and add a step."""
        if id(frame.f_code) in self._skipped_codes:
            return
        caller = self._top
        code = (self._codes.get(id(frame.f_code)) or self._add_code(frame.f_code))[1]
        if code is None:
            return
        function = self._function_of.get(code)
        self._before_call(caller, is_function=function is not None)
        module = self._modules.get(id(frame.f_globals)) or self._add_module(frame.f_globals)
        top = _Frame(frame, caller, code, caller.scope, module)
        earlier, pending = self._suspended.pop(id(frame), (None, None))
        if pending and not _is_starting(frame):
            top.pending = pending
        line = code.lines.get(frame.f_lineno) or self._line_of(top)
        if function:
            top.scope = self._begin_call(function, caller, line)
            if earlier and top.pending is pending:
                top.scope.call.resumes = _first_call(earlier)
        self._top, self.probes.pending = top, top.pending
        if function:
            self._open[function].append(top)
            self.variables.begin(len(self.actions), top.scope, frame.f_locals)
            if earlier:
                self.variables.close(earlier)
            if self.heap.unreferenced:
                self.heap.sweep()
            self._statement = None
            self._add_step(CALL, line, top)

    def _before_call(self, caller: _Frame, is_function: bool) -> None:
        """Record what the caller's line has changed so far."""
        line, pending = caller.line, caller.pending
        if is_function and line:
            has_pending = pending.last_call or pending.needs_full_scan or self._returned
            if has_pending or not line.sets_nothing:
                self._record_changes(caller, line, is_midway=True)
        elif pending.last_call:
            self.probes.record_last_call(pending)

    def _add_code(self, code: CodeType) -> tuple[CodeType, Code | None]:
        """Return a code object with its Code, which is None if the code is not recorded."""
        is_hidden = self._needs_text and not linecache.getlines(code.co_filename)
        is_function = bool(code.co_flags & inspect.CO_OPTIMIZED) and code.co_name[0] != "<"
        found = None
        if not is_hidden and code.co_name != "__annotate__":
            found = Code(code, is_function, self.instrumented.is_probed(code))
            if is_function:
                self._function_of[found] = self.functions[code] = _function_for(code)
        self._codes[id(code)] = code, found
        return code, found

    def _add_module(self, names: dict[str, object]) -> Module:
        """Return a new Module for a namespace. Only the first module's variables are shown."""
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

    def _on_return(self, top: _Frame, result: object) -> None:
        """Pop a _Frame. If it belongs to a named function, also record how the call ends."""
        caller, frame = top.caller, top.frame
        has_changes = top.pending.changes or top.pending.last_call
        if top.line and (top.code.is_function or not caller.frame or has_changes):
            self._record_changes(top, top.line, is_midway=False)
        elif top.line and (top.line.outer_stores or top.line.global_stores):
            self._record_changes(top, top.line, is_midway=True)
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
                self._suspended[id(frame)] = top.scope, top.pending
            else:
                self.variables.close(top.scope)
            self._statement, self._returned = None, call
        self._is_unwinding = ending == "raises"
        self._top, self.probes.pending, top.frame = caller, caller.pending, None

    def _on_exception(self, top: _Frame, kind: type) -> None:
        top.error = kind.__name__
        if top.line:
            rewrites = len(self.heap.rewrites)
            self._record_changes(top, top.line)
            del self.heap.rewrites[rewrites:]  # the exception may have prevented the assignment
            if not self._is_unwinding and kind is not GeneratorExit:
                self.raised, self.errors[len(self.actions) - 1] = self._now(), top.error
        self._statement = None

    def _record_changes(
        self, top: _Frame, line: Line, following: Line | None = None, is_midway: bool = False
    ) -> None:
        """Record whatever a line has changed. `following` is the line that runs next, if any."""
        step, pending = len(self.actions), top.pending
        if pending.last_call:
            self.probes.record_last_call(pending)
        if pending.changes and not is_midway and not _is_still_updating(line, following):
            self.probes.record_changes(pending)
        are_all_new = True
        if line.local_stores:
            are_all_new = self.variables.scan(
                step, top.scope, top.frame.f_locals, line.local_stores
            )
        if line.global_stores:
            are_all_new &= self._scan_globals(top, line, following, is_midway)
        if line.outer_stores:
            for running in self._newest_frames():
                self._scan_shared(running)
        if not are_all_new and not is_midway:
            self._record_rewrites(top, line, following)
        if self._returned:
            self._after_return(top, line, self._returned, is_midway)
        if pending.needs_full_scan or not line.is_probed:
            pending.needs_full_scan = False
            self._scan_everything(top)
        if self.heap.unreferenced and not is_midway:
            self.heap.sweep()

    def _after_return(self, top: _Frame, line: Line, returned: Call, is_midway: bool) -> None:
        """Record whether a line ignores a call's result, and the variables that the call set."""
        is_direct = returned.parent is top.scope.call and top.code.is_function and not is_midway
        if is_direct and returned.ending == "returns" and returned.result is not None:
            returned.is_dropped = line.statement.drops == returned.function.name
        if top.code.shared and top.code.is_function:
            self._scan_shared(top)

    def _record_rewrites(self, top: _Frame, line: Line, following: Line | None) -> None:
        """Record the variables that a line assigned to, if its assignment has surely happened."""
        statement, step = line.statement, len(self.actions)
        if top.error or (following and following.statement is statement):
            return
        if statement.body and not (following and following.line_number in statement.body):
            return  # the loop has ended
        if line.local_targets:
            self.variables.add_rewrites(step, top.scope, line.local_targets)
        if line.global_targets:
            self.variables.add_rewrites(step, top.module, line.global_targets)
        if line.outer_stores:
            name = top.frame.f_code.co_qualname
            for outer in self._newest_frames():
                if name.startswith(f"{outer.frame.f_code.co_qualname}.<locals>."):
                    names = statement.targets.intersection(line.outer_stores, outer.code.shared)
                    self.variables.add_rewrites(step, outer.scope, names)

    def _scan_globals(
        self, top: _Frame, line: Line, following: Line | None, is_midway: bool
    ) -> bool:
        """Record the globals that a line set, and return whether all of them changed.

        A value that an earlier run left in a variable counts as new when a line assigns it again.
        """
        module, statement = top.module, line.statement
        continues = following and following.statement is statement and line is not following
        is_over = not (is_midway or continues or top.error)
        is_in_loop = following and following.line_number in statement.body
        unsure = () if is_in_loop else statement.maybe_unset
        names = [
            name
            for name in line.global_stores
            if name in module.values
            or (is_over and name not in unsure)
            or not module.is_stale(name)
        ]
        return self.variables.scan(len(self.actions), module, module.names, names)

    def _scan_shared(self, running: _Frame) -> None:
        """Record the variables that a call shares with inner functions, which may have set them."""
        if names := running.code.shared:
            self.variables.scan(len(self.actions), running.scope, running.frame.f_locals, names)

    def _scan_everything(self, top: _Frame) -> None:
        """Compare all visible objects, after a line whose changes the probes cannot see."""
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
        """Return the newest active call of each function, outermost first."""
        newest = [running[-1] for running in self._open.values() if running]
        return sorted(newest, key=lambda running: running.scope.call.began)


def _function_for(code: CodeType) -> Function:
    count = code.co_argcount + code.co_kwonlyargcount
    for flag in (inspect.CO_VARARGS, inspect.CO_VARKEYWORDS):
        if code.co_flags & flag:
            count += 1
    is_method = "." in code.co_qualname.rpartition("<locals>.")[2]
    is_short = len({line for _, _, line in code.co_lines()}) <= SHORT_METHOD
    return Function(
        code.co_name,
        code.co_filename,
        code.co_firstlineno,
        parameters=code.co_varnames[:count],
        free_variables=code.co_freevars,
        shared_variables=code.co_freevars + code.co_cellvars,
        is_short_method=is_method and is_short,
        local_names=frozenset(code.co_varnames + code.co_cellvars + code.co_freevars),
        global_names=frozenset(code.co_names),
    )


def _is_still_updating(line: Line, following: Line | None) -> bool:
    """Return whether a statement like `a[i] += …` continues, and so has not stored its result."""
    statement = line.statement
    continues = following is not None and following.statement is statement
    return continues and isinstance(statement.node, ast.AugAssign)


def _first_call(suspended: Scope) -> Call:
    """Return the call with which a suspended generator began."""
    return suspended.call.resumes or suspended.call


def _is_starting(frame: FrameType) -> bool:
    """Return whether a generator is at its beginning. Its frame may reuse an old address."""
    operation, argument = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return dis.opname[operation] == "RESUME" and argument & 3 == 0


def _ending(top: _Frame) -> CallEnding:
    """Return how a frame is ending, which shows in its last instruction."""
    operation = top.code.instructions[top.frame.f_lasti]
    if operation in RETURNS:
        return "returns"
    if top.error:
        return "is closed" if top.error == "GeneratorExit" else "raises"
    is_resumable = top.frame.f_code.co_flags & RESUMABLE
    return "yields" if is_resumable and dis.opname[operation] != "RERAISE" else "raises"
