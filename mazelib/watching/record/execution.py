"""Run a program's text in this process, under the recorder, and say how it ended."""

import ast
import linecache
import sys
import traceback
from array import array
from contextlib import redirect_stdout
from typing import Any, NamedTuple, TextIO

from ...running.tracer import Stopped, Tracer, is_student_code
from ...running.values import describe
from ...trace.trace import Outcome
from .recorder import Recorder

MAX_LINES = 2_000_000
MAX_OUTPUT = 100_000  # characters
CUT = "\n… (the rest of the output is left out)\n"
HEADROOM = 40  # calls that the recorder itself needs, on top of the program's deepest
RESULT = "__watched_result__"  # holds the value of a cell's last line


class Ending(NamedTuple):
    """How a run ended."""

    outcome: Outcome
    summary: str
    error_line: tuple[str, int] | None = None  # the file and the line of a crash


class Output:
    """Passes on what the program prints, and notes the step at which it does."""

    def __init__(self, stream: TextIO, recorder: Recorder) -> None:
        self._stream, self._recorder = stream, recorder
        self.pieces: list[str] = []
        self.steps, self.lengths = array("i"), array("i")

    def write(self, text: str) -> int:
        length = self.lengths[-1] if self.lengths else 0
        if length <= MAX_OUTPUT:
            kept = text if length + len(text) <= MAX_OUTPUT else text[: MAX_OUTPUT - length] + CUT
            self._stream.write(kept)
            self.pieces.append(kept)
            self.steps.append(len(self._recorder.actions))
            self.lengths.append(length + len(kept))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def execute(
    source: str, file: str, namespace: dict[str, Any], recorder: Recorder, output: Output
) -> Ending:
    """Run the program. The value of a last expression is left in the namespace, as RESULT."""
    try:
        tree = ast.parse(source, file)
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            keep = ast.Assign([ast.Name(RESULT, ast.Store())], last.value)
            tree.body[-1] = ast.fix_missing_locations(ast.copy_location(keep, last))
        code = compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        words = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        line = getattr(error, "lineno", None) or 1
        return Ending("crashed", f"The program could not start. {words}", (file, line))

    tracer = Tracer(MAX_LINES, on_overrun=lambda: None)
    tracer.observer = recorder
    earlier_trace, earlier_profile = sys.gettrace(), sys.getprofile()
    limit = sys.getrecursionlimit()
    try:
        sys.setrecursionlimit(limit + HEADROOM)
        with redirect_stdout(output):
            try:
                sys.settrace(tracer.on_call)
                exec(code, namespace)
            finally:
                was_whole = sys.gettrace() == tracer.on_call
                sys.setprofile(earlier_profile)
                sys.settrace(earlier_trace)
    except Stopped:
        return Ending("stopped", f"The program was stopped after {MAX_LINES:,} lines.")
    except KeyboardInterrupt:
        return Ending("stopped", "The program was interrupted.")
    except SystemExit:
        return Ending("finished", "The program finished by calling exit.")
    except BaseException as error:
        words = describe(error, "{name}: {message}")
        return Ending("crashed", f"The program crashed. {words}", _line_of(error))
    finally:
        if sys.getrecursionlimit() == limit + HEADROOM:
            sys.setrecursionlimit(limit)
    if not was_whole:  # as after a RecursionError that the program catches
        return Ending("finished", "The program finished, but Python ended the recording here.")
    return Ending("finished", "The program finished.")


def _line_of(error: BaseException) -> tuple[str, int] | None:
    """The innermost line of the student's own code that the error came through."""
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if is_student_code(place[0]) and linecache.getline(*place)]
    if isinstance(error, RecursionError) and len(own) > 1:
        own.pop()  # the last call never began, so the line to blame is the one that made it
    return own[-1] if own else None
