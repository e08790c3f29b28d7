"""Run a whole program as it was written, and record it."""

import ast
import gc
import hashlib
import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from keyword import iskeyword
from types import CodeType, ModuleType

import numpy as np

from ..core.maze import MazeError
from . import show as _show  # noqa: F401 (it tells the views how to show a program)
from .interpret.choices import Options, choose
from .interpret.listing import Listing
from .interpret.printed import Printed
from .interpret.recording import Recording
from .interpret.trace import ProgramTrace
from .record.calls import LINE, NEVER, RETURN, Call
from .record.execution import Execution, ProgramEnding
from .record.expressions import Expression, ExpressionExecution


def watch_code(
    source: str,
    board: str | None = None,
    stack: str | None = None,
    graph: str | None = None,
    *,
    show: str | Iterable[str] = (),
) -> ProgramTrace:
    """Run a program's source code, and record every line, call and return of it.

    `show` has names or expressions for values to draw, and `board` is one for the grid that the
    search runs on. `stack` and `graph` are names.

    >>> trace = watch_code("todo = [3]\\nwhile todo:\\n    print(todo.pop())")
    3
    >>> trace.outcome, [state.line for state in trace], trace[-1].output
    ('finished', [0, 1, 2, 1, 1], '3\\n')
    >>> trace[3].conditions, trace[3].explanation
    ([('todo', False)], '`todo` is False, since it is [].')
    """
    shown = tuple(show) if isinstance(show, Iterable) and not isinstance(show, str) else (show,)
    return watch_script(source, Options(board, stack, graph, shown))


def watch_script(source: str, options: Options, **names: object) -> ProgramTrace:
    """Run a program as Python runs a file: as the module `__main__`, with these names in it."""
    program = Program(source, options)
    earlier, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    vars(sys.modules["__main__"]).update(names)
    with redirect_stdout(program.execution.output):
        try:
            with program.running() as code:
                exec(code, vars(sys.modules["__main__"]))
        finally:
            sys.modules["__main__"] = earlier
        if program.execution.has_finalizers:  # as when Python exits
            gc.collect()
    return program.trace()


class Program:
    """Source code that is run once, inside `with program.running() as code`, for a trace."""

    def __init__(self, source: str, options: Options) -> None:
        if not isinstance(source, str):
            raise MazeError(
                f"Expected a program's text, not {type(source).__name__}. "
                "For a function, use watch(function, maze)."
            )
        _check_options(options)
        self.source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.shown = self.source.removesuffix("\n").split("\n")  # the lines that the player lists
        digest = hashlib.sha256(self.source.encode(errors="replace")).hexdigest()
        self._file, self._options = f"<watched {digest[:8]}>", options
        lines = [line + "\n" for line in self.shown]
        linecache.cache[self._file] = (len(self.source), None, lines, self._file)
        texts = filter(None, [options.board, *options.show])
        self._expressions = {text: Expression(text) for text in texts if not _is_name(text)}
        expressions = list(self._expressions.values())
        self.execution = ExpressionExecution(expressions) if expressions else Execution()

    @contextmanager
    def running(self, is_cell: bool = False) -> Iterator[CodeType]:
        """Yield the code to run. A cell may await, has a result, and calls earlier functions."""
        instrumented, text = self.execution.instrumented, "".join(linecache.getlines(self._file))
        try:
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if is_cell else 0
            code = instrumented.compile(text, self._file, flags, keeps_result=is_cell)
        except (SyntaxError, ValueError, RecursionError) as error:
            words = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            line = self._file, getattr(error, "lineno", None) or 1
            self.execution.ending = ProgramEnding(
                "crashed", f"The program could not start. {words}", line
            )
            yield compile("", "<nothing>", "exec")
            return
        if is_cell:
            instrumented.probe_earlier_functions()
        with self.execution.running():
            yield code

    def trace(self) -> ProgramTrace:
        """Return the recorded steps, and a last one for how the run ended."""
        execution = self.execution
        outcome, summary, error_line, _ = execution.ending
        count, last_call = _end_of(execution)
        for call in execution.calls:
            if call.ended >= count:
                call.ended = NEVER
        recording = Recording(execution)
        recording.steps = count

        listing = Listing()
        listing.add(self._file, 1, self.shown)
        listing.add_blocks((function.file, function.first_line) for function in recording.functions)
        listing.add_blocks((line.file, line.line_number) for line in recording.lines)
        indexes = [listing.index(line.file, line.line_number) for line in recording.lines]
        lines = np.array(indexes, np.int32)[np.array(execution.step_lines[:count], np.int32)]
        last_line = lines[-1] if count else 0
        if error_line:
            last_line = listing.index(*error_line)
        elif outcome == "finished" and count and not execution.is_cut_short:
            # The top level's own last line.
            last_line = lines[np.flatnonzero(np.array(execution.step_calls[:count]) == 0)[-1]]
        output = execution.output
        output.is_recording = False
        steps = np.minimum(output.steps, count).astype(np.int32)
        printed = Printed("".join(output.pieces), steps, np.array(output.lengths, np.int32))
        lines = np.append(lines, np.int32(last_line))
        trace = ProgramTrace(recording, listing, lines, last_call, outcome, summary, printed)
        choose(trace, self._options, self._expressions)
        return trace


def _check_options(options: Options) -> None:
    """Raise a MazeError if an option is given as anything but a string with some text in it."""
    named = {"board": options.board, "stack": options.stack, "graph": options.graph}
    given = [(option, value) for option, value in named.items() if value is not None]
    given += [("show", text) for text in options.show]
    for option, value in given:
        if not (isinstance(value, str) and value.strip()):
            raise MazeError(f"{option}= takes a name in quotes, such as {option}='my_{option}'.")


def _is_name(text: str) -> bool:
    return all(part.isidentifier() and not iskeyword(part) for part in text.split("."))


def _end_of(execution: Execution) -> tuple[int, Call]:
    """Return how many steps to keep, and the call in which the run ended."""
    actions, raised = execution.actions, execution.raised
    count = len(actions)
    if not count or (execution.ending.outcome == "finished" and not execution.is_cut_short):
        return count, execution.calls[0]
    is_incomplete = execution.is_cut_short or execution.failure
    if not raised or is_incomplete or execution.ending.outcome == "stopped":
        return count, execution.calls[execution.step_calls[count - 1]]
    # Leave out the returns of the calls that the last exception ended.
    if LINE not in actions[raised.step :]:
        return raised.step, raised.call
    calls, step_calls = execution.calls, execution.step_calls
    while actions[count - 1] == RETURN and calls[step_calls[count - 1]].ending == "raises":
        count -= 1
    return count, raised.call
