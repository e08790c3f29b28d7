"""Look inside a live object without running any of the program's code.

A student's class may override `__len__`, `__iter__`, `__getattr__` or `__repr__`. So this goes by
an object's type, and calls only the methods of the built-in class that it is based on.
"""

import queue
import sys
from collections import OrderedDict, defaultdict, deque
from contextlib import suppress
from enum import Enum
from itertools import chain, islice
from types import (
    FunctionType,
    GeneratorType,
    MemberDescriptorType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from ...core.maze import Maze
from ...core.stack import Stack
from ...running.tracer import is_student_code
from .objects import GAP, Shape, Summary, TypeInfo

NUMBERS = frozenset({type(None), bool, int, float, complex})
LONGEST_TEXT, LONGEST_TUPLE, LARGEST_INT = 600, 9, 10**100
MAX_CELLS = 250_000  # of an array that is copied
FIRST_ITEMS, LAST_ITEMS = 9, 3  # that are kept of what is too long to follow
BASES: dict[Any, Shape] = {
    list: "list",
    deque: "list",
    tuple: "tuple",
    set: "set",
    frozenset: "set",
    dict: "dict",
}
MODULES_WITH_A_PLAIN_REPR = {"fractions", "decimal", "datetime", "pathlib", "pathlib._local"}
CLASS, MAZE = TypeInfo("class", "object"), TypeInfo("Maze", "object")


def is_plain(value: Any, levels: int = 2) -> bool:
    """Can this value be kept as it is? It must be small, and unable to change."""
    kind = type(value)
    if kind is int:
        return -LARGEST_INT < value < LARGEST_INT
    if kind is str or kind is bytes:
        return len(value) <= LONGEST_TEXT
    if kind is tuple and levels and len(value) <= LONGEST_TUPLE:
        return NUMBERS.issuperset(map(type, value)) or all(is_plain(v, levels - 1) for v in value)
    return kind in NUMBERS


def are_plain(values: list[Any]) -> bool:
    """A quick test of many values at once. It knows only the commonest plain lists."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return max(map(len, values)) <= LONGEST_TEXT
    if kinds == {tuple} and max(map(len, values)) <= LONGEST_TUPLE:
        kinds = set(map(type, chain.from_iterable(values)))
    return kinds <= NUMBERS


def base_of(kind: type) -> Any:
    """The built-in collection that a class is based on, if any."""
    return kind if kind in BASES else next((base for base in BASES if issubclass(kind, base)), None)


def type_info_of(kind: type) -> TypeInfo | None:
    """The form of a class's objects, or None if we do not look inside them."""
    name = kind.__name__
    if kind is np.ndarray:
        return TypeInfo("array", "array")
    if base := base_of(kind):
        fields = next((vars(cls)["_fields"] for cls in kind.__mro__ if "_fields" in vars(cls)), ())
        return TypeInfo(name, BASES[base], fields, issubclass(kind, defaultdict))
    if issubclass(kind, type):
        return CLASS
    if issubclass(kind, Enum | int | float | str | bytes):
        return None
    if kind is Maze:
        return MAZE
    if issubclass(kind, queue.Queue) or is_networkx(kind):
        return TypeInfo(name, "object")
    if issubclass(kind, Maze | Stack | SimpleNamespace) or is_own_class(kind):
        has_slots = any("__slots__" in vars(parent) for parent in kind.__mro__)
        return TypeInfo(name, "object", is_ordinary=bool(kind.__dictoffset__) and not has_slots)
    return None


def is_own_class(kind: type) -> bool:
    """Did the student write this class?"""
    module = vars(kind).get("__module__")
    if type(module) is not str:  # a built-in class, such as that of functions
        return False
    if module == "__main__" or module not in sys.modules:
        return True
    file = vars(sys.modules[module]).get("__file__")
    return bool(file) and is_student_code(file)


def is_networkx(kind: type) -> bool:
    """Is it one of NetworkX's graphs?"""
    return any(vars(cls).get("__module__") == "networkx.classes.graph" for cls in kind.__mro__)


def can_follow(value: Any, type_info: TypeInfo) -> bool:
    """Some objects of a known form are still shown only in brief."""
    if type_info.shape == "array":
        return value.ndim in (1, 2) and value.size <= MAX_CELLS and value.dtype.kind in "biufU"
    return type_info is not CLASS or is_own_class(value)


def identity_of(value: Any) -> Any:
    """What tells a live object from all others. NumPy makes a new object for each look at a row."""
    if type(value) is np.ndarray:
        return value.__array_interface__["data"][0], value.shape, value.strides
    return id(value)


def size_of(value: Any) -> int:
    """The length of a collection, or 0."""
    base = base_of(type(value))
    if base:
        return base.__len__(value)
    return len(value) if type(value) is np.ndarray else 0


def contents_of(value: Any, type_info: TypeInfo, is_cut: bool = False) -> Any:
    """A new list of its items, or a list of (key, value) pairs. A set's values are None."""
    if type_info.shape == "object":
        return list(fields_of(value, type_info).items())
    if type_info.shape == "array":
        value = value.tolist() if value.ndim == 1 else list(value)
    base, size = base_of(type(value)), size_of(value)
    items = pairs_of(value) if base is dict else base.__iter__(value)
    if type_info.shape == "set":
        items = ((item, None) for item in items)
    if not is_cut or size <= FIRST_ITEMS + LAST_ITEMS:
        return list(items)
    first = list(islice(items, FIRST_ITEMS))
    if type_info.shape in ("set", "dict"):
        return [*first, (Summary(GAP, size - FIRST_ITEMS), None)]
    last = [base.__getitem__(value, index) for index in range(-LAST_ITEMS, 0)]
    return [*first, Summary(GAP, size - FIRST_ITEMS - LAST_ITEMS), *last]


def pairs_of(value: dict[Any, Any]) -> Any:
    """Return a view of a dict's (key, value) pairs, in its own order."""
    # An OrderedDict keeps its order apart, and hashes each key as it goes through them.
    if issubclass(type(value), OrderedDict) and all(map(is_plain, dict.keys(value))):
        return OrderedDict.items(value)  # type: ignore[arg-type]
    return dict.items(value)


def fields_of(value: Any, type_info: TypeInfo) -> dict[str, Any]:
    """Return an object's fields. Do not change the result."""
    if type_info.is_ordinary:
        return object.__getattribute__(value, "__dict__")
    kind = type(value)
    if issubclass(kind, type):
        return {name: data for name, data in vars(value).items() if _is_class_data(name, data)}
    if kind is Maze:
        return {"grid": value.grid, "start": value.start, "goal": value.goal}
    fields = {}
    for parent in kind.__mro__:
        if "__slots__" in vars(parent):
            written = vars(parent)["__slots__"]  # Python sorts the slots themselves by name
            for name in [*(written if type(written) in (tuple, list) else ()), *vars(parent)]:
                if type(slot := vars(parent).get(name)) is MemberDescriptorType:
                    with suppress(AttributeError):  # it has no value yet
                        fields[name] = slot.__get__(value)
    with suppress(AttributeError):
        fields |= object.__getattribute__(value, "__dict__")
    if issubclass(kind, queue.Queue):
        locks = ("maxsize", "mutex", "not_empty", "not_full", "all_tasks_done", "unfinished_tasks")
        return {name: fields[name] for name in fields if name not in (*locks, "is_shutdown")}
    if "_adj" in fields and is_networkx(kind):
        return {"adj": fields["_adj"], "nodes": fields.get("_node")}
    return fields


def _is_class_data(name: str, value: Any) -> bool:
    is_method = callable(value) or hasattr(type(value), "__get__")
    return not name.startswith("_") and not is_method


def summarize(value: Any) -> Any:
    """The recorded value of what is neither plain nor a HeapObject."""
    kind = type(value)
    if kind is Summary or issubclass(kind, Enum):  # a member of an Enum lives as long as its class
        return value
    if kind.__module__ == "numpy" and issubclass(kind, np.generic) and is_plain(value.item()):
        return value.item()
    for base in (int, float, str, bytes):
        if issubclass(kind, base):
            copy = base.__getnewargs__(value)[0] if kind is not base else value
            return copy if is_plain(copy) else _long(copy)
    if kind is np.ndarray:
        return Summary(f"<array of {' × '.join(map(str, value.shape)) or 1}>", value.size)
    if kind is FunctionType or kind is GeneratorType:
        return Summary(f"<{kind.__name__} {value.__name__}>")
    if issubclass(kind, ModuleType):
        return Summary("<module>")
    if issubclass(kind, type):
        return Summary(f"<class {value.__name__}>")
    if kind is range or kind.__module__ in MODULES_WITH_A_PLAIN_REPR:
        with suppress(ValueError):  # Python refuses to write a number of over 4,300 digits
            return Summary(repr(value)[:LONGEST_TEXT])
    return Summary(f"<{'function' if callable(value) else kind.__name__}>")


def _long(value: Any) -> Summary:
    if type(value) is int:
        digits = round(value.bit_length() * 0.30103)
        return Summary(f"<a number of about {digits:,} digits>", digits)
    return Summary(f"{value[:12]!r}…{value[-12:]!r}", len(value))
