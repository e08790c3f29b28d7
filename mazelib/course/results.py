"""Where each student stands, from nbgrader's gradebook and the graded notebooks."""

import csv
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin
from nbgrader.utils import is_grade, is_locked

from ..formats.files import replacing
from .marks import NOTE
from .roster import full_name
from .syntax import computing_line

_CUT_CELL = "# Grading left out what this cell ran"  # how the first release marked a runaway cell
_PLAIN_FAILURES = {"AssertionError", "NotImplementedError", "RuntimeError"}


@dataclass
class Result:
    """One student on one assignment. Without a graded submission there is no score, not a 0."""

    student_id: str
    name: str
    email: str | None = None
    site_number: str | None = None  # what Canvas or Moodle calls them in this download
    status: str = "not handed in"
    score: float | None = None
    unmarked: bool = False  # an answer is waiting to be marked by hand
    looks: list[str] = field(default_factory=list)  # why someone should look at it
    mistakes: dict[str, dict[str, Any]] = field(default_factory=dict)  # the note on each


def results(folder: Path, gradebook: Gradebook, assignment: Any) -> Iterator[Result]:
    """A result for everyone who is in the gradebook or has handed something in."""
    students = {student.id: student for student in gradebook.students}
    handed_in = {path.parent.name for path in folder.glob(f"submitted/*/{assignment.name}")}
    submissions = {one.student_id: one for one in assignment.submissions}
    uploads = read_uploads(folder, assignment.name)
    for student in sorted(students.keys() | handed_in):
        result, submission = Result(student, ""), submissions.get(student)
        if student in students:
            result.name, result.email = full_name(students[student]), students[student].email
        if student in uploads:
            result.site_number, result.looks = uploads[student]["number"], uploads[student]["looks"]
        reason = why_not_graded(folder, submission) if submission else "Grading has not run."
        if submission and not reason:
            _add_marks(result, submission, folder / "autograded" / student / assignment.name)
        elif reason and student in handed_in:
            result.status = "not graded"
            result.looks.append(_file_problem(folder, assignment, student) or reason)
        yield result


def why_not_graded(folder: Path, submission: Any) -> str | None:
    """None if the marks in the gradebook are for the work and the tests as they are now."""
    for notebook in submission.assignment.notebooks:
        path = Path(submission.student_id, submission.name, f"{notebook.name}.ipynb")
        graded, handed_in = read_notebook(folder / "autograded" / path), folder / "submitted" / path
        if not has_run(graded):
            return "Grading has not run to its end."
        if handed_in.is_file() and not _is_same_work(handed_in, graded):
            return "The notebook has changed since it was graded."
        if graded.metadata.get("mazelib", {}).get("format", 1) > 1:  # an upgrade changes no mark
            tests = [one for one in notebook.source_cells if one.locked and one.cell_type == "code"]
            ran = {cell.metadata.nbgrader.checksum for cell in graded.cells if label(cell)}
            if any(test.checksum not in ran for test in tests):
                return "The tests have changed since it was graded."
    return None


def read_notebook(path: Path) -> Any:
    """A notebook, or None if it is missing or damaged."""
    try:
        return nbformat.convert(nbformat.reader.reads(path.read_text("utf-8")), 4)
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError):
        return None


def read_uploads(folder: Path, assignment: str) -> dict[str, dict[str, Any]]:
    """What collection recorded about each student's upload."""
    path = folder / "downloaded" / assignment / "uploads.json"
    return json.loads(path.read_bytes()) if path.is_file() else {}


def has_run(notebook: Any) -> bool:
    """Autograding first saves a notebook without outputs, which an interruption leaves behind."""
    if notebook is None:
        return False
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    return not code or any(cell.execution_count for cell in code)


def label(cell: Any) -> str:
    """The name by which nbgrader knows a cell, or "" for a student's own cell."""
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")


def fingerprint(data: bytes) -> str:
    """A short text that changes whenever a file does."""
    return hashlib.sha256(data).hexdigest()


