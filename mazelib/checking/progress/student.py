"""Show one student which exercises are right, wrong or not tried."""

import os
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from ...core.maze import MazeError
from ...formats.files import PathLike, as_path
from ..lesson_files import NEW_LESSONS
from ..report import printable
from .attempts import NOT_MARKS, Exercise, ExerciseStatus, StudentWork, lessons, read_work

_SYMBOLS = {ExerciseStatus.RIGHT: "✓", ExerciseStatus.WRONG: "✗", ExerciseStatus.NOT_TRIED: "○"}
_COLORS = {
    ExerciseStatus.RIGHT: "#2a9d6f",
    ExerciseStatus.WRONG: "#e0197d",
    ExerciseStatus.NOT_TRIED: "#999",
}
_SAVE_FIRST = "If an answer is missing, run its cell, save that lesson, and run this cell again."


@dataclass(repr=False)
class Progress:
    """A student's progress. It shows itself as a table with links when it is a cell's last line."""

    folder: Path
    work: StudentWork

    @property
    def next_exercise(self) -> Exercise | None:
        """The first exercise in the student's notebooks that is not right yet."""
        for exercise, attempt in self.work.attempts.items():
            if attempt.path and attempt.status is not ExerciseStatus.RIGHT:
                return exercise
        return None

    def __str__(self) -> str:
        return printable(repr(self))

    def __repr__(self) -> str:
        lines = [self._summary()]
        for exercises in lessons().values():
            numbers: dict[ExerciseStatus, list[str]] = {
                status: [] for status in reversed(ExerciseStatus)
            }
            for exercise in exercises:
                numbers[self.work.attempts[exercise].status].append(exercise.number)
            parts = [f"{status}: {', '.join(found)}" for status, found in numbers.items() if found]
            lines.append(f"{exercises[0].lesson:30} {'; '.join(parts)}")
        if upcoming := self.next_exercise:
            lines.append(f"Next: {upcoming.number} {upcoming.title} ({self._place(upcoming)})")
        return "\n".join([*lines, *self._notes()])

    def _repr_html_(self) -> str:
        rows = ""
        for exercises in lessons().values():
            links = " ".join(map(self._badge, exercises))
            rows += f'<tr><th style="text-align:left">{escape(exercises[0].lesson)}</th>'
            rows += f'<td style="text-align:left">{links}</td></tr>'
        heading = escape(self._summary())
        if exercise := self.next_exercise:
            link = self._link(exercise, f"{exercise.number} {exercise.title}")
            heading += f"<br><b>Next:</b> {link} ({escape(self._place(exercise))})"
        key = " &nbsp; ".join(f"{symbol} {status}" for status, symbol in _SYMBOLS.items())
        notes = "<br>".join([key, *map(escape, self._notes())])
        return f"<p>{heading}</p><table>{rows}</table><p>{notes}</p>"

    def _summary(self) -> str:
        if not self.work.has_lessons:
            return f"No saved lessons were found in the folder {self.folder.resolve()}."
        right, wrong, not_tried = map(self.work.count, reversed(ExerciseStatus))
        total = len(self.work.attempts)
        return f"Your {total} exercises: {right} right, {wrong} wrong and {not_tried} not tried."

    def _notes(self) -> list[str]:
        notes = [f"{path.name} was not read: {why}." for path, why in self.work.unread.items()]
        attempts = self.work.attempts
        missing = [exercise.number for exercise in attempts if attempts[exercise].path is None]
        if missing and self.work.has_lessons:
            notes.append(f"None of your notebooks has these exercises: {', '.join(missing)}.")
        return [*notes, _SAVE_FIRST, NOT_MARKS]

    def _place(self, exercise: Exercise) -> str:
        """Return the heading and the file under which the student has this exercise."""
        attempt = self.work.attempts[exercise]
        return f"{attempt.heading.partition(':')[0]} in {self._file(exercise)}"

    def _file(self, exercise: Exercise) -> str:
        path = self.work.attempts[exercise].path or Path(exercise.file)
        try:
            return Path(os.path.relpath(path)).as_posix()
        except ValueError:  # on Windows, it is on another drive
            return path.as_posix()

    def _link(self, exercise: Exercise, text: str) -> str:
        attempt = self.work.attempts[exercise]
        if attempt.path is None:
            return escape(text)
        anchor = quote(attempt.heading.replace(" ", "-"), safe=":?")  # as Jupyter names a heading
        return f'<a href="{quote(self._file(exercise))}#{anchor}">{escape(text)}</a>'

    def _badge(self, exercise: Exercise) -> str:
        status = self.work.attempts[exercise].status
        style = "display:inline-block;margin:1px;padding:1px 6px;border-radius:4px"
        style += f";border:1px solid {_COLORS[status]};background:{_COLORS[status]}22"
        link = self._link(exercise, f"{_SYMBOLS[status]} {exercise.number}")
        return f'<span style="{style}" title="{escape(exercise.title)}: {status}">{link}</span>'


def progress(folder: PathLike = ".") -> Progress:
    """Return which exercises are right, wrong or not tried in the lessons saved in a folder.

    It reads the results that were saved in the notebooks, and runs none of their code.

    >>> print(progress())  # doctest: +ELLIPSIS
    No saved lessons were found in the folder ...
    """
    folder = existing_folder(folder)
    folders = [folder / NEW_LESSONS, folder]
    if folder.resolve().name == NEW_LESSONS:  # the student's earlier work is one level up
        folders.append(folder.resolve().parent)
    paths = [path for place in folders for path in sorted(place.glob("[!.]*.ipynb"))]
    return Progress(folder, read_work(paths))


def existing_folder(folder: PathLike) -> Path:
    """Return the folder as a Path, or raise MazeError if it is not a folder."""
    path = as_path(folder)
    if not path.is_dir():
        raise MazeError(f"{path} is not a folder. Name the folder that holds the saved lessons.")
    return path
