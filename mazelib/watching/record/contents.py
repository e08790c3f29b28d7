"""Look inside a live object without running any of the program's code.

A student's class may override `__len__`, `__iter__`, `__getattr__` or `__repr__`. So this goes by
an object's type, and calls only the methods of the built-in class that it is based on.
"""

import queue
import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Hashable, Iterable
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
from .objects import GAP, ObjectShape, Recorded, Summary, TypeInfo

NUMBERS = frozenset({type(None), bool, int, float, complex})
LONGEST_STRING, LONGEST_TUPLE, LARGEST_INT = 600, 9, 10**100
MAX_CELLS = 250_000  # a larger array is not copied
FIRST_ITEMS, LAST_ITEMS = 9, 3  # only these are kept of a truncated collection
BASES: dict[type, ObjectShape] = {
    list: "list",
    deque: "list",
    tuple: "tuple",
    set: "set",
    frozenset: "set",
    dict: "dict",
}
MODULES_WITH_A_PLAIN_REPR = {"fractions", "decimal", "datetime", "pathlib", "pathlib._local"}
READING_HOOKS = ("__len__", "__getitem__", "__getattribute__")
CLASS, MAZE = TypeInfo("class", "object"), TypeInfo("Maze", "object")


def is_plain(value: Any, levels: int = 2) -> bool:
    """Return whether a value is small and immutable, so that it can be recorded as it is."""
    kind = type(value)
    if kind is int:
        return -LARGEST_INT < value < LARGEST_INT
    if kind is str or kind is bytes:
        return len(value) <= LONGEST_STRING
    if kind is tuple and levels and len(value) <= LONGEST_TUPLE:
        return NUMBERS.issuperset(map(type, value)) or all(is_plain(v, levels - 1) for v in value)
    return kind in NUMBERS


def are_plain(values: list[Any]) -> bool:
    """Return True if a quick test shows that all these values are plain. False means unknown."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return max(map(len, values)) <= LONGEST_STRING
    if kinds == {tuple} and max(map(len, values)) <= LONGEST_TUPLE:
        kinds = set(map(type, chain.from_iterable(values)))
    return kinds <= NUMBERS


def base_of(kind: type) -> Any:
    """Return the built-in collection that a class is based on, or None."""
    return kind if kind in BASES else next((base for base in BASES if issubclass(kind, base)), None)


def type_info_of(kind: type) -> TypeInfo | None:
    """Return the TypeInfo for a class, or None if its objects are only summarized."""
    name = kind.__name__
    if kind is np.ndarray:
        return TypeInfo("array", "array")
    if base := base_of(kind):
        fields = next((vars(cls)["_fields"] for cls in kind.__mro__ if "_fields" in vars(cls)), ())
        adds_keys = issubclass(kind, defaultdict)
        return TypeInfo(name, BASES[base], fields, adds_keys, overrides=_overrides_of(kind))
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
        is_ordinary = bool(kind.__dictoffset__) and not has_slots
        return TypeInfo(name, "object", is_ordinary=is_ordinary, overrides=_overrides_of(kind))
    return None


def _overrides_of(kind: type) -> frozenset[str]:
    """Return the names of the properties and the reading hooks that the student gave a class."""
    names = set()
    for parent in filter(is_own_class, kind.__mro__):
        for name, member in vars(parent).items():
            is_slot = type(member) is MemberDescriptorType
            if name in READING_HOOKS or (hasattr(type(member), "__set__") and not is_slot):
                names.add(name)
    return frozenset(names)


def is_own_class(kind: type) -> bool:
    """Return whether the student wrote this class."""
    module = vars(kind).get("__module__")
    if type(module) is not str:  # a built-in class, such as that of functions
        return False
    if module == "__main__" or module not in sys.modules:
        return True
    file = vars(sys.modules[module]).get("__file__")
    return bool(file) and is_student_code(file)


def is_networkx(kind: type) -> bool:
    """Return whether a class is one of NetworkX's graphs."""
    return any(vars(cls).get("__module__") == "networkx.classes.graph" for cls in kind.__mro__)


def can_follow(value: Any, type_info: TypeInfo) -> bool:
    """Return whether an object can be recorded. A large array or a library's class cannot."""
    if type_info.shape == "array":
        return value.ndim in (1, 2) and value.size <= MAX_CELLS and value.dtype.kind in "biufU"
    return type_info is not CLASS or is_own_class(value)