def _is_same_work(handed_in: Path, graded: Any) -> bool:
    if "mazelib" in graded.metadata:
        return graded.metadata.mazelib.fingerprint == fingerprint(handed_in.read_bytes())
    if (notebook := read_notebook(handed_in)) is None:  # a format 1 course keeps no fingerprint
        return False
    now = [cell.source for cell in notebook.cells if not is_locked(cell)]
    then = [cell.source for cell in graded.cells if not is_locked(cell)]
    return len(now) == len(then) and all(
        new == old or old.startswith(_CUT_CELL) for new, old in zip(now, then)
    )


def _file_problem(folder: Path, assignment: Any, student: str) -> str | None:
    for notebook in assignment.notebooks:
        path = folder / "submitted" / student / assignment.name / f"{notebook.name}.ipynb"
        if not path.is_file():
            return f"No notebook named {path.name} was handed in."
        if read_notebook(path) is None:
            return f"{path.name} is damaged, or is not a notebook."
    return None


def _add_marks(result: Result, submission: Any, graded: Path) -> None:
    result.status, result.unmarked = "graded", bool(submission.needs_manual_grade)
    result.score = round(max(0, submission.score - submission.late_submission_penalty), 2)
    for notebook in submission.notebooks:
        _add_notes(result, read_notebook(graded / f"{notebook.name}.ipynb"))
        for grade in notebook.grades:
            if grade.needs_manual_grade and grade.manual_score is not None:
                result.looks.append(f"The hand mark for {grade.name} is for an earlier version.")
    if "other" in result.mistakes:
        result.looks.append("Some code is wrong in a way that the check cannot name.")


def _add_notes(result: Result, notebook: Any) -> None:
    result.looks += notebook.metadata.get("mazelib", {}).get("looks", [])
    answer: list[str] = []  # the student's cells of code since the last locked cell
    for number, cell in enumerate(notebook.cells, 1):
        if cell.source.startswith(_CUT_CELL):
            result.looks.append(f"Cell {number} ran away, and was graded on its definitions alone.")
        for output in cell.get("outputs", ()):
            note = output.get("data", {}).get(NOTE, {})
            if "mistake" in note:
                result.mistakes.setdefault(note["mistake"], note)
            if "look" in note:
                result.looks.append(note["look"])
            if is_grade(cell) and "ename" in output and output.ename not in _PLAIN_FAILURES:
                result.looks.append(f"{label(cell)} raised {output.ename}: {output.evalue:.100}.")
        if is_locked(cell):
            lines = filter(None, map(computing_line, answer))
            if "for_trace(" in cell.source and (line := next(lines, None)):
                result.looks.append(f"The hand trace runs code: {line:.100}")
            answer = []
        elif cell.cell_type == "code":
            answer.append(cell.source)


class GradesCsv(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`. Its own CSV quotes nothing, and gives 0 to work it could not grade."""

    def export(self, gradebook: Gradebook) -> None:
        folder, students = Path(self.parent.coursedir.root), list(map(str, self.student))
        tables = {
            one: [
                result
                for result in results(folder, gradebook, one)
                if not students or result.student_id in students
            ]
            for one in gradebook.assignments
            if not self.assignment or one.name in self.assignment
        }
        write_grades(Path(self.to or "grades.csv"), tables)


def write_grades(path: Path, tables: dict[Any, list[Result]]) -> None:
    """Write a row for each result of each assignment."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(
            ["assignment", "student_id", "name", "score", "max_score", "status", "notes"]
        )
        for assignment, table in tables.items():
            for result in table:
                notes = list(result.looks)
                if result.unmarked:
                    notes.append("An answer is still to be marked by hand.")
                who = map(_as_text, [assignment.name, result.student_id, result.name])
                marks = result.score, assignment.max_score, result.status
                writer.writerow([*who, *marks, _as_text(" ".join(notes))])


def _as_text(value: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
