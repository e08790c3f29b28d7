"""Every call that a program made, and every value that its variables took."""

from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from .snapshots import to_text

ACTIONS = ("line", "call", "return", "end", "crash", "stop")
LINE, CALL, RETURN, END, CRASH, STOP = range(len(ACTIONS))
NEVER = 2**31 - 1  # the step at which something ends, if it does not
Ending = Literal["returns", "yields", "raises", "is closed"]
DELETED = object()  # the value of a variable after `del`


@dataclass(eq=False)
class Function:
    """One of the program's named functions."""

    name: str
    file: str
    first_line: int
    parameters: tuple[str, ...] = ()
    is_short_method: bool = False
    is_recursive: bool = False  # whether it was called while a call of it was open
    calls: int = 0


class ObjectHistory:
    """The snapshots of one list or other changing object. All its variables share them."""

    __slots__ = ("first", "later")

    def __init__(self, first: Any) -> None:
        self.first = first
        self.later: list[tuple[int, Any]] | None = None  # each with the step that made it

    def add(self, step: int, copy: Any) -> None:
        """Note how the object stands at a step, if that is new."""
        if copy != (self.later[-1][1] if self.later else self.first):
            self.later = self.later or []
            self.later.append((step, copy))

    def at(self, step: int) -> Any:
        """The snapshot at a step."""
        index = bisect_right(self.later or [], step, key=itemgetter(0))
        return self.later[index - 1][1] if self.later and index else self.first


@dataclass(slots=True, eq=False)
class Call:
    """One call. The top level is stored as a call with no parent."""

    number: int
    function: Function
    parent: "Call | None"
    called_from: int  # the number of the line that made it
    began: int
    first_change: int = 0  # in the VariableLog: its arguments stand there, in order
    ended: int = NEVER  # the step of its return
    ending: Ending | None = None
    result: Any = None  # a snapshot
    resumes: "Call | None" = None  # for a generator that goes on, its first call


class VariableLog:
    """Each change of a variable: its step, its call, its name, and a snapshot or ObjectHistory."""

    def __init__(self) -> None:
        self._name_codes: dict[str, int] = {}
        self._steps, self._calls, self._codes = array("i"), array("i"), array("i")
        self._values: list[Any] = []

    def __len__(self) -> int:
        return len(self._values)

    def arguments(self, call: Call) -> tuple[Any, ...]:
        """A snapshot of each argument of a call, as it was given."""
        values = self._values[call.first_change : call.first_change + len(call.function.parameters)]
        return tuple([_snapshot_at(value, call.began) for value in values])

    def add(self, step: int, call: Call, name: str, value: Any) -> None:
        """Note that a variable took a value."""
        self._steps.append(step)
        self._calls.append(call.number)
        self._codes.append(self._name_codes.setdefault(name, len(self._name_codes)))
        self._values.append(value)

    def finish(self) -> None:
        """Sort the changes by call, so that those of one call are quick to find."""
        calls = np.array(self._calls[: len(self)])  # an interrupt may have cut the last one short
        self._by_call = calls.argsort(kind="stable").astype(np.int32)

    def at(self, call: Call, step: int) -> dict[str, str]:
        """Each variable of a call as text, as it was at a step. The oldest variable is first."""

        def call_and_step(change: int) -> tuple[int, int]:
            return self._calls[change], self._steps[change]

        first = bisect_left(self._by_call, (call.number, 0), key=call_and_step)
        last = bisect_right(self._by_call, (call.number, step), key=call_and_step)
        changes = self._by_call[first:last]
        codes = np.asarray(self._codes)[changes]
        # Of several writes to one place of an array, the last one stays.
        earliest, latest = np.full((2, len(self._name_codes)), -1)
        latest[codes] = changes
        earliest[codes[::-1]] = changes[::-1]
        names, found = list(self._name_codes), {}
        for code in sorted(np.flatnonzero(latest >= 0), key=earliest.__getitem__):
            value = self._values[latest[code]]
            if value is not DELETED:
                found[names[code]] = to_text(_snapshot_at(value, step))
        return found


def _snapshot_at(value: Any, step: int) -> Any:
    return value.at(step) if type(value) is ObjectHistory else value


class OpenCall:
    """A call as it stood at one step."""

    def __init__(self, call: Call, log: VariableLog, step: int) -> None:
        self._call, self._log, self._step = call, log, step
        self.name = call.function.name
        self.ending = call.ending if call.ended == step else None  # if it ends at this step

    @property
    def result(self) -> str:
        """What it returns or yields in the end, as text."""
        return to_text(self._call.result)

    @cached_property
    def variables(self) -> dict[str, str]:
        """Each variable's value, as text."""
        return self._log.at(self._call, self._step)

    @property
    def changed(self) -> list[str]:
        """The variables that are new or different since the step before."""
        before = self._log.at(self._call, self._step - 1)
        return [name for name, text in self.variables.items() if before.get(name) != text]

    def __repr__(self) -> str:
        return f"<Call of {self.name}: {self.variables}>"