def identity_of(value: object) -> Hashable:
    """Return a key that is unique to a live object.

    NumPy makes a new object each time that a row is read, so an array's key is its memory.
    """
    if type(value) is np.ndarray:
        return value.__array_interface__["data"][0], value.shape, value.strides
    return id(value)


def size_of(value: object) -> int:
    """Return the length of a collection, or 0 for any other value."""
    base = base_of(type(value))
    if base:
        return base.__len__(value)
    return len(value) if type(value) is np.ndarray else 0


def contents_of(value: Any, type_info: TypeInfo, is_truncated: bool = False) -> list[Any]:
    """Return a new list of an object's items or (key, value) pairs. A set's values are None."""
    if type_info.shape == "object":
        return list(fields_of(value, type_info).items())
    if type_info.shape == "array":
        value = value.tolist() if value.ndim == 1 else list(value)
    base, size = base_of(type(value)), size_of(value)
    items: Iterable[object] = pairs_of(value) if base is dict else base.__iter__(value)
    if type_info.shape == "set":
        items = ((item, None) for item in items)
    if not is_truncated or size <= FIRST_ITEMS + LAST_ITEMS:
        return list(items)
    first = list(islice(items, FIRST_ITEMS))
    if type_info.shape in ("set", "dict"):
        return [*first, (Summary(GAP, size - FIRST_ITEMS), None)]
    last = [base.__getitem__(value, index) for index in range(-LAST_ITEMS, 0)]
    return [*first, Summary(GAP, size - FIRST_ITEMS - LAST_ITEMS), *last]


def pairs_of(value: dict[object, object]) -> Iterable[tuple[object, object]]:
    """Return a view of a dict's (key, value) pairs, in its own order."""
    # Reading an OrderedDict in its own order hashes each key, which may run the program's code.
    if issubclass(type(value), OrderedDict) and all(map(is_plain, dict.keys(value))):
        return OrderedDict.items(value)  # type: ignore[arg-type]
    return dict.items(value)


def fields_of(value: Any, type_info: TypeInfo) -> dict[str, object]:
    """Return an object's fields. Do not change the result."""
    if type_info.is_ordinary:
        return object.__getattribute__(value, "__dict__")
    kind = type(value)
    if issubclass(kind, type):
        return {name: data for name, data in vars(value).items() if _is_class_data(name, data)}
    if kind is Maze:
        return {"grid": value.grid, "start": value.start, "goal": value.goal}
    fields = _slots_of(value)
    with suppress(AttributeError):
        fields |= object.__getattribute__(value, "__dict__")
    if issubclass(kind, queue.Queue):
        locks = ("maxsize", "mutex", "not_empty", "not_full", "all_tasks_done", "unfinished_tasks")
        return {name: fields[name] for name in fields if name not in (*locks, "is_shutdown")}
    if "_adj" in fields and is_networkx(kind):
        return {"adj": fields["_adj"], "nodes": fields.get("_node")}
    return fields


def _slots_of(value: object) -> dict[str, object]:
    """Return the values in an object's `__slots__`, in the order in which they are declared."""
    fields = {}
    for parent in type(value).__mro__:
        members = vars(parent)
        if "__slots__" not in members:
            continue
        declared = members["__slots__"]  # in `members`, Python has sorted them by name
        names = list(declared) if type(declared) in (tuple, list) else []
        for name in [*names, *members]:
            slot = members.get(name)
            if type(slot) is MemberDescriptorType:
                with suppress(AttributeError):  # it has no value yet
                    fields[name] = slot.__get__(value)
    return fields


def _is_class_data(name: str, value: object) -> bool:
    is_method = callable(value) or hasattr(type(value), "__get__")
    return not name.startswith("_") and not is_method


def summarize(value: Any) -> Recorded:
    """Return the recorded value for an object that is neither plain nor a HeapObject."""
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
            return Summary(repr(value)[:LONGEST_STRING])
    return Summary(f"<{'function' if callable(value) else kind.__name__}>")


def _long(value: Any) -> Summary:
    """Return the Summary of a very long number or string."""
    if isinstance(value, int):
        digits = round(value.bit_length() * 0.30103)
        return Summary(f"<a number of about {digits:,} digits>", digits)
    return Summary(f"{value[:12]!r}…{value[-12:]!r}", len(value))
