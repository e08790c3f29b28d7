"""Check a stack class, for the task "stack" of `check`."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, product, repeat
from textwrap import shorten
from typing import Any, NamedTuple

from ..core.stack import Stack
from ..running.blanks import is_blank
from ..running.faults import how_it_failed
from ..running.job import Job, Run
from ..running.runner import Runner
from ..running.values import describe, to_plain
from .cases import Case, Failure, run_cases
from .mistakes import MISTAKES, OTHER
from .mistakes.base import Wording
from .report import Report, failure

QUERIES = ["peek", "is_empty", "len", "list"]
METHODS = ["push", "pop", "peek", "is_empty", "__len__", "__iter__"]
MAX_CALLS_SHOWN = 11
MAX_LINES = 1_000_000  # enough for 600 calls that each go through all the items
HINT = (
    "The mistake may be in an earlier call, such as a `push` that does not change `self`. "
    "Write down what your object holds after each call."
)


class StackCall(NamedTuple):
    """One call on a stack. The name "new" makes a new stack for the calls that follow."""

    name: str
    item: object = None


class Difference(NamedTuple):
    """A series of calls in which the class does not behave as a stack."""

    kind: str
    calls: list[StackCall]
    description: str
    run: Run


def check_stack(runner: Runner, name: str) -> Report:
    """Compare the class with our Stack on series of calls, and show the shortest that differs."""
    groups = {kind: [(calls,) for calls in series] for kind, series in _series().items()}
    if inherited := runner.run(Job(driver=_library_methods)).value:
        message = f"`{name}` takes its `{inherited[0]}` from mazelib's Stack. Write your own."
        return Report(OTHER.name, message, dict.fromkeys(groups, False))
    found = run_cases(runner, groups, _judge, Job(driver=_make_calls, max_lines=MAX_LINES))
    results, differences = found.by_group, list(map(_shortened, found.failures))
    if not differences:
        return Report(None, f"`{name}` behaves as a stack in every series of calls.", results)
    report = _report(runner, name, differences, results)
    # One wrong method spoils the series for the others, so crosses would blame right ones.
    report.shows_results = False
    return report


def _report(
    runner: Runner, name: str, differences: list[Difference], results: dict[str, bool]
) -> Report:
    """Return the report on the shortest difference, or on methods that are not written yet."""
    if blank := runner.run(Job(driver=_blank_methods)).value:
        gaps = ", ".join(f"`{method}`" for method in blank)
        message = f"There is no answer here yet for {gaps}. Fill each gap, and run the cell again."
        if "push" in blank:  # such a stack is always empty, so what it passes means nothing
            return Report(OTHER.name, message, dict.fromkeys(results, False), is_unanswered=True)
        return Report(OTHER.name, message, results)
    shortest = min(differences, key=lambda difference: len(difference.calls))
    lines = [_format_call(name, call) for call in shortest.calls]
    if len(lines) > MAX_CALLS_SHOWN:
        lines[3:-2] = [f"… {len(lines) - 5} more calls …"]
    symptom = "\n    ".join([f"{shortest.description}:", *lines])
    if shortest.kind == "two stacks" and results["push and pop"]:
        shared = MISTAKES["keeps_state"]
        wording = Wording("Your stacks share their items.", shared.hint)
        return failure(shared, symptom, results, wording=wording)
    report = failure(OTHER, symptom, results, shortest.run, Wording("", HINT))
    report.printed = runner.run(Job((shortest.calls,), driver=_make_calls)).printed
    return report


def _library_methods(stack_class: type) -> list[str]:
    """Return which of `push` and `pop` are those of mazelib's own Stack."""
    stack = stack_class()
    return [
        method
        for method in ("push", "pop")
        if getattr(getattr(stack, method, None), "__func__", None) is getattr(Stack, method)
    ]


def _blank_methods(stack_class: type) -> list[str]:
    return [method for method in METHODS if is_blank(getattr(stack_class, method, None))]


