"""Every call that a program made, and every value that its variables took."""

from array import array
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .snapshots import to_text

NEVER = 2**31 - 1  # the step at which something ends, if it does not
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


class Mutable:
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
    ending: Literal["returns", "yields", "raises", "is closed", ""] = ""
    result: Any = None  # a snapshot
    resumes: "Call | None" = None  # for a generator that goes on, its first call


class VariableLog:
    """Each change of a variable: its step, its call, its name and a snapshot or a Mutable."""

    def __init__(self) -> None:
        self._name_codes: dict[str, int] = {}
        self._numbers = array("i")  # three for each change
        self._values: list[Any] = []

    def __len__(self) -> int:
        return len(self._values)

    def arguments(self, call: Call) -> tuple[Any, ...]:
        """A snapshot of each argument of a call, as it was given."""
        values = self._values[call.first_change : call.first_change + len(call.function.parameters)]
        return tuple([one.at(call.began) if type(one) is Mutable else one for one in values])

    def add(self, step: int, call: Call, name: str, value: Any) -> None:
        """Note that a variable took a value."""
        code = self._name_codes.setdefault(name, len(self._name_codes))
        self._numbers.extend((step, call.number, code))
        self._values.append(value)

    def at(self, call: Call, step: int) -> dict[str, str]:
        """Each variable of a call as text, as it was at a step."""
        steps, calls, codes = self._columns
        order = self._order
        first, last = calls.searchsorted(np.array([call.number, call.number + 1], np.int32))
        last = first + steps[first:last].searchsorted(np.int32(step), side="right")
        latest = np.full(len(self._name_codes), -1)
        latest[codes[first:last]] = order[first:last]  # of several changes, the last one stays
        earliest = np.zeros(len(self._name_codes), int)
        earliest[codes[first:last][::-1]] = order[first:last][::-1]
        names, found = list(self._name_codes), {}
        for code in sorted(np.flatnonzero(latest >= 0), key=earliest.__getitem__):
            value = self._values[latest[code]]
            if value is not DELETED:
                found[names[code]] = to_text(value.at(step) if type(value) is Mutable else value)
        return found

    def finish(self) -> None:
        """Sort the changes by call, so that those of one call are quick to find."""
        rows = np.array(self._numbers, np.int32).reshape(-1, 3)[: len(self._values)]
        self._order: NDArray[np.int32] = rows[:, 1].argsort(kind="stable").astype(np.int32)
        self._columns = np.ascontiguousarray(rows[self._order].T)
        self._numbers = array("i")


@dataclass(frozen=True)
class OpenCall:
    """A call as it stood at one step."""

    call: Call
    log: VariableLog
    step: int

    @property
    def name(self) -> str:
        """The function's name."""
        return self.call.function.name

    @cached_property
    def variables(self) -> dict[str, str]:
        """Each variable's value, as text."""
        return self.log.at(self.call, self.step)

    @property
    def changed(self) -> list[str]:
        """The variables that are new or different since the step before."""
        before = self.log.at(self.call, self.step - 1)
        return [name for name, text in self.variables.items() if before.get(name) != text]

    def __repr__(self) -> str:
        return f"<Call of {self.name}: {self.variables}>"
