"""The words that every view of a run uses."""

from ..trace.maze_trace import MazeTrace
from ..trace.narration import Container
from ..trace.trace import State
from ..trace.words import pluralize

LISTING_ORDERS: dict[Container, str] = {
    "stack": "top first",
    "queue": "front first",
    "heap": "lowest first",
    "list": "newest first",
}


def position(state: State) -> str:
    """Where a state is in its run. Every view counts this way, from step 0."""
    return f"step {state.step:,} of {len(state.trace) - 1:,}"


def ending(trace: MazeTrace) -> str:
    """A few words on how a run ended."""
    if trace.route is None:
        return trace.outcome.replace("_", " ")
    return f"route of {pluralize(len(trace.route), 'cell')}"
