"""Exercises whose answer is a function. It runs in a child process, as it does for `check`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...running.arguments import fitting_form
from ...running.faults import how_it_failed, returned_cells, returned_grid
from ...running.job import Job, Run
from ...running.packing import name_of
from ...running.runner import Runner
from .verdict import Verdict, wrong

MAX_LINES = 300_000  # the cases are tiny, so a call that needs more is taken to be endless


@dataclass(frozen=True)
class FunctionExercise:
    """One of the `functions` in exercises.toml, which describes the fields."""

    parameters: str
    returns: str
    why: str
    cases: list[dict[str, Any]]
    keeps_grid: bool = False

    def judge(self, function: Any) -> Verdict:
        fitting_form(function, [self.parameters])
        with Runner(function) as runner:
            for case in self.cases:
                run = runner.run(Job(tuple(case["arguments"]), max_lines=MAX_LINES))
                if fault := self._fault(run, case):
                    arguments = ", ".join(map(repr, case["arguments"]))
                    return wrong(f"{name_of(function)}({arguments})\n{fault}")
        return Verdict(True, self.why)

    def _fault(self, run: Run, case: dict[str, Any]) -> str | None:
        expected, fact = case["expected"], case.get("fact", "")
        if run.ending != "returned":
            return f"It {how_it_failed(run)}. {fact}"
        if self.keeps_grid and run.changed_arguments:
            return "It changed the grid that it was given. Leave that grid and its rows alone."
        if run.value is None:
            return (
                f"It returned None, not {self.returns}. Does it reach a `return` with its result?"
            )
        read = _READERS[self.returns]
        if read(run) is None:
            return f"It returned {run.shown}, but it should return {self.returns}."
        if read(run) != read(Run("returned", value=expected)):
            return f"It returned {run.shown}, but the right result is {expected}. {fact}"
        return None


def _cells(run: Run) -> Any:
    cells = returned_cells(run)
    return None if cells is None else sorted(cells)


def _groups(run: Run) -> Any:
    try:
        return sorted(sorted(map(float, group)) for group in run.value)
    except (TypeError, ValueError):
        return None


# Each gives the result in a form that can be compared, or None if it is another kind of thing.
_READERS: dict[str, Callable[[Run], Any]] = {
    "a list of (row, col) cells": _cells,
    "a list of rows of numbers": returned_grid,
    "a list of lists of numbers": _groups,
    "True or False": lambda run: run.value if type(run.value) is bool else None,
    "a number": lambda run: run.value if type(run.value) in (int, float) else None,
}
