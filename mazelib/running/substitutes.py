"""Substitutes that the child process gets for objects that exist only in a running notebook."""

import io
import queue
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn, Self

_SIMPLE = (type(None), bool, int, float, str)
# These cannot be pickled, and a new one works as well. A `LifoQueue` holds a lock, for example.
_MADE_AGAIN: dict[type, Callable[[], object]] = {
    type(make()): make
    for make in (threading.Lock, threading.RLock, threading.local, queue.SimpleQueue)
}


class Silent:
    """A substitute for a widget, a log file or IPython. It accepts any call, and does nothing."""

    def __init__(self, **values: object) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> "Silent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Silent()

    def __call__(self, *arguments: object, **options: object) -> Self:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        return None


class Missing:
    """A substitute for a value that cannot be copied. Using it raises an error that says why."""

    def __init__(self, why: str) -> None:
        self.why = why

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise RuntimeError(
            f"it uses something that cannot be copied to another process: {self.why}"
        )

    __getattr__ = __call__ = __iter__ = __next__ = __getitem__ = __enter__ = __exit__ = _refuse


def substitute_for(value: Any) -> tuple[object, ...] | None:
    """Return how pickle should build the substitute for a value, or None if it needs none."""
    if type(value) in _MADE_AGAIN:
        return _MADE_AGAIN[type(value)], ()
    for name in ("stdout", "stderr"):
        if value is getattr(sys, name) and value is not None:
            return getattr, (sys, name)
    if _is_a(value, "IPython.core.autocall", "ExitAutocall"):  # IPython's `exit` and `quit`
        return getattr, (sys, "exit")
    if _is_a(value, "ipywidgets", "Widget"):
        traits = {name: getattr(value, name) for name in value.keys}
        simple = {name: trait for name, trait in traits.items() if isinstance(trait, _SIMPLE)}
        return Silent, (), simple
    is_log = isinstance(value, io.TextIOWrapper) and (value.closed or not value.readable())
    is_shell = _is_a(value, "IPython.core.interactiveshell", "InteractiveShell")
    if is_log or is_shell or _is_a(value, "tqdm.std", "tqdm"):
        return Silent, ()
    return None


def _is_a(value: object, module: str, name: str) -> bool:
    """Return whether the value is an instance of this class, without importing its module."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name, ()))
