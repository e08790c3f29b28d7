"""Find the first line that does more to a list than add to its end, or take from either end."""

from operator import is_
from types import FrameType
from typing import Any

from ..running.values import brief

MAX_ITEMS = 200  # a longer list is not followed, since it is copied at every line


class OddChangeFinder:
    """An Observer of one variable. It notices `stack = stack.append(cell)` and `stack += cell`."""

    wants_stop = False

    def __init__(self, name: str) -> None:
        self._name = name
        self._before: dict[FrameType, tuple[int, list[Any]]] = {}  # a line, and the list before it
        self._found: tuple[str, int, str] | None = None

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Compare the variable with what it was before the call's previous line."""
        if self._found:
            return
        now = frame.f_locals.get(self._name)
        if frame in self._before:
            line, before = self._before.pop(frame)
            if not _is_ordinary(before, now):
                words = f"changed `{self._name}` from {brief(before)} to {brief(now)}"
                self._found = frame.f_code.co_filename, line, words
        if event == "line" and type(now) is list and len(now) <= MAX_ITEMS:
            self._before[frame] = frame.f_lineno, now.copy()

    def on_maze_call(self, method: str, maze: Any, cell: Any) -> None:
        """Do nothing, since the maze makes no difference here."""

    def result(self) -> tuple[str, int, str] | None:
        """Return the file and the number of that line, and what it did."""
        return self._found


def _is_ordinary(before: list[Any], after: Any) -> bool:
    """Return whether the list only lost items at one end, or gained similar items at its end."""
    if type(after) is not list:
        return False
    keeps_the_front = all(map(is_, before, after))
    if len(after) <= len(before):
        return keeps_the_front or all(map(is_, reversed(before), reversed(after)))
    return keeps_the_front and (not before or type(after[-1]) is type(before[-1]))
