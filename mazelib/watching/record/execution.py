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
from .watchdog import Watchdog

MAX_LINES = 2_000_000
OVERTIME_SECONDS = 10  # how long a program may continue after MAX_LINES, without being recorded
MAX_MEGABYTES = 300  # how much the process may grow, including the recording
# `path += "N"` copies the whole string each time. This limits the characters copied in all.
MAX_LONG_VALUES = 20_000_000_000
# Memory is checked each time that so many characters are copied. A step counts as 2,000 of them.
MEMORY_CHECK_EVERY, CHARACTERS_PER_STEP = 10_000_000, 2000
MAX_OUTPUT = 100_000  # characters
CUT = "\n… (the rest of the output is left out)\n"
HEADROOM = 40  # the recorder's own calls need this much room above the recursion limit


class ProgramEnding(NamedTuple):
    """How a run ended."""

    outcome: Outcome
    summary: str
    error_line: tuple[str, int] | None = None  # the file and the line of a crash
    is_interrupted: bool = False


class Output:
    """A stream that forwards what the program prints, and records the step of each write."""

    def __init__(self, stream: TextIO, recorder: Recorder) -> None:
        self._stream, self._actions = stream, recorder.actions
        self.is_recording = True  # a logger may keep this stream, and use it after the run
        self.pieces: list[str] = []
        self.steps, self.lengths = array("i"), array("i")

    def write(self, text: str) -> int:
        """Forward and record a string, up to MAX_OUTPUT characters in all."""
        if not self.is_recording:
            return self._stream.write(text)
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
        self.ending = ProgramEnding("finished", "The program finished.")
        self.result: Any = None  # of a notebook cell's last line
        self.has_finalizers = False  # whether a class of the program has `__del__`
        self._tracer = Tracer(MAX_LINES, self._end_all_loops)
        self.is_cut_short = False  # whether the program went on after the last step
        self._tracer.observer, self._tracer.on_last_line = self, self._continue_untraced
        self._thread, self._process = get_ident(), psutil.Process()
        self._first_memory = self._process.memory_info().rss
        self._growth = self._next_memory_check = 0
        self._limit = ""  # a phrase that names the limit which stopped the program
        self._watchdog: Watchdog | None = None
        self.probes.iterations_left, self.probes.on_last_iteration = (
            MAX_LINES,
            self._on_last_iteration,
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        """Trace the code inside the `with` block, and store how it ended in `ending`."""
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
                if self._watchdog:
                    self._watchdog.cancel()
        except BaseException as error:
            self.ending = _ending_of(error)
        if self._tracer.is_stopped:  # even if the program caught that
            self.ending = ProgramEnding("stopped", f"The program was stopped {self._limit}.")
        if sys.getrecursionlimit() == limit + HEADROOM:
            sys.setrecursionlimit(limit)
        self._report_missing_steps(is_whole)
        self.result = self.probes.result
        self.has_finalizers = any(hasattr(kind, "__del__") for kind in self.heap.type_infos)
        self.close()

    def check_limits(self) -> None:
        """Stop a program that fills the memory, or that copies an ever longer string."""
        self._growth += self.heap.growth
        self.heap.growth = 0
        work = self._growth + CHARACTERS_PER_STEP * len(self.actions)
        if self._growth > MAX_LONG_VALUES:
            self.wants_stop, self._limit = True, "because a string or a number keeps growing"
        elif work > self._next_memory_check:
            self._next_memory_check = work + MEMORY_CHECK_EVERY
            self.wants_stop = self._is_too_large()

    def _is_too_large(self) -> bool:
        is_too_large = self._process.memory_info().rss - self._first_memory > MAX_MEGABYTES * 2**20
        if is_too_large:
            self._limit = f"after it took {MAX_MEGABYTES} MB"
        return is_too_large

    def _end_all_loops(self) -> None:
        self.probes.iterations_left, self.probes.thread = 0, None

    def _on_last_iteration(self) -> None:
        """Stop the program or its recording when the loops reach their limit of iterations.

        Iterations are counted because lines cannot be counted once Python has removed the tracer.
        """
        if get_ident() != self._thread:
            return
        if self._tracer.is_stopped:
            self._tracer.stop()
        self.probes.iterations_left = MAX_LINES
        if sys.gettrace() != self._tracer.on_call and not self._watchdog:
            self._continue_untraced()

    def _continue_untraced(self) -> None:
        """End the recording, and give the program its original code and some more time."""
        sys.settrace(None)
        self.end()
        self.instrumented.restore()
        self._first_memory = self._process.memory_info().rss
        self._limit = f"{OVERTIME_SECONDS} seconds after its recording was full"
        files = {line.file for line in self.lines}
        self._watchdog = Watchdog(self._tracer, files, OVERTIME_SECONDS, self._is_too_large)
        self._watchdog.start()

    def _report_missing_steps(self, is_whole: bool) -> None:
        """Add a sentence to the summary if the program continued after the last step."""
        summary = self.ending.summary
        is_explained = self.wants_stop or self.ending.is_interrupted
        if self.failure and self.failure != "RecursionError":
            why = f"because of a fault in mazelib ({self.failure}), and not in the program"
        elif self._watchdog:
            why = f"because its limit is {MAX_LINES:,} lines"
        elif "RecursionError" in summary or (not self.failure and (is_whole or is_explained)):
            return
        else:
            why = "because of calls too deep to follow, or a debugger"
        self.is_cut_short = True
        self.ending = self.ending._replace(summary=f"{summary} The recording ends earlier, {why}.")


def _ending_of(error: BaseException) -> ProgramEnding:
    """Return how a run ended, given the exception that ended it."""
    if isinstance(error, KeyboardInterrupt | Stopped):
        return ProgramEnding("stopped", "The program was interrupted.", is_interrupted=True)
    if isinstance(error, SystemExit) and error.code in (None, 0):
        return ProgramEnding("finished", "The program finished by calling exit.")
    if isinstance(error, SystemExit):
        words = describe(error, "{message}")
        return ProgramEnding(
            "crashed", f"The program called exit with an error: {words}", _line_of(error)
        )
    words = describe(error, "{name}: {message}")
    return ProgramEnding("crashed", f"The program crashed. {words}", _line_of(error))


def _line_of(error: BaseException) -> tuple[str, int] | None:
    """Return the innermost line of the student's own code in an error's traceback."""
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if is_student_code(place[0]) and linecache.getline(*place)]
    if isinstance(error, RecursionError) and own:  # blame the line that made the calls
        return max(reversed(own), key=own.count)
    return own[-1] if own else None
