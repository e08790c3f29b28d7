"""The messages that a process with a student's code may send: plain data, as one line of JSON.

Reading a pickle runs code, so pickles are sent only to the student's side. In a message, a list
is a JSON array, and any other container is an object whose one key names its type.
"""

import json
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ..core.maze import Maze
from ..core.stack import Stack
from .job import Run
from .values import Opaque

LARGEST_DECIMAL = 2**64  # Python refuses to read a very long number, unless it is hexadecimal
_AS_IN_JSON = {type(None), bool, float, str}
_FACTORIES = [None, list, set, dict, int, float, str, bool, deque]  # of a defaultdict


def _pairs(value: dict[object, object]) -> list[list[object]]:
    return [list(pair) for pair in value.items()]


# For each other type: its parts, and how to build it from them.
_TYPES: dict[type, tuple[Callable[[Any], Any], Callable[[list[Any]], Any]]] = {
    tuple: (iter, tuple),
    set: (iter, set),
    frozenset: (iter, frozenset),
    Stack: (iter, Stack),
    deque: (lambda value: [value.maxlen, *value], lambda parts: deque(parts[1:], parts[0])),
    dict: (_pairs, dict),
    OrderedDict: (_pairs, OrderedDict),
    Counter: (_pairs, lambda parts: Counter(dict(parts))),
    defaultdict: (
        lambda value: [_FACTORIES.index(value.default_factory), *_pairs(value)],
        lambda parts: defaultdict(_FACTORIES[parts[0]], parts[1:]),
    ),
    type(...): (lambda value: [], lambda parts: ...),
    int: (lambda value: [hex(value)], lambda parts: int(parts[0], 16)),
    bytes: (lambda value: [value.hex()], lambda parts: bytes.fromhex(parts[0])),
    complex: (lambda value: [value.real, value.imag], lambda parts: complex(*parts)),
    range: (lambda value: [value.start, value.stop, value.step], lambda parts: range(*parts)),
    Fraction: (Fraction.as_integer_ratio, lambda parts: Fraction(*parts)),
    Decimal: (lambda value: [str(value)], lambda parts: Decimal(parts[0])),
    np.ndarray: (lambda value: [value.tolist(), value.dtype.str], lambda parts: np.array(*parts)),
    Maze: (lambda maze: [maze.grid.tolist(), maze.start, maze.goals], lambda parts: Maze(*parts)),
    Opaque: (lambda value: [value.text], lambda parts: Opaque(str(parts[0]))),
    Run: (
        lambda run: [getattr(run, field.name) for field in fields(run)],
        lambda parts: Run(*parts),
    ),
}
_BUILDERS = {kind.__name__: build for kind, (_, build) in _TYPES.items()}

Tagged = tuple[str, list[Any]]  # the name of a type, and a value's parts


def is_known(value: object) -> bool:
    """Return whether a message can hold a value of this type. Its items are not checked."""
    if type(value) is defaultdict:
        return value.default_factory in _FACTORIES
    return type(value) in _AS_IN_JSON or type(value) is list or type(value) in _TYPES


def encode(message: object, refer: Callable[[object], Tagged | None] | None = None) -> bytes:
    """Return a message as a line of JSON. `refer` may give a replacement for any container.

    >>> encode({"top": (1, 2)})
    b'{"dict":[["top",{"tuple":[1,2]}]]}\\n'
    """

    def convert(value: Any) -> object:
        kind = type(value)
        if kind in _AS_IN_JSON or (kind is int and abs(value) < LARGEST_DECIMAL):
            return value
        if isinstance(value, np.generic):
            return convert(value.item())
        if refer and (tagged := refer(value)):
            name, parts = tagged
        elif kind is list:
            return [convert(item) for item in value]
        elif kind is tuple:
            name, parts = "tuple", value
        elif is_known(value):
            name, parts = kind.__name__, _TYPES[kind][0](value)
        elif _is_record(kind):
            name, parts = f"{kind.__module__}:{kind.__name__}", value
        else:
            raise TypeError(f"{kind.__name__} is neither plain data nor a NamedTuple of mazelib")
        return {name: [convert(part) for part in parts]}

    return json.dumps(convert(message), separators=(",", ":")).encode() + b"\n"


def decode(line: bytes, builders: Mapping[str, Callable[[list[Any]], Any]] | None = None) -> Any:
    """Return the message in a line, or raise ValueError. `builders` read what `refer` wrote.

    >>> decode(encode([{1, 2}, ...]))
    [{1, 2}, Ellipsis]
    """
    known = {**_BUILDERS, **(builders or {})}

    def build(tagged: dict[str, list[Any]]) -> Any:
        ((name, parts),) = tagged.items()
        if name not in known:
            known[name] = _record_type(name)._make
        return known[name](parts)

    try:
        return json.loads(line, object_hook=build)
    except (TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ValueError(f"This is not a message: {error}") from None


def _is_record(kind: object) -> bool:
    """Return whether this type is a NamedTuple of mazelib. Building one runs no code."""
    if not isinstance(kind, type) or not issubclass(kind, tuple):
        return False
    return hasattr(kind, "_make") and kind.__module__.startswith("mazelib.")


def _record_type(name: str) -> Any:
    module, _, class_name = name.partition(":")
    kind = vars(sys.modules[module])[class_name]
    if not _is_record(kind):
        raise TypeError(f"{name} is not a NamedTuple of mazelib")
    return kind
