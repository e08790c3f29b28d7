"""List the course's exercises, and decide from a student's notebooks how each attempt ended."""

import ast
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from ...core.maze import MazeError
from ..lesson_files import lesson_files
from .notebooks import ExerciseCell, Notebook, read_notebook

NOT_MARKS = "These are not marks. They are the results that were saved in the notebooks."
MAX_MISTAKE = 200  # characters
# How a verdict on a missing answer begins. Copies of earlier releases have the last two saved
# under a drawing that was never touched.
_UNANSWERED = (
    "There is no answer here yet.",
    "There is still a path. Draw in the editor",
    "DFS's route has 51 cells, and the shortest has 7.",
)


class ExerciseStatus(StrEnum):
    """The status of an exercise, from worst to best."""

    NOT_TRIED = "not tried"
    WRONG = "wrong"
    RIGHT = "right"


class Exercise(NamedTuple):
    """One exercise of the current lessons."""

    lesson: str  # its title, such as "4. Recursion"
    file: str
    cell: ExerciseCell  # as it is handed out

    @property
    def number(self) -> str:
        """The lesson's number and the exercise's, such as "4.2"."""
        return f"{int(self.file[:2])}.{self.cell.heading.split()[1].rstrip(':')}"

    @property
    def title(self) -> str:
        """The words after the number in its heading."""
        return self.cell.heading.partition(": ")[2]


class Attempt(NamedTuple):
    """A student's saved result for one exercise."""

    status: ExerciseStatus = ExerciseStatus.NOT_TRIED
    mistake: str = ""
    path: Path | None = None  # None if none of the student's notebooks has the exercise
    heading: str = ""  # in that notebook, where an earlier release may have another number


@dataclass
class StudentWork:
    """One student's best attempt at each exercise, and the files that could not be read."""

    attempts: dict[Exercise, Attempt]
    unread: dict[Path, str] = field(default_factory=dict)  # with the reason for each

    def count(self, status: ExerciseStatus) -> int:
        """Return the number of exercises that have this status."""
        return sum(attempt.status is status for attempt in self.attempts.values())

    @property
    def has_lessons(self) -> bool:
        """Whether any of the notebooks holds an exercise of the course."""
        return any(attempt.path for attempt in self.attempts.values())


@cache
def lessons() -> dict[str, list[Exercise]]:
    """Return the exercises of each lesson that has any, by the lesson's topic."""
    found: dict[str, list[Exercise]] = {}
    for lesson in map(read_notebook, lesson_files()):
        for cell in lesson.cells:
            exercise = Exercise(lesson.title, lesson.path.name, cell)
            found.setdefault(lesson.topic, []).append(exercise)
    return found


def read_work(paths: Iterable[Path]) -> StudentWork:
    """Read one student's notebooks. Of two copies of an exercise, the better attempt counts."""
    by_name = {exercise.cell.name: exercise for group in lessons().values() for exercise in group}
    work = StudentWork(dict.fromkeys(by_name.values(), Attempt()))
    rank = list(ExerciseStatus).index
    for path in paths:
        try:
            notebook = read_notebook(path)
        except MazeError as error:
            work.unread[path] = str(error)
            continue
        for cell in notebook.cells:
            if exercise := by_name.get(cell.name) or _exercise_in_place_of(cell, notebook):
                status, mistake = _outcome(cell, exercise.cell)
                best = work.attempts[exercise]
                if best.path is None or rank(status) > rank(best.status):
                    work.attempts[exercise] = Attempt(status, mistake, path, cell.heading)
    return work


def _exercise_in_place_of(cell: ExerciseCell, notebook: Notebook) -> Exercise | None:
    """Return the exercise with this cell's ID, for a student who has renamed their function."""
    exercises = lessons().get(notebook.topic, [])
    return next((exercise for exercise in exercises if exercise.cell.id == cell.id), None)


def _outcome(cell: ExerciseCell, handed_out: ExerciseCell) -> tuple[ExerciseStatus, str]:
    """Return a cell's status, and the mistake if it is wrong."""
    if cell.verdict.startswith("✓"):
        return ExerciseStatus.RIGHT, ""
    message = cell.verdict.removeprefix("✗ Not yet.").strip()
    if not (message or cell.error) or message.startswith(_UNANSWERED):
        return ExerciseStatus.NOT_TRIED, ""
    # Run All gives a verdict on code that the student has not touched. A drawing is different,
    # because its answer is in the editor and its cell never changes.
    is_drawing = "editor.maze" in handed_out.source and not cell.error
    if not is_drawing and _structure(cell.source) == _structure(handed_out.source):
        return ExerciseStatus.NOT_TRIED, ""
    if not message:
        return ExerciseStatus.WRONG, f"The cell raised {cell.error}."
    message = message.partition("\nIt printed:")[0]
    if "feedback" not in cell.source or "\nHint:" in message:
        message = re.split(r"(?<=\.)\s", message)[0]  # a report's first sentence names the mistake
    return ExerciseStatus.WRONG, shorten(message, MAX_MISTAKE, placeholder=" …")


def _structure(source: str) -> list[object] | None:
    """Return code in a form that ignores comments, layout and the choice of variable names.

    >>> _structure("a = b + 1") == _structure("x = y+1  # a comment") != _structure("a = a + 1")
    True
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    names: dict[str, int] = {}
    structure: list[object] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            structure.append(names.setdefault(node.id, len(names)))
        elif isinstance(node, ast.Constant):
            structure.append([node.value])
        elif isinstance(node, ast.Attribute):
            structure.append(node.attr)
        else:
            structure.append((type(node), len(list(ast.iter_child_nodes(node)))))
    return structure
