"""Exercises whose answer is a function. It runs in a child process, as it does for `check`."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from ...running.arguments import fitting_form
from ...running.faults import how_it_failed, returned_cells, returned_grid
from ...running.job import NEVER_ENDED, Job, Run
from ...running.pickling import name_of
from ...running.runner import Runner
from ...running.values import short_repr
from ..cases import Case, CaseResults, run_cases
from ..memory import EarlierCall
from ..mistakes.conventions import KeepsState
from ..parameters import Rebinding, globals_like, unused_parameters
from .verdict import Verdict, wrong

MAX_LINES = 300_000  # the cases are tiny, so a call that needs more is endless or far too slow
NOT_RECURSIVE = "Its results are right, but it never calls itself. This exercise needs recursion."
_JOB = Job(max_lines=MAX_LINES)
_REMEMBERS = f"{KeepsState.message} {KeepsState.hint}"
_COLLECTIONS = (list, tuple, set, frozenset)


@dataclass(frozen=True)
class FunctionExercise:
    """One of the `functions` in exercises.toml, which describes the fields."""

    parameters: str
    returns: str
    why: str
    cases: list[dict[str, Any]]
    must_not_change: str = ""
    is_recursive: bool = False
    forbid: Sequence[str] = ()
    instead: str = ""
    # Returns what a wrong run was seen to do. That is shown in place of the case's hint.
    explain: Callable[[Runner, Job, Run], str] | None = None
    # Where several results are right, validate(result, *arguments) returns what is wrong, or None.
    validate: Callable[..., str | None] | None = None

    def __post_init__(self) -> None:
        if self.returns not in _READERS:
            raise ValueError(f"returns = {self.returns!r} must be one of: {', '.join(_READERS)}.")

    def judge(self, function: object) -> Verdict:
        """Return the verdict. Each case runs on a fresh copy, and some again after another call."""
        fitting_form(function, [self.parameters])
        cases = [tuple(case["arguments"]) for case in self.cases]
        with Runner(function) as runner:
            results = self._run(runner, cases, forbid=tuple(self.forbid))
            if results.used_library:
                return wrong("Your function calls mazelib's own search. Write the search yourself.")
            if results.forbidden:
                rule = f"It calls `{results.forbidden}`, which this exercise does not allow."
                return wrong(f"{rule} {self.instead}")
            for _, case, fault, run in results.failures:
                cause = self._cause(runner, cases, case, run)
                return wrong(f"{_format_call(function, case)}\n{fault} {cause}", run.printed)
            printed = next((run.printed for run in results.runs if run.printed), "")
            if self.is_recursive and not results.recursed:
                return wrong(NOT_RECURSIVE, printed)
            first, last = cases[0], cases[-1]
            for earlier, later in [(first, [first, last]), (last, [first])]:
                results = self._run(runner, later, before=EarlierCall(deepcopy(earlier)))
                for _, case, fault, run in results.failures:
                    calls = ", and then ".join(
                        _format_call(function, call) for call in (earlier, case)
                    )
                    return wrong(f"{calls}\n{fault} {_REMEMBERS}", run.printed)
        return Verdict(True, self.why, printed)

    def _run(self, runner: Runner, cases: list[Case], **job: Any) -> CaseResults:
        return run_cases(runner, {"cases": cases}, self._fault, replace(_JOB, **job))

    def _table_of(self, case: Case) -> dict[str, Any]:
        """Return the table in exercises.toml that has these arguments."""
        return next(table for table in self.cases if tuple(table["arguments"]) == case)

    def _fault(self, run: Run, case: Case) -> str | None:
        """Return what is wrong with the run of one case, or None."""
        if run.why == NEVER_ENDED:
            return "It ran for far too long, so it was stopped."
        if run.ending != "returned":
            return f"It {how_it_failed(run)}."
        if self.must_not_change and run.changed_arguments:
            argument = self.must_not_change
            return f"It changed the {argument} that it was given, which must stay as it is."
        if run.value is None:
            return (
                f"It returned None, not {self.returns}. Does it reach a `return` with its result?"
            )
        read = _READERS[self.returns]
        if read(run) is None:
            return f"It returned {run.shown}, but it should return {self.returns}."
        if self.validate:
            fault = self.validate(read(run), *case)
            return f"It returned {run.shown}, but {fault}." if fault else None
        expected = self._table_of(case)["expected"]
        if read(run) != read(Run("returned", value=expected)):
            return f"It returned {run.shown}, but the right result is {short_repr(expected)}."
        return None

    def _cause(self, runner: Runner, cases: list[Case], case: Case, run: Run) -> str:
        """Return the cause of a fault, if one can be found, or else the case's `hint`."""
        if name := self._global_in_place_of_argument(runner, cases, case):
            return f"It reads the notebook's variable `{name}`, where it should use a parameter."
        is_changed = self.must_not_change and run.changed_arguments
        if run.ending == "returned" and (is_changed or _READERS[self.returns](run) is None):
            return ""
        if run.ending != "stopped":
            # Its lists may still hold what earlier calls in the notebook put there.
            forget = EarlierCall(deepcopy(cases[-1]), then_forget=True)
            if not self._run(runner, [case], before=forget).failures:
                return _REMEMBERS
        if unused := unused_parameters(runner):
            return f"It never uses its parameter `{unused[0]}`."
        if self.explain and (seen := self.explain(runner, replace(_JOB, arguments=case), run)):
            return seen
        return self._table_of(case).get("hint", "")

    def _global_in_place_of_argument(
        self, runner: Runner, cases: list[Case], failed: Case
    ) -> str | None:
        """Return the global variable that the function reads in place of a parameter, or None.

        A variable counts if the function is right in every case when it holds that argument.
        """

        def is_fixed(name: str, position: int, case: Case) -> bool:
            rebinding = Rebinding(name, deepcopy(case[position]))
            return not self._run(runner, [case], before=rebinding).failures

        for position, argument in enumerate(failed):
            for name in globals_like(runner, argument):
                if all(is_fixed(name, position, case) for case in cases):
                    return name
        return None


