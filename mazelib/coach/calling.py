"""Call a student's function or class, and turn what comes back into plain data."""

import random
import re
import reprlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..maze import Maze
from .entries import is_whole

_BRIEF = reprlib.Repr()
_BRIEF.maxother = _BRIEF.maxstring = 120


def answer(function: Any, kind: str, subject: Any, takes_grid: bool) -> tuple[Any, str]:
    """Call the function, and give what it returns as plain data and as a few words."""
    if kind == "dig":
        value = function(subject[0], subject[1], random.Random(subject[2]))
        value = value.grid if isinstance(value, Maze) else value
    elif takes_grid:
        value = function(subject.grid.tolist(), subject.start, subject.goal)
    else:
        value = function(subject)
    if isinstance(value, Iterator):
        value = list(islice(value, 20_000_000))
    if value is None:
        return None, "None"
    if isinstance(value, Iterable) and not isinstance(value, str | dict):
        rows: list[list[Any]] = [
            list(row) if isinstance(row, tuple | list | np.ndarray) else [None] for row in value
        ]
        if kind == "dig" and all(x in (0, 1) or is_whole(x) for row in rows for x in row):
            return [[int(x) for x in row] for row in rows], _short(value)
        if all(len(row) == 2 and is_whole(row[0]) and is_whole(row[1]) for row in rows):
            cells = [(int(row), int(col)) for row, col in rows]
            if not (cells and isinstance(value, set | frozenset)):
                return cells or None, _short(cells)
            return frozenset(cells), "a set, which has no order"
    return False, _short(value)


def play(kind: Any, series: Iterable[tuple[str, Any]]) -> Iterator[str]:
    """What each call does, in words. "new" goes on with another stack."""
    stack: Any = None
    for name, argument in series:
        try:
            if name == "new":
                stack = kind()
            elif name == "push":
                stack.push(argument)
            else:
                call: Any = {"len": len, "list": list}.get(name)
                got = call(stack) if call else getattr(stack, name)()
                yield f"gives {_short(got, whole=True)}"
                continue
            yield "works"
        except IndexError:
            yield "raises IndexError"
        except Exception as error:
            yield f"raises {describe(error)}"


def _short(value: Any, whole: bool = False) -> str:
    """A value for a message, without the memory addresses that differ from run to run."""
    return re.sub(r" at 0x\w+", "", repr(value) if whole else _BRIEF.repr(value))


def describe(error: BaseException) -> str:
    """An exception in a few words."""
    words = re.sub(r" at 0x\w+", "", str(error))[:200]
    if isinstance(error, RecursionError):
        words = "too many calls inside each other"
    return f"{type(error).__name__} ({words})" if words else type(error).__name__
