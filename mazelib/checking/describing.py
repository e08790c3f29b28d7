"""Describe a search's first wrong step, with its line and values, when no named mistake fits."""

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
    if run.error == "NameError":  # the error's own message is enough
        return []
    if stack is None or (rule is None and run.ending == "stopped"):
        return _describe_ending(run)
    if rule is None:
        return _describe_odd_change(tester, trial, stack.variable) + _describe_ending(run)
    _, _, place, reason = stack.events[rule.step]
    sentences = [f"Line {_number_and_text(place.file, place.line)} {rule.description}."]
    if reason:
        sentences.append(f"The last condition before that: {reason}")
    return sentences


def _describe_odd_change(tester: SearchTester, trial: Trial, name: str) -> list[str]:
    """Return a sentence on a line that changed the stack without a push or a pop, if any did."""
    found = tester.retry(trial.maze, observer=partial(OddChangeFinder, name)).run.observed
    if not found:
        return []
    file, line, description = found
    return [f"Line {_number_and_text(file, line)} {description}."]


def _describe_ending(run: Run) -> list[str]:
    """Return sentences on the last line and the last condition of a run."""
    seen, sentences = observation(run), []
    # A crash's line is in the symptom. A stop can come anywhere, so name the last condition's line.
    if run.ending == "returned" and (place := run.place):
        sentences.append(f"Line {_number_and_text(place.file, place.line)} was the last to run.")
    elif run.ending == "stopped" and (place := seen.last_place):
        sentences.append(f"Line {_number_and_text(place.file, place.line)} was still running.")
    if seen.last_reason:
        sentences.append(f"The last condition: {seen.last_reason}")
    return sentences


def _number_and_text(file: str, line: int) -> str:
    """Return a line's number in its cell, and its text if that is available."""
    text = shorten(linecache.getline(file, line), LONGEST_LINE, placeholder=" …")
    return f"{line}, `{text}`," if text else str(line)
