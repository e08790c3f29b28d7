"""Check a function of any signature, against a reference solution or with a judge."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pprint import pformat
from textwrap import indent
from typing import Any

from ..core.maze import Maze, MazeError
from ..running.arguments import require_function
from ..running.blanks import is_blank
from ..running.faults import how_it_failed
from ..running.forbidding import find
from ..running.job import Job, Run
from ..running.pickling import name_of, uses
from ..running.runner import Runner
from ..running.values import describe, is_plain, short_repr, to_plain
from ..trace.words import pluralize
from .cases import Case, CaseResults, Failure, run_cases
from .equality import agree
from .mistakes.base import OTHER
from .report import LIBRARY_USED, MEASURE_NOTE, NO_ANSWER, Report

# A case is a tuple of arguments, or else one argument. Cases may be divided into named groups.
Groups = Mapping[str, Iterable[Any]] | Iterable[Any]
ONLY_GROUP = "all cases"
LINES_PER_SECOND = 2_000_000
MAX_ARGUMENT = 600  # characters that a report shows of one argument
MAX_COMPLAINT = 500  # and of a judge's message, which may quote a very long result


@dataclass(repr=False)
class CasesReport(Report):
    """The report on groups of cases. Its `results` say which groups were right."""

    easy: frozenset[str] = frozenset()  # groups that an answer can pass without doing the work
    summary: str = ""  # the kind of failure, by which the class report counts students

    @property
    def share(self) -> float:
        """The share of the groups that are right, or 0 if only easy groups are right."""
        right = {group for group, is_right in self.results.items() if is_right}
        if not self.passed and right <= self.easy:
            return 0
        return len(right) / len(self.results)


def check_against(
    function: object,
    reference: Callable[..., object],
    cases: Groups,
    *,
    same: Callable[[Any, Any], bool] | None = None,
    forbid: Iterable[str] = (),
    recursive: bool | None = None,
    seconds: float = 3,
    easy: Iterable[str] = (),
) -> Report:
    """Compare a function with a reference solution, and report on the smallest case that differs.

    A case is a tuple of arguments, or else one argument. The results must be equal, unless
    `same(result, expected)` gives another rule. The function may not call anything that `forbid`
    names. With `recursive=True` it must call itself, and with `False` it must not.

    >>> print(check_against(lambda x: x, lambda x: abs(x), [1, -30, -4]))
    ✗ Not yet. `<lambda>` returned -4, but should return 4. The case is:
        x = -4
    >>> check_against(lambda items: sorted(items), sorted, [[2, 1]], forbid=["sorted"]).passed
    False
    """
    groups = _as_groups(cases)
    # The reference runs first, so that an error in it is not taken for the student's.
    expected = {}  # by the identity of the arguments, since a list cannot be a key
    for case in chain.from_iterable(groups.values()):
        expected[tuple(map(id, case))] = _expected_result(reference, case)
    if _uses_reference(function, reference):
        message = f"`{name_of(function)}` uses the reference solution. Write your own solution."
        return Report(OTHER.name, message, dict.fromkeys(groups, False))

    def judge(result: object, *case: object) -> str | None:
        right = expected[tuple(map(id, case))]
        if (same or agree)(result, right):
            return None
        return f"returned {_shortened(repr(result))}, but should return {_shortened(repr(right))}"

    return check_cases(
        function,
        groups,
        judge,
        seconds=seconds,
        allow_library=True,
        like=reference,
        easy=easy,
        forbid=forbid,
        recursive=recursive,
    )


def check_cases(
    function: object,
    cases: Groups,
    judge: Callable[..., str | None],
    driver: Callable[..., object] | None = None,
    *,
    seconds: float = 3,
    allow_library: bool = False,
    like: Callable[..., object] | None = None,
    easy: Iterable[str] = (),
    forbid: Iterable[str] = (),
    recursive: bool | None = None,
) -> Report:
    """Report on the smallest case that fails. `judge(result, *case)` says what is wrong, or None.

    With a `driver`, the result is that of `driver(function, *case)`. The report names the
    arguments as the judge does, or as the function `like` does. The groups in `easy` earn points
    only if another group is right too.

    >>> def judge(result, number):
    ...     return None if result >= 0 else f"returned {result}"
    >>> check_cases(lambda number: number, {"plus": [1], "minus": [-70, -5]}, judge).results
    {'plus': True, 'minus': False}
    """
    groups, easy = _as_groups(cases), _as_names(easy)
    if unknown := set(easy) - groups.keys():
        raise MazeError(f"easy= names {min(unknown)!r}, which is not one of the groups.")
    require_function(function)
    job = Job(driver=driver, max_lines=int(seconds * LINES_PER_SECOND), seconds=seconds)
    job = replace(job, forbid=_as_names(forbid))
    for forbidden in job.forbid:
        find(forbidden)  # a misspelled name would forbid nothing
    with Runner(function) as runner:
        outcome = run_cases(runner, groups, partial(_complaint, judge), job)

    name, all_wrong = name_of(function), dict.fromkeys(groups, False)
    if is_blank(function) or outcome.runs[0].error == "NotImplementedError":
        return Report(OTHER.name, NO_ANSWER, all_wrong, is_unanswered=True)
    if outcome.used_library and not allow_library:
        return Report(OTHER.name, LIBRARY_USED, all_wrong)
    if broken := _broken_rule(outcome, recursive):
        message = f"`{name}` {broken}."
        return CasesReport(f"{name}: {broken}", message, all_wrong, summary=message)
    if outcome.failures:
        smallest = min(outcome.failures, key=lambda failure: _size(failure.case))
        results = all_wrong if recursive and not outcome.recursed else outcome.by_group
        report = _failure_report(name, smallest, results, like or partial(judge, None))
    else:
        total = pluralize(sum(map(len, groups.values())), "case")
        report = CasesReport(None, f"`{name}` is right in all {total}.", outcome.by_group)
    report.easy, report.shows_results = frozenset(easy), list(groups) != [ONLY_GROUP]
    if any(run.used_measure for run in outcome.runs) and not allow_library:
        report.notes.append(MEASURE_NOTE)
    return report


def _expected_result(reference: Callable[..., object], case: Case) -> object:
    """Return the reference's result as plain data, or raise MazeError with the case."""
    try:
        value = to_plain(reference(*deepcopy(case)))
    except Exception as error:
        call = f"{name_of(reference)}({', '.join(map(short_repr, case))})"
        message = f"The reference raised {describe(error)} in the call {call}."
        if isinstance(error, TypeError):
            message += " A case is a tuple of arguments. To pass one tuple, write ((1, 2),)."
        raise MazeError(message) from error
    if not is_plain(value):
        raise MazeError(f"The reference must return plain data, not {short_repr(value)}.")
    return value


