"""The functions that an assignment's tests call. Stored courses use these names, so they stay.

Each function shows feedback and returns the points. Grading reads them from `given`.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

from IPython.display import display

from ..checking.against import CasesReport, Groups, check_against
from ..checking.check import check
from ..checking.equality import agree
from ..checking.mistakes import MISTAKES
from ..checking.report import MEASURE_NOTE, Report
from ..checking.search_task import UNKNOWN_NOTE
from ..core.maze import Maze
from ..running.values import to_plain
from .personal import plain_id, student_dig, student_maze

__all__ = [
    "for_cases",
    "for_code",
    "for_report",
    "for_trace",
    "student_dig",
    "student_maze",
    "whose",
]
NOTE = "application/vnd.mazelib.note+json"  # an output that only the instructor's report reads
LINE_LENGTH = 90  # nbgrader's feedback page cuts longer lines off
# Shares of the points for an answer that fails.
SHARE_FOR_SMALL_MISTAKE = 0.5
MAX_PARTIAL_SHARE = 0.75
MAX_SHARE_IF_NOT_DEPTH_FIRST = 0.25
# Up to format 3, these earn half: a working search, with one mistake that spoils nearly every maze.
_SMALL_MISTAKES = {"reversed_path", "missing_endpoint", "marks_all_neighbors"}
# Kinds of case that an answer can get right without doing the work.
_EASY = {"no path", "start is goal", "a second call", "follows rng", "two stacks", "depth first"}
_EASY_IN_FORMAT_2 = _EASY | {"no detour", "nothing to mend", "nothing to take back"}
# What the instructor is told, for each note of a report that makes the marks uncertain.
_WARNINGS = {
    UNKNOWN_NOTE: "The check could not tell whether a search is depth first, so it lost no points.",
    MEASURE_NOTE: "An answer calls ml.measure. See that it only checks its result with it.",
}

given: list[tuple[float, float]] = []  # during grading: what each call gave, and out of how much
marking = 4  # grading sets it to the course format whose rules the assignment follows


class MistakeNote(NamedTuple):
    """A failed test's entry for the class report. The fields are keys in graded notebooks."""

    mistake: str | None
    maze: str | None
    message: str = ""
    summary: str = ""  # a sentence on the kind of mistake


def whose(typed_id: str | int) -> str | int:
    """Return the student's id: their folder's name during grading, and otherwise what they typed.

    >>> whose("ada")
    'ada'
    """
    return Path.cwd().parent.name if _is_grading() else typed_id


def for_code(points: float, function: object, task: str, mazes: Iterable[Maze] = ()) -> float:
    """Check a function with `check`, show the report, and return the points.

    >>> for_code(2, lambda maze: ..., "dfs")
    ✗ Not yet. There is no answer here yet. Write it, and run the cell again.
    0.0
    """
    return for_report(points, check(function, task, mazes))


def for_cases(
    points: float,
    function: object,
    reference: Callable[..., object],
    cases: Groups,
    *,
    same: Callable[[Any, Any], bool] = agree,
    seconds: float = 3,
    easy: Iterable[str] = (),
    forbid: Iterable[str] = (),
    recursive: bool | None = None,
) -> float:
    """Compare a function with a reference. Each right group of cases earns an equal share.

    >>> for_cases(2, lambda x: x, lambda x: abs(x), {"plus": [1, 2], "minus": [-30, -4]})
    ✗ Not yet. `<lambda>` returned -4, but should return 4. The case is from the group “minus”:
        x = -4
    1.0
    """
    report = check_against(
        function,
        reference,
        cases,
        same=same,
        forbid=forbid,
        recursive=recursive,
        seconds=seconds,
        easy=easy,
    )
    _show(report)
    return _give(points, report.share if isinstance(report, CasesReport) else 0)


def for_report(points: float, report: Report | Sequence[Report], picture: bool = True) -> float:
    """Show a report and return its points. Without `picture`, a mistake is only named.

    With a list of reports on one answer, the lowest share counts, and the first failure is shown.
    """
    reports = [report] if isinstance(report, Report) else report
    shown = next((report for report in reports if not report.passed), reports[-1])
    if not picture and shown.maze is not None and shown.mistake in MISTAKES:
        sentence = describe_mistake(shown.mistake)
        shown = replace(shown, message=sentence, maze=None, trace=None, step=None)
    _show(shown)
    if _is_grading():
        for remark in _WARNINGS.keys() & {remark for report in reports for remark in report.notes}:
            display(note(look=_WARNINGS[remark]), raw=True)
    return _give(points, min(map(_share, reports)))