def _format_call(function: object, case: Case) -> str:
    arguments = [short_repr(value) if isinstance(value, str) else repr(value) for value in case]
    return f"{name_of(function)}({', '.join(arguments)})"


def _sorted_cells(run: Run) -> list[tuple[int, int]] | None:
    cells = returned_cells(run)
    return None if cells is None else sorted(cells)


def _is_list_of(value: object, kinds: tuple[type, ...]) -> bool:
    return isinstance(value, list | tuple) and all(type(item) in kinds for item in value)


def _sets(run: Run, kinds: tuple[type, ...]) -> list[list[Any]] | None:
    """Return the collections that a run returned, with both them and their items sorted."""
    if not isinstance(run.value, _COLLECTIONS):
        return None
    for items in run.value:
        if not isinstance(items, _COLLECTIONS) or not _is_list_of(list(items), kinds):
            return None
    return sorted(sorted(items) for items in run.value)


def _sequences(run: Run) -> list[list[int]] | None:
    """Return the lists that a run returned, sorted. The order inside each list is kept."""
    if not isinstance(run.value, _COLLECTIONS):
        return None
    if not all(_is_list_of(items, (int,)) for items in run.value):
        return None
    return sorted(map(list, run.value))


# Each returns the result in a form that can be compared, or None if it has the wrong type.
_READERS: dict[str, Callable[[Run], object]] = {
    "a list of (row, col) cells": _sorted_cells,
    "a list of rows of numbers": returned_grid,
    "a list of lists of numbers": lambda run: _sets(run, (int, float)),
    "a list of lists of vertices": lambda run: _sets(run, (str,)),
    "a list of permutations, each of them a list": _sequences,
    "a list of solutions, each of them a list of columns": _sequences,
    "a list of vertices": lambda run: run.value if _is_list_of(run.value, (str,)) else None,
    "True or False": lambda run: run.value if type(run.value) is bool else None,
    "a number": lambda run: run.value if type(run.value) in (int, float) else None,
    "a string": lambda run: run.value.split() if type(run.value) is str else None,
}
