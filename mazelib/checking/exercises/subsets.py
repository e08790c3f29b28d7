"""Why an answer to "subsets" is wrong: a missing undo, a missing copy, or a bad group."""

import sys
from collections import deque
from dataclasses import replace
from types import FrameType
from typing import Any

from ...core.stack import Stack
from ...running.job import Job, Run
from ...running.runner import Runner
from ...running.tracer import is_student_code

COLLECTIONS = (list, set, deque, Stack)  # in which a search may keep its choices


def explain(runner: Runner, job: Job, run: Run) -> str:
    """Run the search again, and say what its choices did. If that looks right, judge its groups."""
    if run.ending != "returned":
        return ""
    numbers, target = job.arguments
    seen = runner.run(replace(job, driver=_watch_choices)).value
    return seen or _first_bad_group([list(group) for group in run.value], numbers, target)


def _first_bad_group(groups: list[list[int]], numbers: list[int], target: int) -> str:
    for index, group in enumerate(groups):
        for number in group:
            if number not in numbers:
                return f"{group} has {number}, which is not one of the numbers."
            if group.count(number) > 1:
                return f"{group} has {number} twice. A number may be used only once."
        if sum(group) != target:
            return f"{group} adds up to {sum(group)}, and not to {target}."
        if sorted(group) in map(sorted, groups[:index]):
            return f"The group {group} is in there twice. A group counts once, in any order."
    return "No group in it is wrong, but one is missing. Where does your search give that one up?"


def _watch_choices(function: Any, *arguments: Any) -> str:
    watcher = ChoiceWatcher()
    sys.setprofile(watcher.on_event)
    try:
        groups = list(function(*arguments))
    finally:
        sys.setprofile(None)
    for watched in watcher.collections.values():
        if watched.has_shrunk and any(group is watched.items for group in groups):
            return (
                f"Your result holds the {watched.kind} `{watched.name}` itself, which went on "
                "changing after it was stored. What must you store, to keep a group as it is then?"
            )
    for watched in watcher.collections.values():
        if watched.left_behind and not watched.has_shrunk:
            return (
                f"{watched.left_behind}, and nothing was ever taken out of that {watched.kind}. "
                "Which line should undo a choice, once it has been explored?"
            )
    return ""


class Watched:
    """One collection of numbers, and what has been seen of it."""

    def __init__(self, name: str, items: Any) -> None:
        self.name, self.items, self.length = name, items, len(items)
        self.kind = type(items).__name__
        self.has_shrunk = False
        self.left_behind = ""  # words on the first call that returned with more in it than before


class ChoiceWatcher:
    """Looks at the collections of numbers that a call can see, as it begins and as it returns."""

    def __init__(self) -> None:
        self.collections: dict[int, Watched] = {}  # by the collection's id
        self._at_call: dict[FrameType, dict[int, list[Any]]] = {}  # what each held then

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Take an event of `sys.setprofile`."""
        code = frame.f_code
        if event not in ("call", "return") or not is_student_code(code.co_filename):
            return
        variables = {name: frame.f_globals.get(name) for name in code.co_names}
        variables.update(frame.f_locals)
        seen = {}
        for name, value in variables.items():
            if isinstance(value, COLLECTIONS) and all(isinstance(item, int) for item in value):
                watched = self.collections.setdefault(id(value), Watched(name, value))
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
