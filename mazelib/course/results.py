"""The results as `grades.csv`. Course folders name `GradesCsv` by this module's path."""

import csv
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from ..formats.files import replacing
from ..formats.spreadsheets import as_text
from .reporting.scores import Result, all_results

HEADINGS = ["assignment", "student_id", "name", "score", "max_score", "status", "notes"]


class GradesCsv(ExportPlugin):  # type: ignore[misc]
    """For `nbgrader export`. Its own CSV quotes nothing, and gives 0 to work it could not grade."""

    def export(self, gradebook: Gradebook) -> None:
        results = all_results(Path(self.parent.coursedir.root), gradebook)
        if self.assignment:
            results = [result for result in results if result.assignment in self.assignment]
        if self.student:
            results = [result for result in results if result.student.id in map(str, self.student)]
        write_grades(Path(self.to or "grades.csv"), results)


def write_grades(path: Path, results: list[Result]) -> None:
    """Write a row for each result."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        questions = max((len(result.question_scores) for result in results), default=0)
        writer.writerow([*HEADINGS, *(f"question_{n}" for n in range(1, questions + 1))])
        for result in results:
            notes = list(result.warnings)
            if result.needs_hand_mark:
                notes.append("An answer is still to be marked by hand.")
            who = map(as_text, [result.assignment, result.student.id, result.student.name])
            marks = [result.score, result.max_score, result.status]
            scores = [*result.question_scores, *[""] * (questions - len(result.question_scores))]
            writer.writerow([*who, *marks, as_text(" ".join(notes)), *scores])
