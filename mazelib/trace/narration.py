"""The text that describes a run: its pseudocode, and the reason for each kind of step."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from ..core.generators import GENERATORS
from ..core.maze import Cell, MazeError
from ..core.solvers import SOLVERS

Container = Literal["stack", "queue", "heap", "list"]
ENTERS, LEAVES = +1, -1
# Both take a MazeState and a number. This module cannot name MazeState without an import cycle.
TextMaker = Callable[..., str]
GroupFinder = Callable[..., list[list[Cell]]]


@dataclass(frozen=True)
class StepKind:
    """One kind of step, such as "push an open neighbor".

    A `reason` is text in which {cell} and {value} are filled in, or a function of the state and
    of the number that the step recorded.
    """

    action: str
    line: int  # the index of the line of source to highlight
    reason: str | TextMaker = ""
    is_dead_end: bool = False  # does the step find its cell to be a dead end?
    removes_cell: bool = (
        False  # does its cell leave the container, although the action is no "pop"?
    )

    @property
    def change(self) -> int:
        """ENTERS or LEAVES, if the step's cell enters or leaves the container. Otherwise 0."""
        if self.action == "push":
            return ENTERS
        if self.action == "pop" or self.removes_cell:
            return LEAVES
        return 0


@dataclass(frozen=True)
class Narration:
    """The title, the pseudocode and the sentences of one algorithm."""

    title: str
    source: Sequence[str]
    # By the name that the algorithm yields. "start" and "goal", if they are here, stand in for
    # the first step and for a last step that reaches a goal.
    kinds: Mapping[str, StepKind] = field(default_factory=dict)
    container: Container | None = None
    container_label: str = ""  # where "Stack" or "Queue" is not enough
    stack_is_route: bool = False  # is each entry of the stack a neighbor of the one below it?
    line_numbers: Sequence[int] = ()  # for a student's code, as in its cell. A gap has 0.
    closing_line: str = ""  # a line after `source`, which the last step highlights
    found: str = "It returned a path of"  # a search's summary, before the number of cells
    no_path: str = "It returned no path."
    value_name: str = ""  # what a step's number is, such as "distance", if the player shows it
    note: TextMaker | None = None  # a few words on state.frontier[i]
    group_label: str = ""  # what a generator works with, such as "region"
    has_many_groups: bool = False  # are they all over the maze, each in a color of its own?
    groups: GroupFinder | None = None


@cache
def read_narration(file_name: str, algorithm: str) -> Narration | None:
    """Return an algorithm's narration from a TOML file in this folder, or None."""
    try:
        tables = tomllib.loads(Path(__file__).with_name(file_name).read_text(encoding="utf-8"))
        if algorithm not in tables:
            if unknown := tables.keys() - {*SOLVERS, *GENERATORS}:
                raise MazeError(f"{file_name} has a table [{min(unknown)}], but no [{algorithm}].")
            return None
        table = tables[algorithm]
        source = table.get("source", "").splitlines()
        kinds = {name: StepKind(**kind) for name, kind in table.get("kinds", {}).items()}
        narration = Narration(**table | {"source": source, "kinds": kinds})
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise MazeError(f"{file_name} has a mistake: {error}.") from None
    if mistake := _first_mistake(narration):
        raise MazeError(f"[{algorithm}] in {file_name} {mistake}.")
    return narration


def _first_mistake(narration: Narration) -> str | None:
    """Return a phrase that describes the first mistake in a narration's table, or None."""
    if narration.container not in (None, *get_args(Container)):
        return f"needs one of these as its container: {', '.join(get_args(Container))}"
    for name, kind in narration.kinds.items():
        if kind.line not in range(len(narration.source)):
            return f"has no line {kind.line}, for {name!r}"
        if kind.action in ("enqueue", "dequeue", "heappush", "heappop"):
            return f'needs "push" or "pop" as the action of {name!r}, whatever the container'
        for blank in re.findall(r"{\w*}", str(kind.reason)):
            if blank not in ("{cell}", "{value}"):
                return f"cannot fill in {blank}, only {{cell}} and {{value}}"
            if blank == "{value}" and not narration.value_name:
                return 'cannot fill in {value} without a line such as value_name = "distance"'
    return None
