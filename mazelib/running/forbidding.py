"""Notice when a student's code calls something that the question forbids."""

import builtins
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from threading import get_ident
from types import FrameType, ModuleType
from typing import Any

from ..core.maze import MazeError
from .tracer import is_student_code


def find(name: str) -> Callable[..., object] | ModuleType:
    """Return the function, method, class or module that has this name.

    >>> find("sorted") is sorted, find("str.replace") is str.replace
    (True, True)
    """
    try:
        is_builtin = hasattr(builtins, name.partition(".")[0])
        found = pkgutil.resolve_name(f"builtins:{name}" if is_builtin else name)
    except (ImportError, AttributeError, ValueError):
        found = None
    if not callable(found) and not inspect.ismodule(found):
        raise MazeError(
            f"forbid= has {name!r}, which is not the name of a function, a class or a module. "
            'Write the full name in quotes, such as "itertools.permutations" or "list.sort".'
        )
    return found


@contextmanager
def recording_calls(names: Iterable[str], called: list[str]) -> Iterator[None]:
    """Inside the block, add each of these names to `called` when the student's code calls it.

    A function or a class is replaced in every module that has it. A method of a built-in type
    cannot be replaced, so a profile function looks for the calls of methods.
    """
    methods: dict[str, str] = {}  # from a method's qualified name to the name that was given
    busy_threads: set[int] = set()

    def notice(name: str, caller: FrameType | None) -> None:
        # `is_student_code` may itself use a forbidden built-in, such as `reversed`.
        if caller is None or get_ident() in busy_threads:
            return
        busy_threads.add(get_ident())
        try:
            if is_student_code(caller.f_code.co_filename) and name not in called:
                called.append(name)
        finally:
            busy_threads.remove(get_ident())

    def on_event(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and function.__qualname__ in methods:
            notice(methods[function.__qualname__], frame)
        elif event == "call" and frame.f_code.co_qualname in methods:
            notice(methods[frame.f_code.co_qualname], frame.f_back)

    with ExitStack() as undo:
        for name, original in list(_callables(names)):
            owner = name.rpartition(".")[0]
            if owner and inspect.isclass(find(owner)):
                methods[original.__qualname__] = name
                continue
            spy = _spy_on(original, name, notice)
            for module, attribute in _places_of(original, name):
                undo.callback(setattr, module, attribute, original)
                setattr(module, attribute, spy)
        if methods:
            undo.callback(sys.setprofile, None)
            sys.setprofile(on_event)
        yield


def _callables(names: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """Yield each name with its value. For a module, yield each of its public functions."""
    for name in names:
        found = find(name)
        if not inspect.ismodule(found):
            yield name, found
            continue
        for attribute, value in vars(found).items():
            if callable(value) and not attribute.startswith("_"):
                yield f"{name}.{attribute}", value


def _places_of(original: object, name: str) -> list[tuple[ModuleType, str]]:
    """Return each module that holds a value under its name, as `heapq` and `_heapq` both do."""
    attribute = name.rpartition(".")[2]
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    return [(module, attribute) for module in modules if vars(module).get(attribute) is original]


def _spy_on(original: Any, name: str, notice: Callable[[str, FrameType], None]) -> type:
    """Return a substitute that reports each call, and works like the original in other ways."""

    class Spy(type):
        def __call__(cls, *arguments: object, **options: object) -> object:
            notice(name, sys._getframe(1))
            return original(*arguments, **options)

        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, original)

        def __getattr__(cls, attribute: str) -> object:
            return getattr(original, attribute)

    return Spy(name.rpartition(".")[2], (), {})
