"""A trace function that counts a student's lines, and stops a run that has too many."""

import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any
from weakref import WeakKeyDictionary

from ..core.maze import Maze
from ..core.measures import measure
from .job import Location, Observer

_NEIGHBORS, _IS_OPEN = Maze.neighbors.__code__, Maze.is_open.__code__
_MAZELIB = Path(__file__).resolve().parents[1]
_SOLUTIONS = [_MAZELIB / "core" / name for name in ["solvers", "generators"]]
_LIBRARIES = [_MAZELIB, Path(os.__file__).parent.resolve()]
_INSTALLED = {"site-packages", "dist-packages"}
# While a program is watched, its functions have instrumented code. This maps it to the original.
ORIGINAL_CODE: WeakKeyDictionary[CodeType, CodeType] = WeakKeyDictionary()


@cache
def is_student_code(file: str) -> bool:
    """Return whether this file is the student's, and not part of Python or of a library."""
    if file.startswith("<"):
        return not file.startswith("<frozen")
    path = Path(file)
    if not path.is_absolute():  # a compiled library, such as pyzmq, names its files this way
        places = (Path(folder, file) for folder in sys.path)
        path = next(filter(os.path.exists, places), path)
    if not _INSTALLED.isdisjoint(path.parts):
        return False
    # Links are resolved, because Homebrew's Python knows its own folder by two names.
    return not any(map(path.resolve().is_relative_to, _LIBRARIES))


@cache
def _is_solution(file: str) -> bool:
    """Return whether this file is one of mazelib's own solvers or generators."""
    return any(map(Path(file).resolve().is_relative_to, _SOLUTIONS))


def _is_generated(frame: FrameType) -> bool:
    """Return whether Python wrote this method, for a named tuple or one of our dataclasses."""
    return str(frame.f_globals.get("__name__")).startswith(("mazelib.", "namedtuple_"))


def location_of(frame: FrameType, line: int) -> Location:
    """Return the location of a line in the frame's function."""
    return Location(frame.f_code.co_filename, frame.f_code.co_firstlineno, line)


class Stopped(BaseException):
    """The exception that ends a run at its limit. `except Exception` does not catch it."""


class Tracer:
    """Counts the student's lines, and calls `on_overrun` when there are too many.

    To start it, pass its method `on_call` to `sys.settrace`.
    """

    def __init__(self, max_lines: int, on_overrun: Callable[[], None]) -> None:
        self.max_lines, self.on_overrun = max_lines, on_overrun
        self.on_last_line: Callable[[], None] = self.stop  # `%%watch` replaces it, to run on
        self.observer: Observer | None = None
        self.lines = 0
        self.used_library = self.used_measure = self.recursed = self.is_stopped = False
        # Where the latest line ran. Its frame would keep the program's variables alive.
        self._code: CodeType | None = None
        self._line = 0
        self._ignored_files: set[str] = set()  # library files whose calls need no record

    @property
    def place(self) -> Location | None:
        """The latest line that ran."""
        code = self._code
        if code is None:
            return None
        return Location(code.co_filename, code.co_firstlineno, self._line or code.co_firstlineno)

    def stop(self) -> None:
        """End the run by raising Stopped in the student's code."""
        self.is_stopped = True
        self.on_overrun()
        # Python drops a trace function that raises, and a bare `except:` would then go on.
        sys.setprofile(lambda frame, event, arg: self.trace_again(frame))
        raise Stopped

    def on_call(self, frame: FrameType, event: str, arg: object) -> Any:
        """Return the trace function for a new frame, or None if the frame is not the student's."""
        code = frame.f_code
        if code.co_filename in self._ignored_files:
            return None
        if not is_student_code(code.co_filename):
            self._on_library_call(frame)
            return None
        if code.co_filename == "<string>" and _is_generated(frame):
            return None
        caller = frame.f_back
        while caller and not self.recursed:  # without recursion, there are only a few callers
            self.recursed = caller.f_code is code
            caller = caller.f_back
        return self._on_event(frame, event, arg)

    def _on_library_call(self, frame: FrameType) -> None:
        """Record a call to mazelib's solvers or `measure`, and pass a Maze's to the observer."""
        code = frame.f_code
        if _is_solution(code.co_filename):
            self.used_library |= not code.co_name.startswith("<")
        elif code.co_filename == measure.__code__.co_filename:
            self.used_measure = True
        elif code.co_filename != _NEIGHBORS.co_filename:
            self._ignored_files.add(code.co_filename)
        elif (code is _NEIGHBORS or code is _IS_OPEN) and self.observer:
            arguments = frame.f_locals
            self.observer.on_maze_call(code.co_name, arguments["self"], arguments["cell"])

    def _on_event(self, frame: FrameType, event: str, arg: object) -> Any:
        observer = self.observer
        if event == "line":
            self.lines += 1
            self._code, self._line = frame.f_code, frame.f_lineno
            if self.is_stopped or (observer and observer.wants_stop):
                self.stop()
            if self.lines > self.max_lines:
                self.on_last_line()
        if observer:
            observer.on_event(frame, event, arg)
        return self._on_event

    def trace_again(self, frame: FrameType | None) -> None:
        """Trace this frame and its callers, if tracing has been switched off."""
        if sys.gettrace() is not None:
            return
        sys.settrace(self.on_call)
        while frame is not None:
            if is_student_code(frame.f_code.co_filename):
                frame.f_trace = self._on_event
            frame = frame.f_back
