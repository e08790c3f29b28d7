"""Every call that a program made, and every value that its variables took."""

from array import array
from dataclasses import dataclass
from typing import Literal

ACTIONS = ("line", "call", "return")
LINE, CALL, RETURN = range(len(ACTIONS))
NEVER = 2**31 - 1  # the step at which something ends, if it does not
CallEnding = Literal["returns", "yields", "raises", "is closed"]


@dataclass(eq=False)
class Function:
    """One of the program's named functions."""

    name: str
    file: str
    first_line: int
    parameters: tuple[str, ...] = ()
    free_variables: tuple[str, ...] = ()  # the variables of an enclosing function that it uses
    shared_variables: tuple[str, ...] = ()  # those, and its own that an inner function uses
    is_short_method: bool = False
    local_names: frozenset[str] = frozenset()  # these hide a global variable of the same name
    global_names: frozenset[str] = frozenset()  # all the other names in its code
    is_recursive: bool = False  # whether it was called while a call of it was active
    calls: int = 0


@dataclass(slots=True, eq=False)
class Call:
    """One call. The top level is stored as a call with no parent."""

    number: int
    function: Function
    parent: "Call | None"
    called_from: int  # the number of the line that made it
    began: int
    first_change: int = 0  # the index of its first argument in the VariableLog
    ended: int = NEVER  # the step of its return
    ending: CallEnding | None = None
    result: object = None  # a recorded value
    exception: str = ""  # the name of the one that it raises
    is_dropped: bool = False  # whether the function that called it did nothing with the result
    resumes: "Call | None" = None  # if a generator is resumed, its first call


class VariableLog:
    """Each change of a variable: its step, its call's number, its name's code, and its value."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}
        self.steps, self.calls, self.names = array("i"), array("i"), array("i")
        self.values: list[object] = []
        self.found: set[int] = set()  # the indexes of the values that were there before the run

    def add(self, step: int, call: Call, name: str, value: object) -> None:
        """Record that a variable took a value."""
        self.steps.append(step)
        self.calls.append(call.number)
        self.names.append(self.codes.setdefault(name, len(self.codes)))
        self.values.append(value)

    def arguments(self, call: Call) -> tuple[object, ...]:
        """Return the recorded value of each of a call's parameters."""
        first = call.first_change
        return tuple(self.values[first : first + len(call.function.parameters)])
