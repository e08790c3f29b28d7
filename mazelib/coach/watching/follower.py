"""An observer that follows a student's containers."""

import dis
from collections import Counter, deque
from collections.abc import Callable
from functools import cache, partial
from inspect import CO_GENERATOR
from types import CodeType, FrameType
from typing import Any

from ...maze import Cell, Maze
from ..running.job import Observer, Place
from .containers import Getter, containers
from .entries import Reader
from .observation import Observation
from .track import Track

MAX_EVENTS = 1_000_000
_SEQUENCES = (list, deque)


def follower(subject: Maze | tuple[int, int], stack: str | None = None) -> Callable[[], Observer]:
    """The `observer` for a Job that searches a maze, or that digs one of a size."""
    return partial(Follower, subject, stack or True)


class Follower:
    """Follows every container that may be the stack, or only the one named `wanted`."""

    def __init__(self, subject: Maze | tuple[int, int], wanted: bool | str) -> None:
        self.wanted, self.wants_stop = wanted, False
        self.lines = 0
        self.place: Place | None = None
        self.functions: dict[int, Place] = {}
        self.asked: list[Cell] = []
        self._maze = subject if isinstance(subject, Maze) else None
        self._reader = Reader(self._maze, (0, 0) if isinstance(subject, Maze) else subject)
        rows, cols = subject.grid.shape if isinstance(subject, Maze) else subject
        self._patience = 475_000 + 40 * rows * cols  # lines in which no container changes
        self._variables: dict[int, Any] = {}  # of the latest call of each function
        self._visits: Counter[Place] = Counter()
        self._is_new_line = True
        self._last_change = 0, 0  # the events so far, and the lines that had run by then
        self._tried: set[tuple[int, str]] = set()
        self._tracks: dict[Track, Getter] = {}
        self._calls: dict[int, Track] = {}
        self._entered: dict[FrameType, Track] = {}
        self._unwound: Counter[Track] = Counter()

    def result(self) -> Observation:
        """Every container that may be the stack, the likeliest first."""
        tracks = [*self._calls.values(), *list(self._tracks)]
        tracks = [track for track in tracks if track.rank() or isinstance(self.wanted, str)]
        tracks.sort(key=lambda track: track.rank() or (False, False, False, 0), reverse=True)
        found = [track.followed(self._unwound[track]) for track in tracks]
        followed = [one for one in found if one.events]
        return Observation(followed, self.asked[:], list(self.functions.values()))

    def on_neighbors(self, cell: Any) -> None:
        """Note a cell whose neighbors were asked for."""
        if len(self.asked) < 1000 and (read := self._reader.read(cell, ((), 0, 1, "row, col"))):
            self.asked.append(read)

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Catch up with the containers, or note a new call."""
        code = frame.f_code
        if event != "call":
            if id(code) in self.functions:
                self._follow(frame, event)
        elif code.co_name[0] != "<" and not _is_small_method(code):
            first = code.co_firstlineno
            self.functions[id(code)] = Place(code.co_filename, first, first)
            if frame not in self._entered:  # a generator is "called" again each time it resumes
                self._enter(frame)

    def _follow(self, frame: FrameType, event: str) -> None:
        self.lines += 1
        code = frame.f_code
        here = Place(code.co_filename, code.co_firstlineno, frame.f_lineno or code.co_firstlineno)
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

    def _enter(self, frame: FrameType) -> None:
        code = frame.f_code
        track = self._calls.get(id(code))
        if track is None and self.wanted in (True, code.co_name):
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
            self.place = Place(*self.functions[id(caller.f_code)][:2], caller.f_lineno)
            self._is_new_line |= self._visits[self.place] <= 2

    def _discover(self, frame: FrameType) -> None:
        code, shared, variables = frame.f_code, frame.f_globals, self._variables
        names = {name: shared[name] for name in code.co_names if name in shared}
        own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}

        def get(name: str) -> Any:
            return (variables[id(code)] if name in own else shared).get(name)

        known = [look() for look in self._tracks.values()]
        start, wanted = self._maze.start if self._maze else None, self.wanted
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
        if events > MAX_EVENTS or self.lines - self._last_change[1] > self._patience:
            self.wants_stop = True
        if self.lines & (self.lines - 1) or self.wanted is not True:  # at each power of two
            return
        ranks = {track: track.rank() for track in tracks}
        has_winner = any(rank and all(rank[:3]) for rank in ranks.values())
        for track in list(self._tracks):
            is_junk = len(track.events) > 1 and not ranks[track] and self.lines > 4096
            if is_junk or (has_winner and track.is_rebound):
                del self._tracks[track]


@cache
def _is_small_method(code: CodeType) -> bool:
    """Is it a method like `push`, for which the line to light is the one that called it?"""
    is_method = "." in code.co_qualname.rpartition("<locals>.")[2] and code.co_argcount > 0
    loops = any("BACKWARD" in step.opname for step in dis.get_instructions(code))
    lines = {line for _, _, line in code.co_lines()}
    calls_itself = code.co_name in code.co_names and code.co_argcount > 1 and len(lines) > 3
    return is_method and not loops and not calls_itself and len(lines) <= 8
