"""The places in a program's source that have a probe, and the events that the probes record."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple

from .objects import Recorded

MAX_OPERANDS = 3
# Each site takes several numbers: one for True, one for False, and one for each operand.
new_site_number = count(0, MAX_OPERANDS + 2).__next__
LoggedKind = Literal[
    "loop",  # logs the collection that a `for` loop goes through, or its length
    "subject",  # logs the subject of a `match`
    "match",  # logs that a `case` has matched
    "left out",  # logs an item that a comprehension leaves out, and the index of the test's event
    "cached",  # logs the result that `functools.cache` returns without a call
]
SiteKind = Literal["test", "read", "store"] | LoggedKind


class Span(NamedTuple):
    """The position of an expression. Lines count from 1, and columns are characters from 0."""

    file: str
    line: int
    column: int
    last_line: int
    end_column: int


@dataclass(eq=False)
class Site:
    """A part of a test, a lookup such as `grid[row][col]`, or a place that logs a value."""

    kind: SiteKind
    text: str  # as the program has it. For a lookup, only the owner, if that is a name.
    span: Span | None = None
    number: int = field(default_factory=new_site_number)

    # Of a test:
    operands: list[str] = field(default_factory=list)
    siblings: list["Site"] = field(default_factory=list)  # the smallest parts of the whole test
    is_part: bool = True  # False inside `not (…)`, which is one part
    is_repeated: bool = False  # whether it is in a comprehension or a lambda
    fixes_operand: bool | None = None  # the outcome that tells the value, as True for `x is None`

    # Of a lookup:
    indexes: tuple[str, ...] = ()  # the text of each
    has_fixed_index: bool = False  # as in `moves[i][0]`


MAZE_LOOKUP = Site("read", "")  # `maze.is_open(cell)` or `maze.neighbors(cell)`


class ProbeEvent(NamedTuple):
    """One run of a site. `values` are a test's operands, or a lookup's container and indexes."""

    site: Site
    holds: bool
    values: list[Recorded]


class ProbeLog:
    """Every event of the probes, in order. Event `i` has the three values from `3 * i` on."""

    def __init__(self) -> None:
        self.sites = {MAZE_LOOKUP.number: MAZE_LOOKUP}
        self.numbers = array("I")  # of each event's site, and one more for a test that fails
        self.values: list[Recorded] = []
        self.first_of_step = array("I")
        # By site number, a flat list of pairs: the number of steps so far, and the logged value.
        self.logged: dict[int, list[Any]] = defaultdict(list)

    def __getitem__(self, index: int) -> ProbeEvent:
        number = self.numbers[index]
        holds = number in self.sites
        site = self.sites[number if holds else number - 1]
        return ProbeEvent(site, holds, self.values[3 * index : 3 * index + 3])

    def indexes(self, first_step: int, last_step: int) -> range:
        """Return the indexes of the events from one step to another, both included."""
        starts, end = self.first_of_step, len(self.numbers)
        first = starts[first_step] if first_step < len(starts) else end
        return range(first, starts[last_step + 1] if last_step + 1 < len(starts) else end)

    def of_step(self, step: int) -> Iterator[ProbeEvent]:
        """Return the events between a step and the next."""
        return map(self.__getitem__, self.indexes(step, step))
