"""What the child process gets in place of things that exist only in a running notebook."""

import io
import queue
import sys
import threading
from typing import Any, NoReturn, Self

_SIMPLE = (type(None), bool, int, float, str)
# These cannot be pickled, and a new one works as well. A `LifoQueue` holds a lock, for example.
_MADE_AGAIN: dict[type, Any] = {
    type(make()): make
    for make in (threading.Lock, threading.RLock, threading.local, queue.SimpleQueue)
}


class Silent:
    """Takes the place of a widget, a log file or IPython. It takes any call, and shows nothing."""

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Silent()

    def __call__(self, *arguments: Any, **options: Any) -> Self:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        return None


class Missing:
    """Takes the place of what cannot be copied, and says so if the function comes to use it."""

    def __init__(self, why: str) -> None:
        self.why = why

    def _refuse(self, *arguments: Any, **options: Any) -> NoReturn:
        raise RuntimeError(
            f"it uses something that cannot be copied to another process: {self.why}"
        )

    __getattr__ = __call__ = __iter__ = __next__ = __getitem__ = __enter__ = __exit__ = _refuse


def notebook_part(value: Any) -> tuple[Any, ...] | None:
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
        return (
            Silent,
            (),
            {name: trait for name, trait in traits.items() if isinstance(trait, _SIMPLE)},
        )
    is_log = isinstance(value, io.TextIOWrapper) and (value.closed or not value.readable())
    is_shell = _is_a(value, "IPython.core.interactiveshell", "InteractiveShell")
    if is_log or is_shell or _is_a(value, "tqdm.std", "tqdm"):
        return Silent, ()
    return None


def _is_a(value: Any, module: str, name: str) -> bool:
    """Return `isinstance`, without loading a module that the notebook has not loaded."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name, ()))
