"""Feedback on the lessons' short exercises. The answers are in this folder: try them first."""

import tomllib
from importlib.resources import files
from typing import Any

from ...core.maze import MazeError
from ...running.blanks import is_blank
from ..report import printable, printed_lines
from . import array_stack, mazes, subsets
from .functions import FunctionExercise
from .values import ValueExercise
from .verdict import BLANK, Judge, wrong

_TABLES = tomllib.loads((files(__name__) / "exercises.toml").read_text(encoding="utf-8"))

# Students keep their copies of the lessons, so a name that has been released must stay.
EXERCISES: dict[str, Judge] = {
    **{name: ValueExercise(**table).judge for name, table in _TABLES["values"].items()},
    **{name: FunctionExercise(**table).judge for name, table in _TABLES["functions"].items()},
    "subsets": FunctionExercise(**_TABLES["functions"]["subsets"], explain=subsets.explain).judge,
    "neighbors": mazes.open_neighbors,
    "cut off": mazes.cut_off,
    "lucky order": mazes.lucky_order,
    "worst for dfs": mazes.worst_for_dfs,
    "two loops": mazes.two_loops,
    "array stack": array_stack.judge,
}


def feedback(exercise: str, answer: Any) -> None:
    """Say whether the answer to one of the lessons' exercises is right, and why.

    >>> feedback("doors", 20)
    ✗ Not yet. The first room is dug without opening a wall between two rooms.
    """
    if not isinstance(exercise, str) or exercise not in EXERCISES:
        raise MazeError(f"There is no exercise {exercise!r}. Leave the name as the lesson has it.")
    try:
        verdict = BLANK if answer is ... or is_blank(answer) else EXERCISES[exercise](answer)
    except MazeError as error:  # the answer is not a maze, or cannot be called
        verdict = wrong(str(error))
    print(printable(f"{'✓ Right.' if verdict.is_right else '✗ Not yet.'} {verdict.words.strip()}"))
    for line in printed_lines(verdict.printed):
        print(printable(line))
