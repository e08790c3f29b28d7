"""Find out whether a function uses its parameters, or a global variable of the notebook."""

import dis
from dataclasses import dataclass
from types import FunctionType

from ..running.job import Job
from ..running.runner import Runner


@dataclass(frozen=True)
class Rebinding:
    """A new value for one of the function's global variables. It is a job's `before`."""

    name: str
    value: object

    def __call__(self, function: FunctionType) -> None:
        function.__globals__[self.name] = self.value


def globals_like(runner: Runner, value: object) -> list[str]:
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
    """Return the function's globals of this type. In the child, it has only those that it uses."""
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
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.haslocal:  # from Python 3.13, it may name two variables
            used.update(
                instruction.argval
                if isinstance(instruction.argval, tuple)
                else [instruction.argval]
            )
    required = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    return [name for name in required if name not in used]
