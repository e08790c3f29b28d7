"""The words and the bits of HTML that every view of a run uses."""

from html import escape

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


def panel(title: str, about: str, rows: list[str], min_lines: int = 0) -> str:
    """A heading over some rows of HTML. It keeps room for `min_lines`, so that it does not jump."""
    heading = f"<div><b>{escape(title)}</b> <small>{about}</small></div>"
    return f'<div class="ml-box" style="--lines:{min_lines}">{heading}{"".join(rows)}</div>'


def more(count: int) -> str:
    """The row that stands for those that a panel leaves out."""
    return f'<div class="ml-more">⋮ {count:,} more</div>'
