"""Keep a student's names, such as `marks` or `list`, away from the instructor's code."""

import builtins
import sys
from collections.abc import Iterable
from types import FunctionType

BUILTINS = {name for name in vars(builtins) if not name.startswith("_")}


def isolate(names: dict[str, object], hide: Iterable[FunctionType] = ()) -> None:
    """Protect a cell's functions from later cells. Call `isolate(globals())` as its last line.

    The functions in `hide`, such as judges, can then be called only by the cell's other functions.
    """
    cell = sys._getframe(1).f_code.co_filename
    private = {name: value for name, value in names.items() if name not in BUILTINS}
    for name, value in list(private.items()):
        if isinstance(value, FunctionType) and value.__code__.co_filename == cell:
            names[name] = private[name] = _with_globals(value, private)
    for function in hide:
        del names[function.__name__]


def _with_globals(function: FunctionType, names: dict[str, object]) -> FunctionType:
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
