"""Say what a search was seen to do at its first wrong step, where the mistake has no name."""

from ..core.measures import manhattan
from ..trace.maze_trace import MazeTrace
from .trials import Trial


def describe_step(trace: MazeTrace, step: int | None, trial: Trial) -> str:
    """What is wrong with the push or the pop at this step."""
    if step is None:
        return ""
    return _wrong_push(trace, step) if trace[step].change > 0 else _wrong_pop(trace, step, trial)


def _wrong_push(trace: MazeTrace, step: int) -> str:
    cell, below = trace[step].cell, trace[step - 1].frontier if step else []
    if cell in below:
        return f"It pushed {cell}, which was on its stack already."
    if trace.maze.goal in below:
        return f"It got to the goal, but then went on to {cell}."
    if trace.stack_is_route and below and manhattan(below[-1], cell) != 1:
        return f"It pushed {cell} onto {below[-1]}, which is not its neighbor."
    return ""


def _wrong_pop(trace: MazeTrace, step: int, trial: Trial) -> str:
    maze, state = trace.maze, trace[step]
    if state.cell == maze.goal:
        if maze.goal in trial.cells:
            return ""  # it popped the goal into its result, which is no fault
        return "It got to the goal, but then took the goal off its stack."
    untried = [near for near in maze.neighbors(state.cell) if near not in state.visited]
    if not untried:
        return ""
    if not trace.stack_is_route and untried[0] not in trace[-1].visited:
        return f"It took {state.cell} out, and never pushed its neighbor {untried[0]}."
    return f"It took {state.cell} out before it had pushed the neighbor {untried[0]}."
