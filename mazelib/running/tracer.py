"""A trace function that counts a student's lines, and stops a run that has too many."""

import os
import site
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from ..core.maze import Maze
from .job import Location, Observer

_NEIGHBORS, _IS_OPEN = Maze.neighbors.__code__, Maze.is_open.__code__
_MAZELIB = Path(__file__).resolve().parents[1]
_SOLUTIONS = [_MAZELIB / "core" / name for name in ["solvers", "generators", "measures.py"]]
_SITES = [folder for folder in site.getsitepackages() if folder.endswith("-packages")]
_INSTALLED = [Path(os.__file__).parent, Path(np.__file__).parents[1], *map(Path, _SITES)]
_LIBRARIES = [_MAZELIB, *(folder.resolve() for folder in _INSTALLED)]


@cache
def is_student_code(file: str) -> bool:
    """Is this file the student's, rather than Python's or a library's?"""
    if file.startswith("<"):
        return not file.startswith("<frozen")
    # Links are resolved, because Homebrew's Python knows its own folder by two names.
    return not any(map(Path(file).resolve().is_relative_to, _LIBRARIES))


@cache
def _is_solution(file: str) -> bool:
    return any(map(Path(file).resolve().is_relative_to, _SOLUTIONS))


def location_of(frame: FrameType, line: int) -> Location:
    """The place of a line in the frame's function."""
    return Location(frame.f_code.co_filename, frame.f_code.co_firstlineno, line)


class Stopped(BaseException):
    """Ends a run that has gone on too long. `except Exception` does not catch it."""


class Tracer:
    """Give `on_call` to `sys.settrace`. It calls `on_overrun` once the lines are spent."""

    def __init__(self, max_lines: int, on_overrun: Callable[[], None]) -> None:
        self.max_lines, self.on_overrun = max_lines, on_overrun
        self.observer: Observer | None = None
        self.lines = 0
        self.used_library = self.recursed = False
        self.frame: FrameType | None = None  # the one in which the latest line ran

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Trace a new frame, if it is the student's."""
        code, caller = frame.f_code, frame.f_back
        if not is_student_code(code.co_filename):
            if _is_solution(code.co_filename) and not code.co_name.startswith("<"):
                self.used_library = True
            if self.observer and (code is _NEIGHBORS or code is _IS_OPEN):
                arguments = frame.f_locals
                self.observer.on_maze_call(code.co_name, arguments["self"], arguments["cell"])
            return None
        # A call from inside a comprehension has one more frame between it and its caller.
        if caller and (caller.f_code is code or (caller.f_back and caller.f_back.f_code is code)):
            self.recursed = True
        return self._on_event(frame, event, arg)

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> Any:
        observer = self.observer
        if event == "line":
            self.lines += 1
            self.frame = frame
            if self.lines > self.max_lines or (observer and observer.wants_stop):
                self.on_overrun()
                sys.setprofile(self._trace_again)
                raise Stopped
        if observer:
            observer.on_event(frame, event, arg)
        return self._on_event

    def _trace_again(self, frame: FrameType | None, event: str, arg: Any) -> None:
        """Python drops a trace function that raises, and a bare `except:` would then go on."""
        if sys.gettrace() is not None:
            return
        sys.settrace(self.on_call)
        while frame is not None:
            if is_student_code(frame.f_code.co_filename):
                frame.f_trace = self._on_event
            frame = frame.f_back
