"""Show an instructor the progress of a class, from one folder of saved lessons for each student."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ...core.maze import MazeError
from ...formats.files import PathLike, as_path
from ...formats.spreadsheets import as_text, write_csv
from ...trace.words import pluralize
from ..lesson_files import NEW_LESSONS
from .attempts import NOT_MARKS, Exercise, ExerciseStatus, StudentWork, lessons, read_work
from .student import existing_folder

MAX_EXERCISES = 10  # in the list of the most common mistakes
MAX_MISTAKES = 3  # for each of those exercises


@dataclass
class ClassProgress:
    """The work of each student, by the name of the student's folder."""

    folder: Path
    students: dict[str, StudentWork]
    unassigned_files: list[Path]  # notebooks that are in no student's folder

    def __str__(self) -> str:
        sections = [self._table(), self._mistakes(), self._problems(), [NOT_MARKS]]
        return "\n\n".join("\n".join(map(_visible, lines)) for lines in sections if lines)

    def save(self, path: PathLike) -> None:
        """Write a CSV file with a row for each student and a column for each exercise."""
        path = as_path(path)
        if path.suffix.lower() != ".csv":
            raise MazeError(f"The table is saved as CSV, so {path.name} must end in .csv.")
        exercises = [exercise for group in lessons().values() for exercise in group]
        titles = [f"{exercise.number} {exercise.title}" for exercise in exercises]
        rows: list[list[object]] = [["student", *reversed(ExerciseStatus), *titles, "notes"]]
        for name, work in self.students.items():
            counts = map(work.count, reversed(ExerciseStatus))
            statuses = [work.attempts[exercise].status for exercise in exercises]
            notes = _visible(" ".join(self._problems_of(name)))
            rows.append([as_text(_visible(name)), *counts, *statuses, as_text(notes)])
        write_csv(path, rows)

    def _table(self) -> list[str]:
        """Return the table. Its names come last, since their width on a screen is not known."""
        groups = list(lessons().values())
        numbers = [int(group[0].file[:2]) for group in groups]
        sizes = [len(group) for group in groups]
        rows: list[list[object]] = [
            ["Lesson", *numbers, *reversed(ExerciseStatus), "student"],
            ["Out of", *sizes, sum(sizes), "", "", ""],
        ]
        for name, work in self.students.items():
            right = [
                sum(work.attempts[exercise].status is ExerciseStatus.RIGHT for exercise in group)
                for group in groups
            ]
            rows.append(["", *right, *map(work.count, reversed(ExerciseStatus)), name])
        layout = "{:6}" + "{:>3}" * len(groups) + "{:>7}{:>7}{:>11}  {}"
        heading = f"Right answers in each lesson, for {pluralize(len(self.students), 'student')}:"
        return [heading, *(layout.format(*row).rstrip() for row in rows)]

    def _mistakes(self) -> list[str]:
        """Return lines on the exercises that most students got wrong, with the usual mistakes."""
        mistakes: dict[Exercise, Counter[str]] = {}
        for work in self.students.values():
            for exercise, attempt in work.attempts.items():
                if attempt.status is ExerciseStatus.WRONG:
                    mistakes.setdefault(exercise, Counter())[attempt.mistake] += 1
        lines = ["The most common mistakes:"] if mistakes else []
        worst = sorted(mistakes.items(), key=lambda item: -item[1].total())[:MAX_EXERCISES]
        for exercise, counts in worst:
            students = pluralize(counts.total(), "student")
            lines.append(f"{exercise.number} {exercise.title}: wrong for {students}")
            lines += [f"{count:6} x {text}" for text, count in counts.most_common(MAX_MISTAKES)]
        return lines

    def _problems(self) -> list[str]:
        """Return a line on each file or folder that could not be counted."""
        lines = [line for name in self.students for line in self._problems_of(name)]
        for path in self.unassigned_files:
            lines.append(f"{path.name} was not counted: it is in no student's folder.")
        return lines

    def _problems_of(self, name: str) -> list[str]:
        work = self.students[name]
        if not work.has_lessons and not work.unread:
            return [f"The folder {name} has no saved lessons."]
        return [
            f"{Path(os.path.relpath(path, self.folder)).as_posix()} was not counted: {reason}."
            for path, reason in work.unread.items()
        ]


def class_progress(folder: PathLike) -> ClassProgress | None:
    """Return the progress of each student's subfolder, or None for one student's own folder."""
    folder = existing_folder(folder)
    students = {}
    for subfolder in sorted(folder.iterdir(), key=lambda path: path.name.casefold()):
        if subfolder.is_dir() and not _is_hidden(subfolder.name) and subfolder.name != NEW_LESSONS:
            students[subfolder.name] = read_work(_notebooks_under(subfolder))
    unassigned_files = sorted(folder.glob("[!.]*.ipynb"))
    if any(work.has_lessons or work.unread for work in students.values()):
        return ClassProgress(folder, students, unassigned_files)
    if unassigned_files:
        return None
    raise MazeError(
        f"{folder} has no saved lessons. Give each student a subfolder with their .ipynb files, "
        "and unpack any .zip file first."
    )


def _notebooks_under(folder: Path) -> list[Path]:
    paths = sorted(folder.rglob("*.ipynb"))
    return [path for path in paths if not any(map(_is_hidden, path.relative_to(folder).parts))]


def _is_hidden(name: str) -> bool:
    """Return whether this is a name such as .ipynb_checkpoints, or the folder that macOS zips."""
    return name.startswith(".") or name == "__MACOSX"


def _visible(text: str) -> str:
    """Return a student's text with a space in place of each character that controls a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
