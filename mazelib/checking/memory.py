"""Make earlier calls of a function in the child process, to see whether it remembers them."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType
from typing import Any

from ..running.tracer import is_student_code


@dataclass(frozen=True)
class EarlierCall:
    """A Job's `before`. With `then_forget`, it empties whatever that call has filled."""

    arguments: tuple[Any, ...]
    then_forget: bool = False

    def __call__(self, function: Any) -> None:
        memories = _memories(function, set()) if self.then_forget else []
        sizes = [(memory, len(memory)) for memory in memories]
        with suppress(Exception):
            value = function(*self.arguments)
            if isinstance(value, Iterator):
                list(value)
        for memory, size in sizes:
            if len(memory) != size:
                memory.clear()


def _memories(value: Any, seen: set[int]) -> Iterator[Any]:
    """Yield the lists, sets and dicts that outlive a call, such as globals and defaults."""
    if id(value) in seen:
        return
    seen.add(id(value))
    inside: Iterable[Any] = []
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
        yield from _memories(part, seen)
