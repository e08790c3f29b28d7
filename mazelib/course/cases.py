"""Try a function of any signature on named groups of cases, in a process of its own."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import partial
from numbers import Real
from pprint import pformat
from textwrap import indent
from typing import Any, NamedTuple

from ..checking.report import Report, refusal
from ..core.maze import Maze, MazeError
from ..running.faults import how_it_failed
from ..running.job import Job, Run
from ..running.packing import name_of
from ..running.remote import run_driver
from ..running.runner import Runner
from ..trace.words import pluralize

Groups = Mapping[str, Iterable[Any]]  # a case is a tuple of arguments, or else one argument
LINES_PER_SECOND = 2_000_000
MAX_SHOWN = 600  # characters of one argument


class Failure(NamedTuple):
    """The smallest case of a group that went wrong."""

    group: str
    case: tuple[Any, ...]
    complaint: str
    run: Run


@dataclass(repr=False)
class CasesReport(Report):
    """The verdict of `check_cases`. Its `results` are by group."""

    easy: frozenset[str] = frozenset()  # groups that an answer can pass without doing the work
    summary: str = ""  # the kind of failure, by which the class report counts students

    @property
    def share(self) -> float:
        """An equal share for each group that is right, or nothing if only easy ones are."""
        right = {group for group, is_right in self.results.items() if is_right}
        return len(right) / len(self.results) if right - self.easy or self.passed else 0


def check_cases(
    function: Any,
    cases: Groups,
    judge: Callable[..., str | None],
    driver: Callable[..., Any] | None = None,
    *,
    seconds: float = 3,
    allow_library: bool = False,
    like: Callable[..., Any] | None = None,
    easy: Iterable[str] = (),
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
    groups = {name: sorted(map(as_arguments, group), key=_size) for name, group in cases.items()}
    if not groups or not all(groups.values()):
        raise MazeError("Give at least one group of cases, and at least one case in each.")
    easy = frozenset([easy] if isinstance(easy, str) else easy)
    if unknown := easy - groups.keys():
        raise MazeError(f"easy= names {min(unknown)!r}, which is not one of the groups.")
    name, results, failures = name_of(function), dict.fromkeys(groups, True), []
    max_lines, is_first = int(seconds * LINES_PER_SECOND), True
    with Runner(function) as runner:
        for group, group_cases in groups.items():
            for case in group_cases:
                job = Job(case, driver, max_lines=max_lines, seconds=seconds)
                run = run_driver(runner, job)
                run.used_library = run.used_library and not allow_library
                is_refused = run.used_library or (is_first and run.error == "NotImplementedError")
                if is_refused and (refused := refusal(run, results)) is not None:
                    return refused
                is_first = False
                if complaint := _complaint(run, judge, case):
                    results[group] = False
                    failures.append(Failure(group, case, complaint, run))
                    break
    if not failures:
        total = sum(map(len, groups.values()))
        return CasesReport(None, f"`{name}` is right in all {pluralize(total, 'case')}.", results)
    group, case, complaint, run = min(failures, key=lambda failure: _size(failure.case))
    message = f"`{name}` {complaint}. The case is from the group “{group}”:\n"
    message += _format_arguments(case, like or partial(judge, None))
    verb = {"returned": "is wrong", "crashed": "crashes", "stopped": "never ends"}.get(run.ending)
    summary = f"`{name}` {verb} in the group “{group}”."
    report = CasesReport(f"{name}: {group}", message, results, easy=easy, summary=summary)
    report.maze = next((argument for argument in case if isinstance(argument, Maze)), None)
    return report


def agree(answer: Any, expected: Any) -> bool:
    """Are two values equal, if a list is as good as a tuple and rounding errors do not count?

    >>> agree([(1, 2), 0.1 + 0.2], ([1, 2], 0.3)), agree({1, 2}, [1, 2])
    (True, False)
    """
    if _is_sequence(answer) and _is_sequence(expected):
        answer, expected = list(answer), list(expected)
        return len(answer) == len(expected) and all(map(agree, answer, expected))
    if isinstance(answer, Mapping) and isinstance(expected, Mapping):
        keys = expected.keys()
        return answer.keys() == keys and all(agree(answer[key], expected[key]) for key in keys)
    if isinstance(answer, Real) and isinstance(expected, Real):
        return _is_same_number(answer, expected)
    return _is_sequence(answer) == _is_sequence(expected) and bool(answer == expected)


def _is_same_number(answer: Any, expected: Any) -> bool:
    if not isinstance(answer, float) and not isinstance(expected, float):
        return bool(answer == expected)
    try:
        if math.isnan(answer) or math.isnan(expected):
            return math.isnan(answer) and math.isnan(expected)
        is_close = math.isclose(answer, expected, abs_tol=1e-12)
    except OverflowError:  # a whole number that is too large for a float
        return False
    return is_close and (not isinstance(expected, int) or round(answer) == expected)


def _complaint(run: Run, judge: Callable[..., str | None], case: tuple[Any, ...]) -> str | None:
    if run.ending != "returned":
        return how_it_failed(run)
    try:
        return judge(run.value, *case)
    except (TypeError, ValueError, LookupError):
        return f"returned {run.shown}, which is not the kind of value that was asked for"


def _format_arguments(case: tuple[Any, ...], like: Callable[..., Any]) -> str:
    """One argument on each line, under the name that `like` has for it."""
    try:
        arguments = inspect.signature(like).bind(*case).arguments
    except ValueError:  # some built-in functions have no signature
        arguments = {"arguments": case}
    lines = []
    for name, value in arguments.items():
        text = pformat(value, width=70, compact=True)
        if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
            text = "[" + ",\n ".join(map(repr, value)) + "]"  # a grid, with one row on each line
        text = text if len(text) < MAX_SHOWN else f"{text[:MAX_SHOWN]} …"
        lines.append(f"{name} = " + indent(text, " " * len(f"{name} = ")).lstrip())
    return indent("\n".join(lines), "    ")


def as_arguments(case: Any) -> tuple[Any, ...]:
    """A case as the arguments of a call."""
    return case if isinstance(case, tuple) else (case,)


def _size(case: tuple[Any, ...]) -> int:
    return sum(len(str(argument)) for argument in case)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Set | Mapping)
