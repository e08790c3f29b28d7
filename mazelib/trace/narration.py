"""How a run is put into words: its pseudocode, and the reason for each kind of step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ..maze import Cell

if TYPE_CHECKING:
    from .trace import State

Container = Literal["stack", "queue", "heap", "list"]
ENTERS, LEAVES = +1, -1


@dataclass(frozen=True)
class StepKind:
    """One kind of step, such as "push an open neighbor".

    A `reason` is text in which {cell} and {value} are filled in, or a function of the state and
    of the number that the step recorded.
    """

    action: str
    line: int  # the index of the line of source to light
    reason: "str | Callable[[State, int], str]"
    change: int = 0  # ENTERS or LEAVES, if the step's cell enters or leaves the container
    is_dead_end: bool = False  # does the step give its cell up?


@dataclass(frozen=True)
class Narration:
    """All the words of one algorithm."""

    title: str
    source: Sequence[str]
    # By the name that the algorithm yields. "start" and "goal", if they are here, stand in for
    # the first step and for a last step that reaches a goal.
    kinds: Mapping[str, StepKind] = field(default_factory=dict)
    container: Container | None = None
    container_label: str = ""  # where "Stack" or "Queue" is not enough
    stack_is_route: bool = False  # does each entry of the stack lead on from the one below it?
    closing_line: str = ""  # a line after `source`, which the last step lights
    value_name: str = ""  # what a step's number is, such as "distance", if the player shows it
    note: "Callable[[State, int], str] | None" = None  # a few words on state.frontier[i]
    group_label: str = ""
    groups: "Callable[[State, int], list[list[Cell]]] | None" = None