def _uses_reference(function: object, reference: Callable[..., object]) -> bool:
    """Return whether a function can reach a reference that was written in Python."""
    are_in_python = inspect.isfunction(function) and inspect.isfunction(reference)
    return are_in_python and function is not reference and uses(function, reference)


def _as_groups(cases: Groups) -> dict[str, list[Case]]:
    """Return the arguments of each call by group, with the smallest case first."""
    named = cases if isinstance(cases, Mapping) else {ONLY_GROUP: cases}
    groups = {}
    for name, group in named.items():
        if not isinstance(group, Iterable):
            raise MazeError(f"Give the cases as a list, such as [(1, 2), (3, 4)], not {group!r}.")
        calls = [case if isinstance(case, tuple) else (case,) for case in group]
        groups[name] = sorted(calls, key=_size)
    if not groups or not all(groups.values()):
        raise MazeError("Give at least one group of cases, and at least one case in each.")
    return groups


def _as_names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _complaint(judge: Callable[..., str | None], run: Run, case: Case) -> str | None:
    """Return what is wrong with the run of one case, or None if it is right."""
    if run.ending != "returned":
        return how_it_failed(run)
    try:
        return judge(run.value, *case)
    except (TypeError, ValueError, LookupError):
        return f"returned {run.shown}, which is not the kind of value that was asked for"


def _broken_rule(outcome: CaseResults, recursive: bool | None) -> str | None:
    """Return how the function broke a rule on forbidden calls or on recursion, or None."""
    if outcome.forbidden:
        return f"calls `{outcome.forbidden}`, which this question does not allow"
    if recursive is False and outcome.recursed:
        return "uses recursion, which this question does not allow"
    if recursive and not outcome.recursed and not outcome.failures:
        return "gives the right results, but this question asks for recursion"
    return None


def _failure_report(
    name: str, failure: Failure, results: dict[str, bool], like: Callable[..., object]
) -> CasesReport:
    """Return the report on one failed case."""
    group, case, complaint, run = failure
    origin = "" if group == ONLY_GROUP else f" from the group “{group}”"
    message = f"`{name}` {_shortened(str(complaint), MAX_COMPLAINT)}. The case is{origin}:\n"
    message += _format_arguments(case, like)
    verb = {"returned": "is wrong", "crashed": "crashes", "stopped": "never ends"}.get(run.ending)
    summary = f"`{name}` {verb} in the group “{group}”."
    report = CasesReport(f"{name}: {group}", message, results, summary=summary)
    report.maze = next((argument for argument in case if isinstance(argument, Maze)), None)
    report.printed = run.printed
    return report


def _shortened(text: str, length: int = 200) -> str:
    """Return the text, without its middle if it is longer than `length`."""
    if len(text) <= length:
        return text
    return f"{text[: length // 2]} … {text[-length // 2 :]}"


def _format_arguments(case: Case, like: Callable[..., object]) -> str:
    """Return one argument on each line, under the name that `like` has for it."""
    try:
        arguments = inspect.signature(like).bind(*case).arguments
    except (ValueError, TypeError):  # some built-in functions have no signature
        arguments = {"arguments": case}
    lines = []
    for name, value in arguments.items():
        text = pformat(value, width=70, compact=True)
        if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
            text = "[" + ",\n ".join(map(repr, value)) + "]"  # a grid, with one row on each line
        text = text if len(text) < MAX_ARGUMENT else f"{text[:MAX_ARGUMENT]} …"
        lines.append(f"{name} = " + indent(text, " " * len(f"{name} = ")).lstrip())
    return indent("\n".join(lines), "    ")


def _size(case: Case) -> int:
    return sum(len(str(argument)) for argument in case)
