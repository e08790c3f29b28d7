"""Copy a student's function, with all that it uses, for another process."""

import functools
import inspect
import io
import marshal
import pickle
import random
from types import CodeType, FunctionType
from typing import Any, ForwardRef

import cloudpickle

from ..core.maze import MazeError
from .substitutes import Missing, substitute_for
from .tracer import ORIGINAL_CODE, is_student_code

_CACHED_FUNCTION = type(functools.cache(len))


def name_of(function: object) -> str:
    """Return the name to use for a function in a message."""
    return str(getattr(function, "__name__", "your function"))


def pickle_function(function: object) -> bytes:
    """Return the function as a pickle. A student's own module is included as it is in memory."""
    pickled = io.BytesIO()
    _dump_function(function, Pickler(pickled))
    return pickled.getvalue()


def uses(function: object, value: object) -> bool:
    """Return whether a copy of the function must include a value, as it includes a helper.

    >>> def helper(): ...
    >>> uses(lambda: helper(), helper), uses(lambda: 0, helper)
    (True, False)
    """
    pickler = Pickler(io.BytesIO())
    _dump_function(function, pickler)
    return id(value) in pickler.memo.copy()


def _dump_function(function: object, pickler: "Pickler") -> None:
    module = inspect.getmodule(function)
    file = getattr(module, "__file__", None)
    by_value = file is not None and is_student_code(file)
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        pickler.dump(function)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise MazeError(
            f"{name_of(function)} uses something that cannot be copied to another process "
            f"({error}). Keep that out of it."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)


def dumps(value: object) -> bytes:
    """Return the pickle of a value that may hold functions from a notebook."""
    pickled = io.BytesIO()
    Pickler(pickled).dump(value)
    return pickled.getvalue()


class AlreadyPickled:
    """A proxy for a value that another process has pickled.

    Pickling the proxy passes those bytes on, so that this process never has to load them.
    """

    __slots__ = ()

    def _pickled(self) -> bytes | None:
        raise NotImplementedError


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A cloudpickle pickler that also handles widgets, caches and other objects of a notebook."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, AlreadyPickled) and (pickled := type(value)._pickled(value)):
            return pickle.loads, (pickled,)
        if type(value) is type and issubclass(value, AlreadyPickled) and issubclass(value, type):
            return type, (int,)  # a proxy's metaclass, which the child does not need
        if (reduced := substitute_for(value)) is not None:
            return reduced
        if isinstance(value, CodeType):  # cloudpickle would drop its file's name
            return marshal.loads, (marshal.dumps(ORIGINAL_CODE.get(value, value)),)
        if value is _global_random():  # `from random import choice` refers to it
            return _global_random, ()
        is_cached = isinstance(value, _CACHED_FUNCTION)
        if is_cached and is_student_code(inspect.getfile(inspect.unwrap(value))):
            return functools.cache, (value.__wrapped__,)  # the child cannot import it by name
        if isinstance(value, ForwardRef):  # the type of a dataclass's field, if it is not defined
            return str, (value.__forward_arg__,)
        if not isinstance(value, type | FunctionType) and type(value) not in self.dispatch_table:
            try:
                return value.__reduce_ex__(self.proto)
            except (TypeError, pickle.PicklingError) as error:  # the function may never use it
                return Missing, (str(error),)
        try:
            return super().reducer_override(value)
        except (NameError, AttributeError, TypeError):
            # From Python 3.14, an annotation is first evaluated here, and may name anything.
            if not isinstance(value, FunctionType):
                raise
            return super().reducer_override(_without_annotations(value))


def _without_annotations(function: FunctionType) -> FunctionType:
    code, defaults, closure = function.__code__, function.__defaults__, function.__closure__
    copy = FunctionType(code, function.__globals__, function.__name__, defaults, closure)
    copy.__kwdefaults__, copy.__dict__ = function.__kwdefaults__, function.__dict__
    return copy


def _global_random() -> random.Random:
    """Return the generator behind the functions of `random`. The child seeds its own."""
    return random.choice.__self__  # type: ignore[attr-defined]
