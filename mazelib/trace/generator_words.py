"""The narration of the generators. Most of its text is in generator_words.toml."""

from dataclasses import replace

from ..core.maze import Cell, MazeError
from ..core.measures import find_regions
from .maze_trace import MazeState
from .narration import Narration, StepKind, read_narration


def narration_of(algorithm: str, pick: str | None, has_loops: bool) -> Narration:
    """Return a generator's narration for these options."""
    words = read_narration("generator_words.toml", algorithm)
    if words is None:
        raise MazeError(f"generator_words.toml needs a table [{algorithm}].")
    groups = {"region": _regions, "run": _run, "picked": _picked}.get(words.group_label)
    words = replace(words, closing_line="open the exit", groups=groups)
    if pick is not None:
        words = replace(words, title=f"{words.title} ({pick})")
    if has_loops:
        loop = StepKind("open", len(words.source), "Open the wall at {cell}, which makes a loop.")
        source = [*words.source, "open some more walls, to make loops"]
        words = replace(words, source=source, kinds={**words.kinds, "loop": loop})
    return words


def _regions(state: MazeState, _: int) -> list[list[Cell]]:
    """Return the open areas that hold a room.

    An entrance that no room has reached yet is not one.
    """
    regions = find_regions(state.grid)
    return [cells for cells in regions if any(row % 2 == col % 2 == 1 for row, col in cells)]


def _run(state: MazeState, rooms: int) -> list[list[Cell]]:
    """Return the run that ends at the step's room. The step recorded how many rooms it has."""
    row, col = state.cell
    return [[(row, col - back) for back in range(2 * rooms - 1)]] if rooms else []


def _picked(state: MazeState, index: int) -> list[list[Cell]]:
    """Return the room that was picked. A step that digs recorded its index in the list."""
    if state.action == "pop":
        return [[state.cell]]
    if state.action == "push" and state.step > 0:
        return [[state.trace[state.pushed_at[index]].cell]]
    return []
