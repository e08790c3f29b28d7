"""Find the first line that changes a list in a way that is neither a push nor a pop."""

from operator import is_
from types import FrameType

from ..running.values import short_repr

MAX_ITEMS = 200  # a longer list is not followed, since it is copied at every line


class OddChangeFinder:
    """An Observer of one variable, which finds `stack = stack.append(cell)` or `stack += cell`."""

    wants_stop = False

    def __init__(self, name: str) -> None:
        self._name = name
        # For each call: its latest line, and a copy of the list from before that line.
        self._before: dict[FrameType, tuple[int, list[object]]] = {}
        self._found: tuple[str, int, str] | None = None

    def on_event(self, frame: FrameType, event: str, arg: object) -> None:
        """Compare the variable with what it was before the call's previous line."""
        if self._found:
            return
        now = frame.f_locals.get(self._name)
        if frame in self._before:
            line, before = self._before.pop(frame)
            if not _is_ordinary(before, now):
                description = (
                    f"changed `{self._name}` from {short_repr(before)} to {short_repr(now)}"
                )
                self._found = frame.f_code.co_filename, line, description
        if event == "line" and type(now) is list and len(now) <= MAX_ITEMS:
            self._before[frame] = frame.f_lineno, now.copy()

    def on_maze_call(self, method: str, maze: object, cell: object) -> None:
        """Do nothing, since the maze makes no difference here."""

    def result(self) -> tuple[str, int, str] | None:
        """Return the file and the number of that line, and what it did."""
        return self._found


def _is_ordinary(before: list[object], after: object) -> bool:
    """Return whether the list only lost items at one end, or gained similar items at its end."""
    if type(after) is not list:
        return False
    keeps_the_front = all(map(is_, before, after))
    if len(after) <= len(before):
        return keeps_the_front or all(map(is_, reversed(before), reversed(after)))
    return keeps_the_front and (not before or type(after[-1]) is type(before[-1]))
