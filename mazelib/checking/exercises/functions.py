"""Exercises whose answer is a function. It runs in a child process, as it does for `check`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from ...running.arguments import fitting_form
from ...running.faults import how_it_failed, returned_cells, returned_grid
from ...running.job import NEVER_ENDED, Job, Run
from ...running.packing import name_of
from ...running.runner import Runner
from ..memory import EarlierCall
from ..mistakes.conventions import KeepsState
from ..parameters import Rebinding, globals_like, unused_parameters
from .verdict import Verdict, wrong

MAX_LINES = 300_000  # the cases are tiny, so a call that needs more is endless or far too slow
_REMEMBERS = f"{KeepsState.message} {KeepsState.hint}"

Case = dict[str, Any]


def _no_cause(runner: Runner, job: Job, run: Run) -> str:
    return ""


@dataclass(frozen=True)
class FunctionExercise:
    """One of the `functions` in exercises.toml, which describes the fields."""

    parameters: str
    returns: str
    why: str
    cases: list[Case]
    keeps: str = ""
    is_recursive: bool = False
    # Words on what a wrong run was seen to do. They take the place of the case's fact.
    explain: Callable[[Runner, Job, Run], str] = _no_cause

    def judge(self, function: Any) -> Verdict:
        """Try each case on a fresh copy of the function, and then after an earlier call."""
        fitting_form(function, [self.parameters])
        printed, recursed = "", False
        with Runner(function) as runner:
            for case in self.cases:
                run = runner.run(_job(case))
                if run.used_library:
                    return wrong("Your function has mazelib's own search do the work. Write yours.")
                if fault := self._fault(run, case):
                    cause = self._cause(runner, case, run)
                    return wrong(f"{_call(function, case)}\n{fault} {cause}", run.printed)
                printed, recursed = printed or run.printed, recursed or run.recursed
            if self.is_recursive and not recursed:
                return wrong("Its results are right, but it never calls itself.", printed)
            first, last = self.cases[0], self.cases[-1]
            for earlier, case in [(first, first), (last, first), (first, last)]:
                run = runner.run(_job(case, after=earlier))
                if fault := self._fault(run, case):
                    calls = f"{_call(function, earlier)}, and then {_call(function, case)}"
                    return wrong(f"{calls}\n{fault} {_REMEMBERS}", run.printed)
        return Verdict(True, self.why, printed)

    def _fault(self, run: Run, case: Case) -> str | None:
        if run.why == NEVER_ENDED:
            return "It ran for far too long, so it was stopped."
        if run.ending != "returned":
            return f"It {how_it_failed(run)}."
        if self.keeps and run.changed_arguments:
            return f"It changed the {self.keeps} that it was given. Leave that as it is."
        if run.value is None:
            return (
                f"It returned None, not {self.returns}. Does it reach a `return` with its result?"
            )
        read = _READERS[self.returns]
        if read(run) is None:
            return f"It returned {run.shown}, but it should return {self.returns}."
        if read(run) != read(Run("returned", value=case["expected"])):
            return f"It returned {run.shown}, but the right result is {case['expected']!r}."
        return None

    def _cause(self, runner: Runner, case: Case, run: Run) -> str:
        """What is known about a fault: from the code, from another run, or else from the case."""
        if name := self._global_in_place_of_argument(runner, case):
            return f"It reads the notebook's variable `{name}`, where it should use a parameter."
        is_changed = self.keeps and run.changed_arguments
        if run.ending == "returned" and (is_changed or _READERS[self.returns](run) is None):
            return ""
        if run.ending != "stopped":
            # It may have come with a memory of calls in the notebook.
            afresh = runner.run(_job(case, after=self.cases[-1], then_forget=True))
            if not self._fault(afresh, case):
                return _REMEMBERS
        if unused := unused_parameters(runner):
            return f"It never uses its parameter `{unused[0]}`."
        return self.explain(runner, _job(case), run) or case.get("fact", "")

    def _global_in_place_of_argument(self, runner: Runner, case: Case) -> str | None:
        """A global variable, if the function is right whenever that holds one of the arguments."""

        def is_mended(name: str, position: int, case: Case) -> bool:
            rebinding = Rebinding(name, deepcopy(case["arguments"][position]))
            return not self._fault(runner.run(replace(_job(case), before=rebinding)), case)

        for position, argument in enumerate(case["arguments"]):
            for name in globals_like(runner, argument):
                if all(is_mended(name, position, one) for one in self.cases):
                    return name
        return None


def _job(case: Case, after: Case | None = None, then_forget: bool = False) -> Job:
    before = EarlierCall(tuple(deepcopy(after["arguments"])), then_forget) if after else None
    return Job(tuple(case["arguments"]), before=before, max_lines=MAX_LINES)


def _call(function: Any, case: Case) -> str:
    return f"{name_of(function)}({', '.join(map(repr, case['arguments']))})"


def _cells(run: Run) -> Any:
    cells = returned_cells(run)
    return None if cells is None else sorted(cells)


def _groups(run: Run, kinds: tuple[type, ...]) -> Any:
    """Groups whose items are all of these kinds, in an order that does not depend on theirs."""
    collections = (list, tuple, set, frozenset)
    if not isinstance(run.value, collections):
        return None
    for group in run.value:
        if not isinstance(group, collections) or not all(type(item) in kinds for item in group):
            return None
    return sorted(sorted(group) for group in run.value)


# Each gives the result in a form that can be compared, or None if it is another kind of thing.
_READERS: dict[str, Callable[[Run], Any]] = {
    "a list of (row, col) cells": _cells,
    "a list of rows of numbers": returned_grid,
    "a list of lists of numbers": lambda run: _groups(run, (int, float)),
    "a list of lists of vertices": lambda run: _groups(run, (str,)),
    "True or False": lambda run: run.value if type(run.value) is bool else None,
    "a number": lambda run: run.value if type(run.value) in (int, float) else None,
    "a text": lambda run: run.value.split() if type(run.value) is str else None,
}
