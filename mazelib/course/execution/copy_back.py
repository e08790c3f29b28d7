"""Copy the changes that a remote call makes to its arguments back to the caller's objects."""

import inspect
import random
from collections import deque
from collections.abc import Iterable
from enum import Enum
from typing import Any

import numpy as np

SCALARS = {type(None), type(...), bool, int, float, complex, str, bytes}


def contents(value: object) -> list[object]:
    """Return what a value holds directly, as one flat list. Keys alternate with their values.

    >>> contents({"a": [1]}), contents(7)
    (['a', [1]], [])
    """
    if isinstance(value, list | tuple | set | frozenset | deque):
        return list(value)
    if isinstance(value, np.ndarray):
        return [value.copy()]
    if isinstance(value, random.Random):
        return [value.getstate()]
    return [part for pair in _entries(value).items() for part in pair]


def refill(value: object, items: list[Any]) -> None:
    """Change a value in place, so that it has these `contents`."""
    if isinstance(value, list | deque):
        value.clear()
        value.extend(items)
    elif isinstance(value, set):
        value.clear()
        value.update(items)
    elif isinstance(value, np.ndarray):
        if value.flags.writeable:
            value[...] = items[0]
    elif isinstance(value, random.Random):
        value.setstate(items[0])
    else:
        entries = _entries(value)
        entries.clear()
        entries.update(zip(items[::2], items[1::2]))


def reachable(values: Iterable[object], skip: type | tuple[type, ...]) -> list[object]:
    """Return each container and object in or below the values, except for the types in `skip`."""
    found, waiting = {}, list(values)
    while waiting:
        value = waiting.pop()
        if type(value) not in SCALARS and id(value) not in found and not isinstance(value, skip):
            found[id(value)] = value
            if not isinstance(value, np.ndarray | random.Random):
                waiting += contents(value)
    return list(found.values())


def _entries(value: object) -> dict[object, object]:
    """Return the dict that holds a value's items or attributes."""
    if isinstance(value, dict):
        return value
    if isinstance(value, type | Enum) or inspect.ismodule(value) or inspect.isroutine(value):
        return {}
    return getattr(value, "__dict__", {})
