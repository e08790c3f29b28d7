"""Where each student stands, from nbgrader's gradebook and the graded notebooks."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from ..formats.files import replacing
from .guard import REMARK
from .marks import NOTE


@dataclass
class Result:
    """One student on one assignment. Without a graded submission there is no score, not a 0."""

    student_id: str
    name: str
    status: str = "not handed in"
    score: float | None = None
    unmarked: bool = False  # a written answer is waiting to be marked by hand
    looks: list[str] = field(default_factory=list)  # why someone should look at it
    mistakes: dict[str, str | None] = field(default_factory=dict)  # each with a maze, as text


def results(folder: Path, gradebook: Gradebook, assignment: Any) -> Iterator[Result]:
    """A result for everyone who is in the gradebook or has handed something in."""
    names = {
        student.id: " ".join(filter(None, [student.first_name, student.last_name]))
        for student in gradebook.students
    }
    handed_in = {path.parent.name for path in folder.glob(f"submitted/*/{assignment.name}")}
    submissions = {one.student_id: one for one in assignment.submissions}
    for student in sorted(names.keys() | handed_in):
        result = Result(student, names.get(student, ""))
        graded = folder / "autograded" / student / assignment.name
        notebooks = [graded / f"{notebook.name}.ipynb" for notebook in assignment.notebooks]
        if student in submissions and all(path.is_file() for path in notebooks):
            submission = submissions[student]
            result.status, result.unmarked = "graded", bool(submission.needs_manual_grade)
            result.score = round(max(0, submission.score - submission.late_submission_penalty), 2)
            for path in notebooks:
                _read_notes(json.loads(path.read_bytes()), result)
        elif student in handed_in:
            result.status = "not graded"
            result.looks.append(
                "Not graded: autograde has not run yet, or the notebook is damaged or is not "
                f"named {notebooks[0].name if notebooks else 'as released'}."
            )
        yield result


def _read_notes(notebook: Any, result: Result) -> None:
    for number, cell in enumerate(notebook["cells"], 1):
        if "".join(cell["source"]).startswith(REMARK):
            result.looks.append(f"Cell {number} ran away, and was graded on its definitions alone.")
        for output in cell.get("outputs", ()):
            note = output.get("data", {}).get(NOTE, {})
            if "mistake" in note:
                result.mistakes.setdefault(note["mistake"], note["maze"])
            if "look" in note:
                result.looks.append(note["look"])
    if "other" in result.mistakes:
        result.looks.append("Some code is wrong in a way that the check cannot name.")


class GradesCsv(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`. Its own CSV quotes nothing, and gives 0 to work it could not grade."""

    def export(self, gradebook: Gradebook) -> None:
        folder = Path(self.parent.coursedir.root)
        with (
            replacing(self.to or "grades.csv") as draft,
            draft.open("w", encoding="utf-8-sig", newline="") as stream,
        ):
            table = csv.writer(stream)
            table.writerow(
                ["assignment", "student_id", "name", "score", "max_score", "status", "notes"]
            )
            for assignment in gradebook.assignments:
                if self.assignment and assignment.name not in self.assignment:
                    continue
                for one in results(folder, gradebook, assignment):
                    notes = one.looks + ["An answer is still to be marked by hand."] * one.unmarked
                    who = map(_as_text, [assignment.name, one.student_id, one.name])
                    if not self.student or one.student_id in map(str, self.student):
                        table.writerow(
                            [*who, one.score, assignment.max_score, one.status, " ".join(notes)]
                        )


def _as_text(value: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
