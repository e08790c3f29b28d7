"""Keep a student's names, such as `marks` or `list`, away from the instructor's code."""

import builtins
import sys
from types import FunctionType, ModuleType
from typing import Any

BUILTINS = {name for name in vars(builtins) if not name.startswith("_")}


def isolate(names: dict[str, Any]) -> None:
    """As a cell's last line, `isolate(globals())` shields its functions from all later cells."""
    cell = sys._getframe(1).f_code.co_filename
    private = {name: value for name, value in names.items() if name not in BUILTINS}
    for name, value in list(private.items()):
        if isinstance(value, FunctionType) and value.__code__.co_filename == cell:
            names[name] = private[name] = _with_globals(value, private)


class Namespaces:
    """Lives in the grading kernel, and is told when each of the instructor's cells begins and ends.

    All cells share one namespace until the student takes a reserved name. From then on the
    instructor's cells run in a copy, in which each reserved name has the instructor's meaning.
    """

    def __init__(self, shell: Any, reserved: set[str]) -> None:
        self.shell, self.reserved = shell, reserved
        self.student, self.copy = shell.user_module, ModuleType("__main__")
        self.taken: set[str] = set()  # the reserved names that the student has assigned
        self.ours = self._reserved_values()  # what the instructor's cells last left in them

    def begin(self) -> None:
        """Switch to the copy, if the student has taken a reserved name."""
        theirs, copy = vars(self.student), vars(self.copy)
        for name in self.reserved:
            if theirs.get(name) is not self.ours.get(name):
                self.taken.add(name)
        if not self.taken:
            return
        for name, value in self.ours.items():
            if isinstance(value, FunctionType) and value.__globals__ is theirs:
                self.ours[name] = _with_globals(value, copy)
        copy.update({name: value for name, value in theirs.items() if name not in self.reserved})
        copy.update(self.ours)
        self.shell.user_module, self.shell.user_ns = self.copy, copy

    def end(self, is_test: bool) -> None:
        """Switch back, and hand the student what the cell made. A test overwrites nothing taken."""
        before, self.ours = self.ours, self._reserved_values()
        if not self.taken:
            return
        for name, value in vars(self.copy).items():
            is_given = not is_test and value is not before.get(name)
            if name not in self.taken or is_given:
                vars(self.student)[name] = value
        self.shell.user_module, self.shell.user_ns = self.student, vars(self.student)

    def _reserved_values(self) -> dict[str, Any]:
        return {name: value for name, value in self.shell.user_ns.items() if name in self.reserved}


def _with_globals(function: FunctionType, names: dict[str, Any]) -> FunctionType:
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