def for_trace(
    points: float,
    answers: Sequence[object],
    key: Callable[[str | int], Sequence[object]],
    typed_id: str | int,
) -> float:
    """Mark answers worked by hand, with equal points for each. `key(id)` gives the right ones.

    >>> for_trace(2, [(1, 1), 5], lambda student: [(1, 1), 7], "ada")
    Part 1: right.
    Part 2: you wrote 5, but it is 7.
    1.0
    """
    student = whose(typed_id)
    expected = key(student)
    answers = list(map(to_plain, answers))
    while len(answers) < len(expected):
        answers.append(...)  # a missing answer counts as a blank one
    for part, (answer, right_answer) in enumerate(zip(answers, expected), 1):
        if agree(answer, right_answer):
            _print_wrapped(f"Part {part}: right.")
        elif answer is ...:
            _print_wrapped(f"Part {part}: no answer, but it is {right_answer}.")
        else:
            _print_wrapped(f"Part {part}: you wrote {answer!r:.300}, but it is {right_answer}.")

    def points_by(right_answers: Sequence[object]) -> float:
        return round(points * sum(map(agree, answers, right_answers)) / len(right_answers), 2)

    earned = points_by(expected)
    if plain_id(typed_id) != plain_id(student) and any(answer is not ... for answer in answers):
        is_usable = isinstance(typed_id, str | int) and plain_id(typed_id) != ""
        with_typed_id = points_by(key(typed_id)) if is_usable else 0
        _print_wrapped(
            f"You typed the id {typed_id!r:.100}, but handed in as {student!r}. Each id has "
            "its own question. Your instructor has been told, and will look at this by hand."
        )
        warning = (
            f"Typed the id {typed_id!r:.100}. The hand trace earns {earned:g} on their own "
            f"question, and would earn {with_typed_id:g} on that id's."
        )
        display(note(look=warning), raw=True)
    return _give(points, sum(map(agree, answers, expected)) / len(expected))


def describe_mistake(name: str) -> str:
    """Return the sentence for one of `check`'s mistakes. A failed group of cases has none."""
    return MISTAKES[name].message if name in MISTAKES else ""


def note(**facts: object) -> dict[str, object]:
    """Return an output for the instructor's report. Its plain text is empty, so pages hide it."""
    return {NOTE: facts, "text/plain": ""}


def _show(report: Report) -> None:
    """Display a report. During grading, also leave a note on its mistake for the class report."""
    if not _is_grading():
        display(report)
        return
    # Feedback is a web page, with no kernel behind it for a player.
    # What an answer prints is left out, since that could be the hidden cases that it has seen.
    _print_wrapped(str(replace(report, step=None, printed="")))
    if report.maze is not None and report.trace is None and not report.marked:
        display(report.maze)
    elif report.maze is not None:
        from ..view.plot import to_output  # Matplotlib is slow to load, and right answers need none

        shown = report.maze if report.trace is None else report.trace[report.step or 0]
        display(to_output(shown, report.marked), raw=True)
    if not report.passed and not report.is_unanswered:
        maze = None if report.maze is None else str(report.maze)
        mistake = MistakeNote(report.mistake, maze, report.message, _summary(report))
        display(note(**mistake._asdict()), raw=True)


def _summary(report: Report) -> str:
    """Return the sentence under which the class report counts a failed report."""
    if isinstance(report, CasesReport):
        return report.summary
    if report.mistake == "other" and not report.hint and report.maze is None:
        return report.message  # it was refused, as for a call to the library's solver
    sentence = describe_mistake(report.mistake or "")
    was_stopped = report.trace is not None and report.trace.outcome == "stopped"
    return f"{sentence} It never ends." if was_stopped else sentence


def _give(points: float, share: float) -> float:
    """Return this share of the points. During grading, also add them to `given`."""
    earned = float(points) if share == 1 else round(float(points * share), 2)
    if _is_grading():
        given.append((earned, float(points)))
    return earned


def _share(report: Report) -> float:
    """Return the share of the points: 1 for a pass, or a part for the kinds that were right."""
    if report.passed:
        return 1.0
    if isinstance(report, CasesReport) and marking >= 3:
        return report.share
    if report.mistake in _SMALL_MISTAKES and marking <= 3:
        return SHARE_FOR_SMALL_MISTAKE
    easy = _EASY if marking >= 3 else _EASY_IN_FORMAT_2
    if not any(is_right for kind, is_right in report.results.items() if kind not in easy):
        return 0.0
    if report.mistake == "marks_all_neighbors":  # every path is right, and it does use a stack
        return SHARE_FOR_SMALL_MISTAKE
    most = MAX_PARTIAL_SHARE if _is_depth_first(report) else MAX_SHARE_IF_NOT_DEPTH_FIRST
    results = dict(report.results)
    if report.task == "dfs" and marking >= 4:  # so that the number of kinds is always the same
        results["depth first"] = _is_depth_first(report)
    return most * sum(results.values()) / len(results)


def _is_depth_first(report: Report) -> bool:
    """Return whether a search was depth first, if the task asked for that.

    The order shows only in mazes with a choice of routes. A search that fails on those does not
    count as depth first, or else a bug could raise the mark of a breadth-first search.
    """
    if report.task != "dfs" or marking <= 3:
        return report.results.get("depth first", True)
    return all(report.results.get(kind) for kind in ("depth first", "loops", "open areas"))


def _is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _print_wrapped(text: str) -> None:
    for line in text.split("\n"):
        print(fill(line, LINE_LENGTH))
