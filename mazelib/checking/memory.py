"""Call a function twice in the child process, to find out whether it keeps state."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType
from typing import Any

from ..running.tracer import is_student_code

MutableCollection = list[Any] | set[Any] | dict[Any, Any] | deque[Any]


@dataclass(frozen=True)
class EarlierCall:
    """A call that is made before a job's own, as its `before`.

    With `then_forget`, each collection whose size this call has changed is emptied afterwards.
    """

    arguments: tuple[object, ...]
    then_forget: bool = False

    def __call__(self, function: Callable[..., object]) -> None:
        collections = _lasting_collections(function, set()) if self.then_forget else []
        sizes = [(collection, len(collection)) for collection in collections]
        with suppress(Exception):
            value = function(*self.arguments)
            if isinstance(value, Iterator):
                list(value)
        for collection, size in sizes:
            if len(collection) != size:
                collection.clear()


def _lasting_collections(value: object, seen: set[int]) -> Iterator[MutableCollection]:
    """Yield the lists, sets and dicts that outlive a call, such as globals and defaults."""
    if id(value) in seen:
        return
    seen.add(id(value))
    inside: Iterable[object] = []
    if isinstance(value, list | set | dict | deque):
        yield value
    elif isinstance(value, FunctionType) and is_student_code(value.__code__.co_filename):
        shared = [part for name, part in value.__globals__.items() if not name.startswith("__")]
        cells = [cell.cell_contents for cell in value.__closure__ or () if cell != CellType()]
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        inside = [*shared, *cells, *defaults]
    elif isinstance(value, type) and value.__module__ == "__main__":
        inside = vars(value).values()
    elif not callable(value) and not isinstance(value, ModuleType):
        inside = getattr(value, "__dict__", {}).values()
    for part in list(inside):
        yield from _lasting_collections(part, seen)