def _judge(run: Run, case: Case) -> str | None:
    """Return what is wrong with one series of calls, or None."""
    if run.ending != "returned":
        return f"During these calls, it {how_it_failed(run)}"
    if difference := _first_difference(run, *case):
        _, got, right = difference
        return (
            f"The last of these calls {shorten(got, 150)}, but a correct stack {shorten(right, 80)}"
        )
    return None


def _first_difference(run: Run, calls: list[StackCall]) -> tuple[int, str, str] | None:
    """Return the index of the first wrong call, what it did, and what a stack does."""
    results = chain(run.value, repeat("has no result"))  # an answer that is cut short must not pass
    for index, (got, right) in enumerate(zip(results, _make_calls(Stack, calls))):
        if got != right:
            return index, got, right
    return None


def _shortened(failure: Failure) -> Difference:
    """Return the failure, without the calls that follow the first wrong one."""
    (calls,), run = failure.case, failure.run
    if run.ending == "returned" and (difference := _first_difference(run, calls)):
        calls = calls[: difference[0] + 1]
    return Difference(failure.group, calls, failure.complaint, run)


def _make_calls(stack_class: type, calls: list[StackCall]) -> Iterator[str]:
    """Make the calls, and yield a description of what each one did."""
    stack: Any = None
    for name, item in calls:
        try:
            if name == "new":
                stack = stack_class()
                yield "raises no error"
            elif name == "push":
                stack.push(item)
                yield "raises no error"
            else:
                builtin: Any = {"len": len, "list": list}.get(name)
                yield f"returns {to_plain(builtin(stack) if builtin else getattr(stack, name)())!r}"
        except (NameError, NotImplementedError):
            raise  # the answer is not finished, which the report says in its own way
        except IndexError:
            yield "raises IndexError"
        except Exception as error:
            yield f"raises {describe(error)}"


def _series() -> dict[str, list[list[StackCall]]]:
    """Return the series of calls by kind, so that one wrong method does not spoil the others."""
    # Items that are false, that can be unpacked, or that come twice make some classes fail.
    contents = [[item, item] for item in (0, None, (1, 2), [1])] + [[3, 0, 3], [3, 0, 0, 3]]
    filled = [
        [StackCall("new"), *(StackCall("push", item) for item in items)] for items in contents
    ]
    emptied = [calls + [StackCall("pop")] * (len(calls) - 1) for calls in filled]
    many = _on_new_stack(["push"] * 300 + ["pop"] * 300)
    kinds = {"push and pop": [*_combinations(["push", "pop"], 7), *emptied, many]}
    for query in QUERIES:
        on_filled = [[*calls, StackCall(query)] for calls in filled]
        kinds[query] = _combinations(["push", "pop", query], 5) + on_filled
    kinds["empty stack"] = [
        _on_new_stack([*before, name, *after])
        for before in ([], ["push", "pop"])
        for name in ("pop", "peek")
        for after in ([], ["push", "pop", "pop"], ["len"])
    ]
    kinds["two stacks"] = [
        _on_new_stack(["push", "new", name]) for name in ("is_empty", "len", "pop")
    ]
    return kinds


def _combinations(names: list[str], longest: int) -> list[list[StackCall]]:
    """Return every series of these calls that never takes from an empty stack, shortest first."""
    lengths = range(1, longest + 1)
    series = [
        _on_new_stack(chosen) for length in lengths for chosen in product(names, repeat=length)
    ]
    return [calls for calls in series if "raises IndexError" not in _make_calls(Stack, calls)]


def _on_new_stack(names: Iterable[str]) -> list[StackCall]:
    """Return these calls on a new stack. The items are unsorted, to catch a class that sorts."""
    items = ((7 * number + 3) % 10 + number // 10 * 10 for number in count())
    return [StackCall(name, next(items) if name == "push" else None) for name in ["new", *names]]


def _format_call(class_name: str, call: StackCall) -> str:
    if call.name == "new":
        return f"s = {class_name}()"
    if call.name == "push":
        return f"s.push({call.item!r})"
    return f"{call.name}(s)" if call.name in ("len", "list") else f"s.{call.name}()"
