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
from .substitutes import Missing, notebook_part
from .tracer import PLAIN_CODE, is_student_code

_CACHED_FUNCTION = type(functools.cache(len))


def name_of(function: Any) -> str:
    """Return what to call a function in a message."""
    return str(getattr(function, "__name__", "your function"))


def pack(function: Any) -> bytes:
    """Pickle the function. A module of the student's goes along, as it is in memory now."""
    module = inspect.getmodule(function)
    file = getattr(module, "__file__", None)
    by_value = file is not None and is_student_code(file)
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        return dumps(function)
    except (TypeError, pickle.PicklingError, RecursionError) as error:
        raise MazeError(
            f"{name_of(function)} uses something that cannot be copied to another process "
            f"({error}). Keep that out of it."
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)


def dumps(value: Any) -> bytes:
    """Pickle a value that may hold functions of a notebook."""
    packed = io.BytesIO()
    Pickler(packed).dump(value)
    return packed.getvalue()


class PackedElsewhere:
    """Stands in for something that another process has packed. Packing it gives that, unopened."""

    __slots__ = ()

    def _packed(self) -> bytes | None:
        raise NotImplementedError


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle, which also copes with what a notebook leaves among a function's names."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, PackedElsewhere) and (packed := type(value)._packed(value)):
            return pickle.loads, (packed,)
        if type(value) is type and issubclass(value, PackedElsewhere) and issubclass(value, type):
            return type, (int,)  # a stand-in's metaclass: in the child, its subclasses need none
        if (reduced := notebook_part(value)) is not None:
            return reduced
        if isinstance(value, CodeType):  # cloudpickle would drop its file's name
            return marshal.loads, (marshal.dumps(PLAIN_CODE.get(value, value)),)
        if value is _global_random():  # behind `from random import choice`: the child seeds it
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


def _global_random() -> Any:
    return random.choice.__self__  # type: ignore[attr-defined]
