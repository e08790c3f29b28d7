"""The places in a program's text that have a probe, and the events that those have noted."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple

MAX_OPERANDS = 3
_numbers = count(0, MAX_OPERANDS + 2)  # a test also takes one for False, and one for each operand
# What is remarked at each: the container that a `for` loop begins to go through, or its length;
# the subject of a `match`; that a `case` has matched; the item that a comprehension leaves out,
# with the index of the test that decided; and the result that `functools.cache` gives at once.
RemarkKind = Literal["loop", "subject", "match", "left out", "cached"]


class Span(NamedTuple):
    """Where an expression stands. Lines count from 1, and columns are characters from 0."""

    file: str
    line: int
    column: int
    last_line: int
    end_column: int


@dataclass(eq=False)
class Site:
    """A part of a test, a lookup such as `grid[row][col]`, or the place of a remark."""

    kind: Literal["test", "read", "store"] | RemarkKind
    text: str  # as the program has it. For a lookup, only the owner, if that is a name.
    span: Span | None = None
    number: int = field(default_factory=_numbers.__next__)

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
    """For a test, `values` are its operands. For a lookup, they are its owner and two indexes."""

    site: Site
    holds: bool
    values: list[Any]


class ProbeLog:
    """All that the probes noted, in order. Event `i` has the three values from `3 * i` on."""

    def __init__(self) -> None:
        self.sites = {MAZE_LOOKUP.number: MAZE_LOOKUP}
        self.numbers = array("I")  # of each event's site, and one more for a test that fails
        self.values: list[Any] = []
        self.first_of_step = array("I")
        # For the number of each site, by turns: how many steps there were, and what it remarked.
        self.remarks: dict[int, list[Any]] = defaultdict(list)

    def __getitem__(self, index: int) -> ProbeEvent:
        number = self.numbers[index]
        holds = number in self.sites
        site = self.sites[number if holds else number - 1]
        return ProbeEvent(site, holds, self.values[3 * index : 3 * index + 3])

    def indexes(self, first_step: int, last_step: int) -> range:
        """The indexes of the events of some steps."""
        starts, end = self.first_of_step, len(self.numbers)
        first = starts[first_step] if first_step < len(starts) else end
        return range(first, starts[last_step + 1] if last_step + 1 < len(starts) else end)

    def of_step(self, step: int) -> Iterator[ProbeEvent]:
        """What was noted between a step and the next."""
        return map(self.__getitem__, self.indexes(step, step))
