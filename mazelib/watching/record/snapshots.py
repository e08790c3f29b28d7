"""Small copies of a program's values, which stay the same when the program changes the original."""

import io
import queue
import sys
from collections import deque
from contextlib import redirect_stdout
from enum import Enum
from functools import cache
from itertools import islice
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ...core.stack import Stack

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
SEQUENCES = (list, tuple, deque, np.ndarray)
MAX_ITEMS = [0, 9, 12, 20]  # that are kept of a collection, by the levels that are left to copy
MAX_CELLS, FEWEST_ROWS = 72, 4  # a grid keeps fewer rows, the longer they are
LAST_ITEMS = 3  # of a long sequence, because the top of a stack is at its end
MAX_TEXT = 200
SHORT_TUPLE = 9


class Snapshot(NamedTuple):
    """Any value but an atom or a short tuple of atoms, which need no copy."""

    kind: type
    items: tuple[Any, ...] = ()
    keys: tuple[Any, ...] = ()  # of a dict, or the names of an object's attributes
    is_cut: bool = False  # whether some items were left out
    text: str = ""  # the value's own repr, where that is used


def snapshot(value: Any, levels: int = 3) -> Any:
    """Copy a value. A long or deep one is cut short, so the cost has a fixed limit.

    >>> to_text(snapshot({"path": list(range(100))}))
    "{'path': [0, 1, 2, 3, 4, 5, 6, 7, 8, …, 97, 98, 99]}"
    """
    kind = type(value)
    if kind in ATOMS or (
        kind is tuple and len(value) <= SHORT_TUPLE and ATOMS.issuperset(map(type, value))
    ):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if levels == 0:
        return Snapshot(kind, is_cut=True)
    try:
        return _copy(value, levels)
    except Exception as error:  # the value's own methods may raise anything
        return Snapshot(kind, text=f"<{kind.__name__}: showing it raised {type(error).__name__}>")


def _copy(value: Any, levels: int) -> Snapshot:
    kind, most = type(value), MAX_ITEMS[levels]
    keys: tuple[Any, ...] = ()
    if isinstance(value, SEQUENCES):
        keys = getattr(value, "_fields", ())
        if len(value) > FEWEST_ROWS and isinstance(value[0], SEQUENCES):
            most = min(most, max(FEWEST_ROWS, MAX_CELLS // (1 + len(value[0]))))
        if len(value) <= most:
            items = tuple(value)
        else:
            last = [value[index] for index in range(-LAST_ITEMS, 0)]
            items = (*islice(value, most - LAST_ITEMS), *last)
    elif isinstance(value, set | frozenset):
        items = tuple(islice(value, most))
    elif isinstance(value, dict):
        keys = tuple(snapshot(key, levels - 1) for key in islice(value, most))
        items = tuple(islice(value.values(), most))
    elif has_attributes(value):
        copy = _copy(attributes(value), levels)._replace(kind=kind)
        # Its own repr might write out a whole maze, so that is used only for a small object.
        if kind.__repr__.__qualname__ == "object.__repr__" or _is_cut(copy):
            return copy
        return copy._replace(text=_quiet_repr(value))
    elif kind is FunctionType:
        return Snapshot(kind, text=f"<function {value.__name__}>")
    else:
        return Snapshot(kind, text=_quiet_repr(value))
    if not ATOMS.issuperset(map(type, items)):
        items = tuple([snapshot(item, levels - 1) for item in items])
    return Snapshot(kind, items, keys, len(value) > most)


def _is_cut(copy: Any) -> bool:
    return type(copy) is Snapshot and (copy.is_cut or any(map(_is_cut, copy.items)))


def _quiet_repr(value: Any) -> str:
    with redirect_stdout(io.StringIO()):
        return repr(value)[: MAX_TEXT + 1].split(" at 0x")[0]


def has_attributes(value: Any) -> bool:
    """Is this an object that we look inside: of the student's own class, or a known container?"""
    if isinstance(value, Stack | queue.Queue | SimpleNamespace):
        return True
    return _is_own_module(type(value).__module__) and not isinstance(value, type | Enum)


@cache
def _is_own_module(module: str) -> bool:
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in (*sys.stdlib_module_names, "mazelib") or "-packages" in file
    return package == "__main__" or not is_library


def attributes(value: Any) -> dict[str, Any]:
    """What an object holds, read without running any of its code."""
    if not has_attributes(value):
        return {}
    if isinstance(value, queue.Queue):
        return {"queue": value.queue}
    if slots := getattr(type(value), "__slots__", ()):
        return {name: getattr(value, name, None) for name in slots}
    return getattr(value, "__dict__", {})


def parts_of(copy: Any) -> tuple[Any, ...]:
    """The snapshots inside a snapshot, in order. An atom has none, and nor has a set."""
    if type(copy) is Snapshot:
        return () if issubclass(copy.kind, set | frozenset) else copy.items
    return copy if type(copy) is tuple else ()


def to_text(copy: Any) -> str:
    """A snapshot as Python would write the value, cut short if it is long."""
    return shorten(_written(copy), MAX_TEXT)


def shorten(text: str, most: int) -> str:
    """Cut the middle out of a text that has more than `most` characters, between items if it can.

    >>> shorten("[1000, 2000, 3000, 4000, 5000]", 20), shorten("abcdefghij", 6)
    ('[1000, …, 5000]', 'abc…ij')
    """
    if len(text) <= most:
        return text
    head, tail = text[: most // 2], text[1 - most // 2 :]
    if ", " in head and ", " in tail:
        return f"{head.rpartition(', ')[0]}, …, {tail.partition(', ')[2]}"
    return f"{head}…{tail}"


def _written(copy: Any) -> str:
    if type(copy) is not Snapshot:
        try:
            return repr(copy)
        except ValueError:  # Python refuses to write a number of over 4,300 digits
            return "<a very long number>"
    if copy.text:
        return copy.text + ">" if copy.text[0] == "<" and ">" not in copy.text else copy.text
    kind, parts = copy.kind, [_written(item) for item in copy.items]
    if issubclass(kind, dict):
        parts = [f"{_written(key)}: {part}" for key, part in zip(copy.keys, parts)]
    elif copy.keys:
        parts = [f"{key}={part}" for key, part in zip(copy.keys, parts)]
    if copy.is_cut:
        parts.insert(-LAST_ITEMS if issubclass(kind, SEQUENCES) else len(parts), "…")
    inside = ", ".join(parts)
    if kind is tuple:
        return f"({inside},)" if len(copy.items) == 1 else f"({inside})"
    if issubclass(kind, list | np.ndarray):
        return f"[{inside}]"
    if issubclass(kind, dict) or (kind is set and parts):
        return f"{{{inside}}}"
    return f"deque([{inside}])" if kind is deque else f"{kind.__name__}({inside})"
