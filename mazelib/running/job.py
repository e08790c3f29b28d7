"""The data that passes between the notebook and the process that runs a student's code."""

from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any, Literal, NamedTuple, Protocol

from .values import short_repr

READY = "ready"  # the child sends this when it can take the next job
NEVER_ENDED = "never ended"
UNCOUNTED = 0  # as `max_lines`: the code runs at its full speed


class Location(NamedTuple):
    """A line of the student's code."""

    file: str
    first_line: int  # of the function that it is in
    line: int


class Observer(Protocol):
    """An object that gets the events of the student's function, in the child process."""

    wants_stop: bool  # once this is true, the run is stopped at its next line

    def on_event(self, frame: FrameType, event: str, arg: object) -> None:
        """Handle a "call", "line", "return" or "exception" event of the student's own code."""

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Handle a call that the student's code makes to `Maze.neighbors` or `Maze.is_open`."""

    def result(self) -> object:
        """Return what was observed, as data that `messages.py` can encode.

        Another thread may call this while the student's function is still running.
        """


class Load(NamedTuple):
    """The function for the jobs that follow, and the folders from which it imports."""

    pickled_function: bytes
    path: list[str]


@dataclass(frozen=True)
class Job:
    """One call of a fresh copy of the student's function, and its limits."""

    arguments: tuple[Any, ...] = ()
    driver: Callable[..., object] | None = None  # if given, driver(function, *arguments) is called
    before: Callable[[Any], None] | None = None  # it is called first, with the same copy
    observer: Callable[[], Observer] | None = None
    max_lines: int = 2_000_000
    seconds: float = 3  # of processor time, so that a busy machine changes no result
    megabytes: int = 500
    recursion_limit: int = 3000
    seed: int = 0  # of the global random generators
    # If given, server(function, receive, send) is called, and the parent makes each call itself.
    server: Callable[..., object] | None = None
    forbid: tuple[str, ...] = ()  # names such as "itertools.permutations": see `forbidding.py`


@dataclass
class Run:
    """The result of a Job: how the call ended, and what was recorded about it."""

    ending: Literal["returned", "crashed", "stopped"]
    why: str = ""  # for a crash or a stop, such as "raised IndexError (…)" or "never ended"
    error: str = ""  # the name of the exception's class
    place: Location | None = None  # the last line that ran
    value: Any = None  # what it returned, as plain data
    printed: str = ""
    changed_arguments: bool = False
    lines: int = 0
    used_library: bool = False  # whether it called our own solvers or generators
    used_measure: bool = False  # whether it called `measure`, with which it may check its result
    forbidden: tuple[str, ...] = ()  # the names in the job's `forbid` that it called
    recursed: bool = False
    observed: Any = None  # the result of the job's observer

    @property
    def shown(self) -> str:
        """The value, shortened for a message."""
        return short_repr(self.value)
