"""Recognize an answer that has not been written yet."""

import dis
from types import FunctionType


def is_blank(function: object) -> bool:
    """Return whether this is a function whose body is only `...`, `pass` or a docstring.

    It reads the compiled code, because a function's source code is not always available.
    """
    if not isinstance(function, FunctionType):
        return False
    return all(
        instruction.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (
            instruction.opname in ("LOAD_CONST", "RETURN_CONST")
            and instruction.argval in (None, ...)
        )
        for instruction in dis.get_instructions(function)
    )
