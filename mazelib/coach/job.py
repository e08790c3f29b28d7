"""The plain data that passes between the notebook and the process that runs a student's code."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..maze import Cell

READY = "ready"  # the process says this when it can take the next job
Place = tuple[str, int, int]  # a file, the first line of a function in it, and a line
Event = tuple[int, Cell, Place]  # ENTERS or LEAVES, the cell, and the line that did it


class Job(NamedTuple):
    """One call, on a fresh copy of the student's function."""

    kind: Literal["search", "dig", "calls"]
    subject: Any  # a Maze; or rows, cols and a seed; or series of calls to make on a stack
    lines: int  # it is stopped after this many
    follow: bool | str = False  # whether to follow its containers, or the name of the one
    before: tuple[Any, ...] = ()  # subjects to call the same copy on first
    forget: bool = False  # whether to empty whatever those calls filled
    depth: int = 3000  # the recursion limit
    chance: int = 0  # the seed of the global random generators


class Followed(NamedTuple):
    """What went into and out of one container, or one recursive function."""

    name: str
    events: list[Event]
    is_calls: bool
    rank: tuple[bool, bool, bool, int]  # begins at an end, pops, stays one object, and a score

    @property
    def variable(self) -> str:
        """The name that the student knows it by."""
        return self.name.removeprefix("self.").split(".")[0]


@dataclass
class Run:
    """What came of a Job."""

    ending: Literal["returned", "crashed", "stopped"]
    why: str = ""  # for a crash or a stop: "raised IndexError (…)", "never ended"
    error: str = ""  # the exception's class
    place: Place | None = None  # the last line that ran
    value: Any = None  # cells or rows; None for no path; False for anything else
    shown: str = ""  # the value, shortened for a message
    printed: str = ""
    lines: int = 0
    used_library: bool = False
    recursed: bool = False
    followed: list[Followed] = field(default_factory=list)  # the likeliest stack first
    asked: list[Cell] = field(default_factory=list)  # the cells whose neighbors it asked for
    functions: list[Place] = field(default_factory=list)  # those that ran
