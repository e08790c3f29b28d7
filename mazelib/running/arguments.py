"""The arguments that a student's search or generator is called with."""

import inspect
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..core.maze import Maze, MazeError
from .pickling import name_of

TAKES_MAZE = "(maze)"
SEARCH = [TAKES_MAZE, "(grid, start, goal)"]
GENERATOR = ["(rows, cols, rng)"]

_UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):  # where an annotation may name something that is not defined
    from annotationlib import Format

    _UNEVALUATED = {"annotation_format": Format.STRING}


def require_function(function: object) -> Callable[..., object]:
    """Return the function, or raise MazeError if it is something that cannot be called."""
    if not callable(function):
        raise MazeError(
            f"Expected a function, not {type(function).__name__}. "
            "Give its name alone, without ( ) after it."
        )
    return function


def fitting_form(function: object, forms: list[str]) -> str:
    """Return the first of these parameter lists that the function can be called with."""
    function = require_function(function)
    try:
        signature = inspect.signature(function, **_UNEVALUATED)
    except ValueError:  # a subclass of list has no signature
        return forms[0]
    for form in forms:
        with suppress(TypeError):
            signature.bind(*form.strip("()").split())
            return form
    raise MazeError(f"{name_of(function)}{signature} must be callable with {' or '.join(forms)}.")


def search_arguments(form: str, maze: Maze) -> tuple[object, ...]:
    """Return the arguments for a search whose parameters have one of the forms in SEARCH."""
    if form == TAKES_MAZE:
        return (maze,)
    return maze.grid.tolist(), maze.start, maze.goal


def generator_arguments(rows: int, cols: int, seed: int | str) -> tuple[object, ...]:
    """Return the arguments for a generator."""
    return rows, cols, random.Random(seed)
