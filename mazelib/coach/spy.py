"""A trace function that counts a student's lines and follows their containers."""

import dis
import sys
import sysconfig
from collections import Counter, deque
from collections.abc import Callable
from functools import cache
from inspect import CO_GENERATOR
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..maze import Cell, Maze
from .containers import Getter, containers
from .entries import Reader
from .job import Followed, Job, Place
from .track import Track

MAX_EVENTS = 1_000_000
_SEQUENCES = (list, deque)
_OURS = Path(__file__).parent.parent
_ANSWERS = tuple(str(_OURS / name) for name in ["solvers", "generators", "measures.py"])
_FOLDERS: list[str | Path] = [
    _OURS,
    Path(np.__file__).parents[1],
    *map(sysconfig.get_path, ["stdlib", "purelib"]),
]
_NOT_THEIRS = ("<frozen", *(str(Path(folder, "x"))[:-1] for folder in _FOLDERS))


class Stopped(BaseException):
    """Ends a run that has gone on too long. `except Exception` does not catch it."""


class Spy:
    """Give `on_call` to `sys.settrace`. It calls `on_overrun` once the job's lines are spent."""

    def __init__(self, job: Job, on_overrun: Callable[[], None]) -> None:
        self.job, self.on_overrun = job, on_overrun
        self.lines, self.limit = 0, job.lines
        self.used_library = self.recursed = False
        self.place: Place | None = None
        self.functions: dict[int, Place] = {}
        self.asked: list[Cell] = []
        self._maze = job.subject if job.kind == "search" else None
        self._reader = Reader(self._maze, job.subject[:2] if job.kind == "dig" else (0, 0))
        self._variables: dict[int, Any] = {}  # of the latest call of each function
        self._visits: Counter[Place] = Counter()
        self._is_new_line = True
        self._last_change = 0, 0  # the events so far, and the lines that had run by then
        self._tried: set[tuple[int, str]] = set()
        self._tracks: dict[Track, Getter] = {}
        self._calls: dict[int, Track] = {}
        self._entered: dict[FrameType, Track] = {}
        self._unwound: Counter[Track] = Counter()

    def followed(self) -> list[Followed]:
        """Every container that may be the stack, the likeliest first."""
        found = []
        for track in [*self._calls.values(), *list(self._tracks)]:
            if track.rank() or isinstance(self.job.follow, str):
                found.append(track.followed())
                del found[-1].events[len(found[-1].events) - self._unwound[track] :]
        return sorted((one for one in found if one.events), key=lambda one: one.rank, reverse=True)

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        """Choose the trace function for a new frame."""
        code = frame.f_code
        if not is_theirs(code.co_filename):
            self.used_library |= code.co_filename.startswith(_ANSWERS) and code.co_name[0] != "<"
            if code is Maze.neighbors.__code__ and self.job.follow and len(self.asked) < 1000:
                cell = self._reader.read(frame.f_locals["cell"], ((), 0, 1, "row, col"))
                self.asked += [cell] if cell else []
            return None
        caller = frame.f_back
        self.recursed |= caller is not None and (
            caller.f_code is code or (caller.f_back is not None and caller.f_back.f_code is code)
        )
        if not self.job.follow or code.co_name[0] == "<" or _is_small_method(code):
            return self._count
        self.functions[id(code)] = code.co_filename, code.co_firstlineno, code.co_firstlineno
        if frame not in self._entered:  # a generator is "called" again each time that it resumes
            self._enter(frame)
        return self._follow

    def _count(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += 1
        if self.lines > self.limit and event == "line":
            self.on_overrun()
            sys.setprofile(self._stop_again)
            raise Stopped
        return self._count

    def _stop_again(self, frame: FrameType | None, event: str, arg: Any) -> None:
        """Python drops a trace function that raises, and a bare `except:` would then go on."""
        if sys.gettrace() is not None:
            return
        sys.settrace(self.on_call)
        while frame is not None:
            if is_theirs(frame.f_code.co_filename):
                frame.f_trace = self._count
            frame = frame.f_back

    def _follow(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._count(frame, event, arg)
        code = frame.f_code
        here = code.co_filename, code.co_firstlineno, frame.f_lineno or code.co_firstlineno
        self._variables[id(code)] = frame.f_locals
        if self._is_new_line:  # only a line's first runs can bring a new variable
            self._discover(frame)
        for track, look in self._tracks.items():
            if isinstance(items := look(), _SEQUENCES):
                track.sync(items, self.place or here)
        self.place = here
        visits = self._visits[here] = self._visits[here] + 1
        self._is_new_line = visits <= 2
        if event == "return":
            self._leave(frame, here)
        if self.lines % 256 == 0:
            self._prune()
        return self._follow

    def _enter(self, frame: FrameType) -> None:
        code = frame.f_code
        track = self._calls.get(id(code))
        if track is None and self.job.follow in (True, code.co_name):
            track = self._calls[id(code)] = Track(code.co_name, self._reader, is_calls=True)
        if track and (track.is_nested or len(track.events) < 40):  # or it is a mere helper
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            arguments = {name: frame.f_locals.get(name) for name in names}
            is_inner = track.entries and self.place
            track.push(arguments, is_inner or self.functions[id(code)])
            self._entered[frame] = track
            self._unwound[track] = 0

    def _leave(self, frame: FrameType, here: Place) -> None:
        last = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        returns = last.startswith("RETURN")
        if frame in self._entered and (returns or not frame.f_code.co_flags & CO_GENERATOR):
            track = self._entered.pop(frame)
            track.pop(here)
            self._unwound[track] = 0 if returns else self._unwound[track] + 1  # by an exception
        if returns and (caller := frame.f_back) and id(caller.f_code) in self.functions:
            self.place = (*self.functions[id(caller.f_code)][:2], caller.f_lineno)
            self._is_new_line |= self._visits[self.place] <= 2

    def _discover(self, frame: FrameType) -> None:
        code, shared, variables = frame.f_code, frame.f_globals, self._variables
        names = {name: shared[name] for name in code.co_names if name in shared}
        own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}

        def get(name: str) -> Any:
            return (variables[id(code)] if name in own else shared).get(name)

        known = [look() for look in self._tracks.values()]
        start, wanted = self._maze and self._maze.start, self.job.follow
        for name, look in containers(names | dict(frame.f_locals), get, start):
            is_wanted = wanted is True or f".{wanted}." in f".{name}."
            if is_wanted and (id(code), name) not in self._tried:
                items = look()
                if not any(items is other for other in known):
                    self._tried.add((id(code), name))
                    self._tracks[Track(name, self._reader)] = look
                    known.append(items)

    def _prune(self) -> None:
        """End a run that is too long or stands still, and drop the tracks that cannot win."""
        tracks = [*self._calls.values(), *self._tracks]
        events = sum(len(track.events) for track in tracks)
        if events != self._last_change[0]:
            self._last_change = events, self.lines
        if events > MAX_EVENTS or self.lines - self._last_change[1] > 100_000 + self.job.lines // 4:
            self.limit = 0
        if self.lines & (self.lines - 1) or self.job.follow is not True:  # at each power of two
            return
        ranks = {track: track.rank() for track in tracks}
        has_winner = any(rank and all(rank[:3]) for rank in ranks.values())
        for track in list(self._tracks):
            is_junk = len(track.events) > 1 and not ranks[track] and self.lines > 4096
            if is_junk or (has_winner and track.is_rebound):
                del self._tracks[track]


def is_theirs(file: str) -> bool:
    """Is it the student's code, rather than Python's or a library's?"""
    return not file.startswith(_NOT_THEIRS)


@cache
def _is_small_method(code: CodeType) -> bool:
    """Is it a method like `push`, for which the line to light is the one that called it?"""
    is_method = "." in code.co_qualname.rpartition("<locals>.")[2] and code.co_argcount > 0
    loops = any("BACKWARD" in step.opname for step in dis.get_instructions(code))
    lines = {line for _, _, line in code.co_lines()}
    calls_itself = code.co_name in code.co_names and code.co_argcount > 1 and len(lines) > 3
    return is_method and not loops and not calls_itself and len(lines) <= 8
