"""Feedback on the lessons' short exercises. The answers are in this folder: try them first."""

import ast
import inspect
import tomllib
from importlib.resources import files
from textwrap import dedent
from typing import Any

from IPython import get_ipython
from IPython.display import display

from ...core.maze import MazeError
from ...running.blanks import is_blank
from ..report import Report, printable, printed_lines
from . import array_stack, backtracking, graphs, mazes
from .functions import FunctionExercise
from .values import ValueExercise
from .verdict import BLANK, AnswerJudge, Verdict, wrong

_TABLES = tomllib.loads((files(__name__) / "exercises.toml").read_text(encoding="utf-8"))
# One pass with a stack takes linear time. Deleting "()" again and again takes quadratic time.
_DEEP_BRACKETS = {
    "arguments": ["([" * 400 + "])" * 400],
    "expected": True,
    "hint": "This string has 1,600 brackets. Read it only once, and keep the open ones on a stack.",
}
_TABLES["functions"]["brackets"]["cases"].insert(-1, _DEEP_BRACKETS)
# The parts of a function exercise that need code, and so cannot be in exercises.toml.
_CODE: dict[str, dict[str, Any]] = {
    "permutations": {"explain": backtracking.explain_permutations},
    "queens": {"explain": backtracking.explain_queens},
    "subsets": {"explain": backtracking.explain_subsets},
    "topological sort": {"validate": graphs.order_fault},
}

# Students keep their copies of the lessons, so a name that has been released must stay.
EXERCISES: dict[str, AnswerJudge] = {
    **{name: ValueExercise(**table).judge for name, table in _TABLES["values"].items()},
    **{
        name: FunctionExercise(**table, **_CODE.get(name, {})).judge
        for name, table in _TABLES["functions"].items()
    },
    "neighbors": mazes.open_neighbors,
    "cut off": mazes.cut_off,
    "lucky order": mazes.lucky_order,
    "recursive dfs": mazes.recursive_dfs,
    "worst for dfs": mazes.worst_for_dfs,
    "two loops": mazes.two_loops,
    "array stack": array_stack.judge,
}


def feedback(exercise: str, answer: object) -> None:
    """Print whether the answer to one of the lessons' exercises is right, and why.

    >>> feedback("doors", 20)
    ✗ Not yet. The first room is dug without opening a wall between two rooms.
    """
    if not isinstance(exercise, str) or exercise not in EXERCISES:
        raise MazeError(f"There is no exercise {exercise!r}. Leave the name as the lesson has it.")
    verdict = _judge(exercise, answer)
    if isinstance(verdict, Verdict):
        opening = "✓ Right." if verdict.is_right else "✗ Not yet."
        for line in [f"{opening} {verdict.message.strip()}", *printed_lines(verdict.printed)]:
            print(printable(line))
    elif get_ipython():
        display(verdict)
    else:
        print(verdict)


def _judge(exercise: str, answer: object) -> Verdict | Report:
    if answer is ... or is_blank(answer):
        return BLANK
    try:
        verdict = EXERCISES[exercise](answer)
    except MazeError as error:  # the answer is not a maze, or cannot be called
        return wrong(str(error))
    is_right = verdict.is_right if isinstance(verdict, Verdict) else verdict.passed
    if not is_right and (gap := _first_gap(answer)):
        message = "Your function still has a gap. Replace this ... with your code, or delete it:"
        return wrong(f"{message}\n    {gap}")
    return verdict


def _first_gap(function: object) -> str | None:
    """Return the first line of a function that still has `...` in place of code."""
    if not inspect.isfunction(function):
        return None
    try:
        source = dedent(inspect.getsource(function))
        nodes = ast.walk(ast.parse(source))
    except (OSError, SyntaxError):
        return None
    gaps = [node.lineno for node in nodes if isinstance(node, ast.Constant) and node.value is ...]
    return source.split("\n")[min(gaps) - 1].strip() if gaps else None
