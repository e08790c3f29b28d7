"""Run a program in this process, under the recorder and its limits, and say how it ended."""

import linecache
import sys
import traceback
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any, NamedTuple, TextIO

import psutil

from ...running.tracer import Stopped, Tracer, is_student_code
from ...running.values import describe
from ...trace.trace import Outcome
from .recorder import Recorder

MAX_LINES = 2_000_000
MAX_MEGABYTES = 300  # that the process may grow by, with the recording
MAX_LONG_VALUES = 20_000_000_000  # characters in all: `path += "N"` copies the whole text each time
MEMORY_CHECK_EVERY = 10_000_000  # such characters
MAX_OUTPUT = 100_000  # characters
CUT = "\n… (the rest of the output is left out)\n"
HEADROOM = 40  # calls that the recorder itself needs, on top of the program's deepest


class Ending(NamedTuple):
    """How a run ended."""

    outcome: Outcome
    summary: str
    error_line: tuple[str, int] | None = None  # the file and the line of a crash


class Output:
    """Passes on what the program prints, and notes the step at which it does."""

    def __init__(self, stream: TextIO, recorder: Recorder) -> None:
        self._stream, self._actions = stream, recorder.actions
        self.pieces: list[str] = []
        self.steps, self.lengths = array("i"), array("i")

    def write(self, text: str) -> int:
        length = self.lengths[-1] if self.lengths else 0
        if length <= MAX_OUTPUT:
            kept = text if length + len(text) <= MAX_OUTPUT else text[: MAX_OUTPUT - length] + CUT
            self._stream.write(kept)
            self.pieces.append(kept)
            self.steps.append(len(self._actions))
            self.lengths.append(length + len(kept))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class Execution(Recorder):
    """One run of a whole program. Run its code inside `with execution.running()`."""

    def __init__(self) -> None:
        super().__init__(needs_text=True)
        self.output = Output(sys.stdout, self)
        self.ending = Ending("finished", "The program finished.")
        self.result: Any = None  # of a notebook cell's last line
        self.has_finalizers = False  # whether an object of the run does something when it dies
        self._tracer = Tracer(MAX_LINES, self._end_all_loops)
        self._tracer.observer = self
        self._thread, self._process = get_ident(), psutil.Process()
        self._first_memory = self._process.memory_info().rss
        self._long_values = self._next_memory_check = 0
        self._limit = f"after {MAX_LINES:,} lines"
        self.probes.turns_left, self.probes.on_last_turn = MAX_LINES, self._stop

    @contextmanager
    def running(self) -> Iterator[None]:
        """Trace the code inside. However it ends, that goes into `ending`."""
        earlier_trace, earlier_profile = sys.gettrace(), sys.getprofile()
        limit, is_whole = sys.getrecursionlimit(), True
        sys.setrecursionlimit(limit + HEADROOM)
        try:
            try:
                sys.settrace(self._tracer.on_call)
                yield
            finally:
                is_whole = sys.gettrace() == self._tracer.on_call
                sys.setprofile(earlier_profile)
                sys.settrace(earlier_trace)
                self.probes.thread = None
        except BaseException as error:
            self.ending = _ending_of(error)
        if self._tracer.is_stopped:  # even if the program caught that
            self.ending = Ending("stopped", f"The program was stopped {self._limit}.")
        if sys.getrecursionlimit() == limit + HEADROOM:
            sys.setrecursionlimit(limit)
        self._tell_of_a_gap(is_whole)
        self.result = self.probes.result
        self.has_finalizers = any(hasattr(kind, "__del__") for kind in self.heap.type_infos)
        self.close()

    def check_limits(self) -> None:
        """Stop a program that fills the memory, or that copies an ever longer text."""
        self._long_values += self.heap.long_values
        is_due = self.heap.long_values == 0 or self._long_values > self._next_memory_check
        self.heap.long_values = 0
        if self._long_values > MAX_LONG_VALUES:
            self.wants_stop, self._limit = True, "because a text or a number keeps growing"
        elif is_due:
            self._next_memory_check = self._long_values + MEMORY_CHECK_EVERY
            if self._process.memory_info().rss - self._first_memory > MAX_MEGABYTES * 2**20:
                self.wants_stop, self._limit = True, f"after it took {MAX_MEGABYTES} MB"

    def _end_all_loops(self) -> None:
        self.probes.turns_left, self.probes.thread = 0, None

    def _stop(self) -> None:
        if get_ident() == self._thread:
            self._tracer.stop()

    def _tell_of_a_gap(self, is_whole: bool) -> None:
        """Say so if the program went on after the last step."""
        summary = self.ending.summary
        is_explained = self._tracer.lines > MAX_LINES or self.wants_stop or "interrupted" in summary
        if self.failure and self.failure != "RecursionError":
            why = f"a fault in mazelib ({self.failure}), and not in the program"
        elif "RecursionError" in summary or (not self.failure and (is_whole or is_explained)):
            return
        else:
            why = "calls too deep to follow, or a debugger"
        summary += f" The recording ends earlier, because of {why}."
        self.ending = self.ending._replace(summary=summary)


def _ending_of(error: BaseException) -> Ending:
    if isinstance(error, KeyboardInterrupt | Stopped):
        return Ending("stopped", "The program was interrupted.")
    if isinstance(error, SystemExit) and error.code in (None, 0):
        return Ending("finished", "The program finished by calling exit.")
    if isinstance(error, SystemExit):
        words = describe(error, "{message}")
        return Ending("crashed", f"The program called exit with an error: {words}", _line_of(error))
    words = describe(error, "{name}: {message}")
    return Ending("crashed", f"The program crashed. {words}", _line_of(error))


def _line_of(error: BaseException) -> tuple[str, int] | None:
    """The innermost line of the student's own code that the error came through."""
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if is_student_code(place[0]) and linecache.getline(*place)]
    if isinstance(error, RecursionError) and own:  # blame the line that made the calls
        return max(reversed(own), key=own.count)
    return own[-1] if own else None
