"""The words that every view of a run uses."""

from collections.abc import Sequence

from ..core.maze import Cell, Maze
from ..core.measures import Measures
from ..trace.maze_trace import MazeTrace
from ..trace.narration import Container
from ..trace.trace import State, Trace
from ..trace.words import pluralize

LISTING_ORDERS: dict[Container, str] = {
    "stack": "top first",
    "queue": "front first",
    "heap": "lowest first",
    "list": "newest first",
}
OPERATIONS: dict[Container, tuple[str, str]] = {
    "stack": ("push", "pop"),
    "queue": ("enqueue", "dequeue"),
    "heap": ("insert", "remove"),
    "list": ("add", "remove"),
}


def position(state: State) -> str:
    """Return a string such as "step 3 of 28". Every view counts from step 0."""
    return f"step {state.step:,} of {len(state.trace) - 1:,}"


def ending(trace: MazeTrace) -> str:
    """Return a few words on how a run ended."""
    if trace.route is None:
        return trace.outcome.replace("_", " ")
    return f"path of {pluralize(len(trace.route), 'cell')}"


def alt_text(thing: Maze | Measures | Trace | State, marked: Sequence[Cell] = ()) -> str:
    """Return the text that a screen reader says in place of a picture."""
    if isinstance(thing, Maze):
        goals = pluralize(len(thing.goals), "goal")
        if len(thing.goals) == 1:
            goals = f"its goal at {thing.goal}"
        text = f"A {thing.rows} by {thing.cols} maze with its start at {thing.start} and {goals}."
    elif isinstance(thing, Measures):
        text = f"{alt_text(thing.maze)} Each cell is darker the more moves it is from the start."
    elif isinstance(thing, Trace):
        text = f"{thing.title}, {position(thing[-1])}. {thing.summary}"
    else:
        text = f"{thing.trace.title}, {position(thing)}. {thing.explanation}"
    if marked:
        first = ", ".join(map(str, marked[:5]))
        text += f" A ring marks {pluralize(len(marked), 'cell')}, beginning with {first}."
    return text
