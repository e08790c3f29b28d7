"""Say which line took a search's first wrong step, and on what values, where it has no name."""

import linecache
from functools import partial
from textwrap import shorten

from ..running.job import Run
from ..trace.maze_trace import MazeTrace
from ..watching.interpret.observation import observation
from .odd_change import OddChangeFinder
from .steps import first_broken_rule
from .trials import SearchTester, Trial

LONGEST_LINE = 80


def describe_step(
    tester: SearchTester, trial: Trial, trace: MazeTrace, step: int | None
) -> list[str]:
    """Return sentences on the wrong push or pop or, with no such step, on how the run ended."""
    rule = None if step is None else first_broken_rule(trace, trial)
    run = tester.observed_run(trial.maze)
    stack = observation(run).stack
    if run.error == "NameError":  # the error says it all
        return []
    if stack is None or (rule is None and run.ending == "stopped"):
        return _ending(run)
    if rule is None:
        return _odd_change(tester, trial, stack.variable) + _ending(run)
    _, _, place, reason = stack.events[rule.step]
    sentences = [f"Line {_number_and_text(place.file, place.line)} {rule.words}."]
    if reason:
        sentences.append(f"The last condition before that: {reason}")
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
        sentences.append(f"The last condition: {seen.last_reason}")
    return sentences


def _number_and_text(file: str, line: int) -> str:
    """A line's number in its cell, and its text if Python has that."""
    text = shorten(linecache.getline(file, line), LONGEST_LINE, placeholder=" …")
    return f"{line}, `{text}`," if text else str(line)
