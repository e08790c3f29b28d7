"""Find out whether a function works on what it is given, or on a variable of the notebook."""

import dis
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from ..running.job import Job
from ..running.runner import Runner


@dataclass(frozen=True)
class Rebinding:
    """A Job's `before`. It gives one of the function's global variables another value."""

    name: str
    value: Any

    def __call__(self, function: FunctionType) -> None:
        function.__globals__[self.name] = self.value


def globals_like(runner: Runner, value: Any) -> list[str]:
    """Return the global variables of this value's type that the function or its helpers mention."""
    return runner.run(Job((type(value),), driver=_globals_of_type)).value or []


def unused_parameters(runner: Runner) -> list[str]:
    """Return the parameters without a default that the function's code never mentions.

    >>> with Runner(lambda grid, cell: cell) as runner:
    ...     unused_parameters(runner)
    ['grid']
    """
    return runner.run(Job(driver=_unused_parameters)).value or []


def _globals_of_type(function: object, kind: type) -> list[str]:
    """Return the function's globals of this type. Here it has only those that it mentions."""
    if not isinstance(function, FunctionType):
        return []
    return [
        name
        for name, value in function.__globals__.items()
        if type(value) is kind and not name.startswith("__")
    ]


def _unused_parameters(function: object) -> list[str]:
    if not isinstance(function, FunctionType):
        return []
    code = function.__code__
    used = set(code.co_cellvars)  # those that an inner function uses
    for step in dis.get_instructions(code):
        if step.opcode in dis.haslocal:  # from Python 3.13, one step may name two variables
            used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    required = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    return [name for name in required if name not in used]
