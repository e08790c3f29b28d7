"""Convert what a student's code returns to plain data, which is safe to use in the notebook."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.maze import Maze

MAX_MESSAGE = 200  # characters
_SIMPLE = {type(None), type(...), bool, int, float, complex, str, bytes, Maze}
_ADDRESS = re.compile(r" at 0x\w+")  # it differs from run to run
_SHORT_REPR = reprlib.Repr()
_SHORT_REPR.maxother = _SHORT_REPR.maxstring = 120


@dataclass(frozen=True)
class Opaque:
    """A placeholder for an object that is not plain data. It keeps only the object's repr."""

    text: str

    def __repr__(self) -> str:
        return self.text


def to_plain(value: object) -> Any:
    """Return a copy of a value in built-in types. A collection of another type becomes a list.

    >>> to_plain({"cells": np.array([[0, 1]]), "next": range(2)})
    {'cells': [[0, 1]], 'next': [0, 1]}
    """
    try:
        return _copy(value)
    except Exception:  # for example, a list that holds itself
        return Opaque(short_repr(value))


def _copy(value: object) -> object:
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, np.ndarray | np.generic):
        return _copy(value.tolist())
    if isinstance(value, Mapping):
        return {_copy(key): _copy(item) for key, item in value.items()}
    for kind in (tuple, set, frozenset):
        if isinstance(value, kind):
            return kind(map(_copy, value))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) in _SIMPLE else _copy(item) for item in value]
    return Opaque(short_repr(value))


def is_plain(value: object) -> bool:
    """Return whether a result of `to_plain` holds no Opaque."""
    if isinstance(value, dict):
        return all(map(is_plain, value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return all(map(is_plain, value))
    return not isinstance(value, Opaque)


def short_repr(value: object) -> str:
    """Return the repr of a value, shortened for a message."""
    return _ADDRESS.sub("", _SHORT_REPR.repr(value))


def describe(error: BaseException, form: str = "{name} ({message})") -> str:
    """Return an exception's name and message, in the given format."""
    name, message = type(error).__name__, ""
    with suppress(Exception):  # the student's own `__str__` may raise
        message = _ADDRESS.sub("", str(error))[:MAX_MESSAGE]
    if isinstance(error, RecursionError):
        message = "too many calls inside each other"
    return form.format(name=name, message=message) if message else name
