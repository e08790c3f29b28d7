"""Say which line took a search's first wrong step, and on what values, where it has no name."""

import linecache
from functools import partial
from textwrap import shorten

from ..core.measures import manhattan
from ..running.job import Run
from ..trace.maze_trace import MazeTrace
from ..watching.interpret.observation import observation
from .odd_change import OddChangeFinder
from .trials import SearchTester, Trial

LONGEST_LINE = 80


def describe_step(
    tester: SearchTester, trial: Trial, trace: MazeTrace, step: int | None
) -> list[str]:
    """Sentences on the push or the pop at this step or, with no step, on how the run ended."""
    run = tester.observed_run(trial.maze)
    stack = observation(run).stack
    if run.error == "NameError":  # the error says it all
        return []
    if stack is None or (step is None and run.ending == "stopped"):
        return _ending(run)
    if step is None:
        return _odd_change(tester, trial, stack.variable) + _ending(run)
    change, _, place, reason = stack.events[step]
    deed = _wrong_push(trace, step) if change > 0 else _wrong_pop(trace, step, trial)
    sentences = [f"Line {_number_and_text(place.file, place.line)} {deed}."]
    if reason:
        sentences.append(f"The last test before that: {reason}")
    return sentences


def _odd_change(tester: SearchTester, trial: Trial, name: str) -> list[str]:
    found = tester.retry(trial.maze, observer=partial(OddChangeFinder, name)).run.observed
    if not found:
        return []
    file, line, words = found
    return [f"Line {_number_and_text(file, line)} {words}."]


def _ending(run: Run) -> list[str]:
    seen, sentences = observation(run), []
    # A crash has its line in the symptom already. A stop comes at any line, so name the test's.
    if run.ending == "returned" and (place := run.place):
        sentences.append(f"Line {_number_and_text(place.file, place.line)} was the last to run.")
    elif run.ending == "stopped" and (place := seen.last_place):
        sentences.append(f"Line {_number_and_text(place.file, place.line)} was still running.")
    if seen.last_reason:
        sentences.append(f"The last test: {seen.last_reason}")
    return sentences


def _number_and_text(file: str, line: int) -> str:
    """A line's number in its cell, and its text if Python has that."""
    text = shorten(linecache.getline(file, line), LONGEST_LINE, placeholder=" …")
    return f"{line}, `{text}`," if text else str(line)


def _wrong_push(trace: MazeTrace, step: int) -> str:
    cell, below = trace[step].cell, trace[step - 1].frontier if step else []
    if cell in below:
        return f"pushed {cell}, which was on its stack already"
    if trace.maze.goal in below:
        return f"went on to {cell}, though it had got to the goal"
    if trace.stack_is_route and below and manhattan(below[-1], cell) != 1:
        return f"pushed {cell} onto {below[-1]}, which is not its neighbor"
    return f"pushed {cell}"


def _wrong_pop(trace: MazeTrace, step: int, trial: Trial) -> str:
    maze, state = trace.maze, trace[step]
    if state.cell == maze.goal and maze.goal not in trial.cells:
        return f"took the goal, {state.cell}, off its stack"
    untried = [near for near in maze.neighbors(state.cell) if near not in state.visited]
    if state.cell == maze.goal or not untried:
        return f"took {state.cell} out"
    if not trace.stack_is_route and untried[0] not in trace[-1].visited:
        return f"took {state.cell} out, and never pushed its neighbor {untried[0]}"
    return f"took {state.cell} out before it had pushed the neighbor {untried[0]}"
