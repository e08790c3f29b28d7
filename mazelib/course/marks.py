"""What an assignment's test cells call. Course folders depend on these names, so they stay.

Each function shows feedback and returns the points, which nbgrader reads as partial credit.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from textwrap import fill
from typing import Any

from IPython.display import display

from ..coach.checking.check import check
from ..coach.checking.report import Report
from ..maze import Maze
from ..view.plot import to_png
from .personal import plain_id, student_dig, student_maze

__all__ = ["for_code", "for_trace", "student_dig", "student_maze", "whose"]
NOTE = "application/vnd.mazelib.note+json"  # an output that only the instructor's report reads
_EASY = {"no path", "start is goal", "a second call", "follows rng", "two stacks", "depth first"}


def whose(typed_id: str | int) -> str | int:
    """The student's id: their folder's name during grading, and otherwise what they typed.

    >>> whose("ada")
    'ada'
    """
    return Path.cwd().parent.name if _is_grading() else typed_id


def for_code(points: float, function: Any, task: str, mazes: Iterable[Maze] = ()) -> float:
    """Mark a function with `check`.

    >>> for_code(2, lambda maze: ..., "dfs")
    ✗ Not yet. There is no answer here yet. Write it, and run the cell again.
    0.0
    """
    report = check(function, task, mazes)
    if _is_grading():  # feedback is a web page, with no kernel behind it for a player
        report.step, at = None, report.step
        _say(str(report))
        shown = report.maze if report.trace is None or at is None else report.trace[at]
        if shown is not None:
            display({"image/png": to_png(shown, report.marked)}, raw=True)
        if report.hint and not report.is_unanswered:  # a missing answer is no mistake to count
            maze = None if report.maze is None else str(report.maze)
            _note(mistake=report.mistake, maze=maze)
    else:
        display(report)
    return round(points * _share(report), 2)


def for_trace(
    points: float, answers: list[Any], key: Callable[[Any], list[Any]], typed_id: Any
) -> float:
    """Mark answers worked by hand, with equal points for each. `key(id)` gives the right ones.

    >>> for_trace(2, [(1, 1), 5], lambda student: [(1, 1), 7], "ada")
    Part 1: right.
    Part 2: you wrote 5, but it is 7.
    1.0
    """
    student = whose(typed_id)
    expected = key(student)
    right = _compare(answers, expected)
    for part, (answer, truth, is_right) in enumerate(zip(answers, expected, right), 1):
        wrote = "no answer" if answer is ... else f"you wrote {answer!r:.300}"
        _say(f"Part {part}: {'right' if is_right else f'{wrote}, but it is {truth}'}.")
    earned = round(points * sum(right) / len(expected), 2)
    if plain_id(typed_id) != plain_id(student) and any(answer is not ... for answer in answers):
        is_usable = isinstance(typed_id, str | int) and plain_id(typed_id)
        theirs = sum(_compare(answers, key(typed_id))) if is_usable else 0
        would = round(points * theirs / len(expected), 2)
        _say(
            f"You typed the id {typed_id!r}, but handed in as {student!r}, whose maze is another. "
            f"On the maze of {typed_id!r} you would have {would:g} of {points:g} points. "
            "Your instructor has been told, and will look at this by hand."
        )
        _note(
            look=f"Typed the id {typed_id!r}. The hand trace earns {earned:g} on their own "
            f"maze, and would earn {would:g} on that id's."
        )
    return earned


def _share(report: Report) -> float:
    """All for a pass. Otherwise up to three quarters, by the kinds of maze that went right."""
    if report.passed:
        return 1.0
    if report.mistake in ("reversed_path", "missing_endpoint", "marks_all_neighbors"):
        return 0.5  # a working search, with one slip that spoils nearly every maze
    if not any(is_right for kind, is_right in report.results.items() if kind not in _EASY):
        return 0.0
    most = 0.25 if report.results.get("depth first") is False else 0.75
    return most * sum(report.results.values()) / len(report.results)


def _compare(answers: list[Any], expected: list[Any]) -> list[bool]:
    def plain(value: Any) -> Any:  # a list is as good as a tuple or a Stack
        is_many = isinstance(value, Iterable) and not isinstance(value, str)
        return [plain(item) for item in value] if is_many else value

    return [bool(plain(answer) == plain(truth)) for answer, truth in zip(answers, expected)]


def _is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _say(text: str) -> None:
    """Print in short lines, because nbgrader's feedback page cuts long ones off."""
    for line in text.split("\n"):
        print(fill(line, 90))


def _note(**facts: Any) -> None:
    display({NOTE: facts}, raw=True)
