"""The arguments that a student's search or generator is called with."""

import inspect
import random
import sys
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


def fitting_form(function: Any, forms: list[str]) -> str:
    """Return the first of these parameter lists that the function can be called with."""
    if not callable(function):
        raise MazeError(
            f"Expected a function, not {type(function).__name__}. "
            "Give its name alone, without ( ) after it."
        )
    try:
        signature = inspect.signature(function, **_UNEVALUATED)
    except ValueError:  # a class built on list has none
        return forms[0]
    for form in forms:
        with suppress(TypeError):
            signature.bind(*form.strip("()").split())
            return form
    raise MazeError(f"{name_of(function)}{signature} must be callable with {' or '.join(forms)}.")


def search_arguments(form: str, maze: Maze) -> tuple[Any, ...]:
    """Return the arguments for a search whose parameters have one of the forms in SEARCH."""
    if form == TAKES_MAZE:
        return (maze,)
    return maze.grid.tolist(), maze.start, maze.goal


def generator_arguments(rows: int, cols: int, seed: int | str) -> tuple[Any, ...]:
    """Return the arguments for a generator."""
    return rows, cols, random.Random(seed)
