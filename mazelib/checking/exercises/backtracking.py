"""Explain a wrong backtracking search: a missing undo, a missing copy, or a bad solution."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Sized
from dataclasses import replace
from itertools import combinations
from types import FrameType

from ...core.stack import Stack
from ...running.job import Job, Run
from ...running.runner import Runner
from ...running.tracer import is_student_code

COLLECTIONS = (list, set, deque, Stack)  # in which a search may keep its choices


def explain_permutations(runner: Runner, job: Job, run: Run) -> str:
    """Return why a result of the exercise "permutations" is wrong."""
    (items,) = job.arguments

    def fault(order: list[int]) -> str | None:
        if sorted(order) != sorted(items):
            return f"{order} is not a permutation. It must have each item exactly once."
        return None

    return _explain(runner, job, run, fault, list)


def explain_queens(runner: Runner, job: Job, run: Run) -> str:
    """Return why a result of the exercise "queens" is wrong."""
    (size,) = job.arguments

    def fault(columns: list[int]) -> str | None:
        if len(columns) != size or not all(0 <= col < size for col in columns):
            return f"{columns} must have one column from 0 to {size - 1} for each of the rows."
        for first, second in combinations(enumerate(columns), 2):
            if abs(first[1] - second[1]) in (0, second[0] - first[0]):
                line = "column" if first[1] == second[1] else "diagonal"
                return f"In {columns}, the queens at {first} and {second} share a {line}."
        return None

    return _explain(runner, job, run, fault, list)


def explain_subsets(runner: Runner, job: Job, run: Run) -> str:
    """Return why a result of the exercise "subsets" is wrong."""
    numbers, target = job.arguments

    def fault(subset: list[int]) -> str | None:
        for number in subset:
            if number not in numbers:
                return f"{subset} has {number}, which is not one of the numbers."
            if subset.count(number) > 1:
                return f"{subset} has {number} twice. A number may be used only once."
        if sum(subset) != target:
            return f"{subset} adds up to {sum(subset)}, and not to {target}."
        return None

    return _explain(runner, job, run, fault, sorted)


def _explain(
    runner: Runner,
    job: Job,
    run: Run,
    fault: Callable[[list[int]], str | None],
    key: Callable[[list[int]], list[int]],
) -> str:
    """Return what went wrong with the search's choices, or else with its first bad solution.

    Two solutions count as the same if they have the same `key`.
    """
    if run.ending != "returned":
        return ""
    if seen := runner.run(replace(job, driver=_watch_choices)).value:
        return seen
    earlier = []
    for solution in map(list, run.value):
        if complaint := fault(solution):
            return complaint
        if key(solution) in earlier:
            return f"{solution} repeats an earlier solution. Each must be in the result only once."
        earlier.append(key(solution))
    return "At least one solution is missing. Which choice does your search never try?"


def _watch_choices(function: Callable[..., Iterable[object]], *arguments: object) -> str:
    """Run the search, and return a sentence on a missing copy or a missing undo, or ""."""
    watcher = ChoiceWatcher()
    sys.setprofile(watcher.on_event)
    try:
        solutions = list(function(*arguments))
    finally:
        sys.setprofile(None)
    for watched in watcher.collections.values():
        if watched.has_shrunk and any(found is watched.items for found in solutions):
            return (
                f"Your result holds the {watched.kind} `{watched.name}` itself, which went on "
                "changing after it was stored. Store a copy of it instead."
            )
    for watched in watcher.collections.values():
        if watched.left_behind and not watched.has_shrunk:
            return (
                f"{watched.left_behind}, and nothing was ever taken out of that {watched.kind}. "
                "Which line should undo a choice, once it has been explored?"
            )
    return ""


class WatchedCollection:
    """A collection of numbers in the student's search, and how its length has changed."""

    def __init__(self, name: str, items: Sized) -> None:
        self.name, self.items, self.length = name, items, len(items)
        self.kind = type(items).__name__
        self.has_shrunk = False
        self.left_behind = ""  # describes the first call that returned with more in it than before


class ChoiceWatcher:
    """Compares the collections of numbers that a call can use, at its start and at its return."""

    def __init__(self) -> None:
        self.collections: dict[int, WatchedCollection] = {}  # by the collection's id
        self._at_call: dict[FrameType, dict[int, list[int]]] = {}  # what each held then

    def on_event(self, frame: FrameType, event: str, arg: object) -> None:
        """Handle an event of `sys.setprofile`."""
        code = frame.f_code
        if event not in ("call", "return") or not is_student_code(code.co_filename):
            return
        variables = {name: frame.f_globals.get(name) for name in code.co_names}
        variables.update(frame.f_locals)
        seen = {}
        for name, value in variables.items():
            if isinstance(value, COLLECTIONS) and all(isinstance(item, int) for item in value):
                watched = self.collections.setdefault(id(value), WatchedCollection(name, value))
                watched.has_shrunk |= len(value) < watched.length
                watched.length = len(value)
                seen[id(value)] = list(value)
        if event == "call":
            self._at_call[frame] = seen
            return
        for key, before in self._at_call.pop(frame).items():
            watched, after = self.collections[key], seen.get(key, [])
            if len(after) > len(before) and not watched.left_behind:
                watched.left_behind = (
                    f"A call of `{code.co_name}` began with `{watched.name}` as {before} "
                    f"and left it as {after}"
                )
