"""Tell an answer that has not been written from one that is wrong."""

import dis
from types import FunctionType


def is_blank(function: object) -> bool:
    """Return whether this is a function whose body is only `...`, `pass` or a docstring.

    It reads the compiled code, because the text of a function is not always to be had.
    """
    if not isinstance(function, FunctionType):
        return False
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname in ("LOAD_CONST", "RETURN_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )
