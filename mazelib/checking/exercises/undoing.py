"""Tell a missing undo from a missing copy, by looking at the lists of a backtracking search."""

import sys
from dataclasses import replace
from types import FrameType
from typing import Any

from ...running.job import Job, Run
from ...running.runner import Runner
from ...running.tracer import is_student_code


def explain(runner: Runner, job: Job, run: Run) -> str:
    """Run the search again, and say what its list of choices did. Nothing if that looks right."""
    if run.ending != "returned":
        return ""
    return runner.run(replace(job, driver=_watch_lists)).value or ""


def _watch_lists(function: Any, *arguments: Any) -> str:
    watcher = ListWatcher()
    sys.setprofile(watcher.on_event)
    try:
        groups = list(function(*arguments))
    finally:
        sys.setprofile(None)
    for watched in watcher.lists.values():
        if watched.has_shrunk and any(group is watched.items for group in groups):
            return (
                f"Your result holds the list `{watched.name}` itself, which went on changing "
                "after it was stored. What must you store, to keep a group as it is at that moment?"
            )
    for watched in watcher.lists.values():
        if watched.left_behind and not watched.has_shrunk:
            return (
                f"{watched.left_behind}, and nothing was ever taken out of that list. "
                "Which line should undo a choice, once it has been explored?"
            )
    return ""


class WatchedList:
    """One list of numbers, and what has been seen of it."""

    def __init__(self, name: str, items: list[Any]) -> None:
        self.name, self.items, self.length = name, items, len(items)
        self.has_shrunk = False
        self.left_behind = ""  # words on the first call that returned with more in it than before


class ListWatcher:
    """Looks at the lists of numbers that a call can see, as it begins and as it returns."""

    def __init__(self) -> None:
        self.lists: dict[int, WatchedList] = {}  # by the list's id
        self._at_call: dict[FrameType, dict[int, list[Any]]] = {}  # what each list held then

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Take an event of `sys.setprofile`."""
        code = frame.f_code
        if event not in ("call", "return") or not is_student_code(code.co_filename):
            return
        variables = {name: frame.f_globals.get(name) for name in code.co_names}
        variables.update(frame.f_locals)
        seen = {}
        for name, value in variables.items():
            if isinstance(value, list) and all(isinstance(item, int) for item in value):
                watched = self.lists.setdefault(id(value), WatchedList(name, value))
                watched.has_shrunk |= len(value) < watched.length
                watched.length = len(value)
                seen[id(value)] = value.copy()
        if event == "call":
            self._at_call[frame] = seen
            return
        for key, before in self._at_call.pop(frame).items():
            watched, after = self.lists[key], seen.get(key, [])
            if len(after) > len(before) and not watched.left_behind:
                watched.left_behind = (
                    f"A call of `{code.co_name}` began with `{watched.name}` as {before} "
                    f"and left it as {after}"
                )
