"""The results as `grades.csv`. Course folders name `GradesCsv` by this module's path."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from ..formats.spreadsheets import as_text, write_csv
from .reporting.scores import Result, all_results

HEADINGS = ["assignment", "student_id", "name", "score", "max_score", "status", "notes"]


class GradesCsv(ExportPlugin):  # type: ignore[misc]
    """The plugin for `nbgrader export`.

    nbgrader's own CSV quotes nothing, and gives 0 to work that it could not grade.
    """

    def export(self, gradebook: Gradebook) -> None:
        results = all_results(Path(self.parent.coursedir.root), gradebook)
        if self.assignment:
            results = [result for result in results if result.assignment in self.assignment]
        if self.student:
            results = [result for result in results if result.student.id in map(str, self.student)]
        write_grades(Path(self.to or "grades.csv"), results)


def write_grades(path: Path, results: list[Result]) -> None:
    """Write a CSV file with a row for each result."""
    questions = max((len(result.question_scores) for result in results), default=0)
    numbered = [f"question_{number}" for number in range(1, questions + 1)]
    rows: list[list[object]] = [[*HEADINGS, *numbered]]
    for result in results:
        notes = list(result.warnings)
        if result.needs_hand_mark:
            notes.append("An answer is still to be marked by hand.")
        who = map(as_text, [result.assignment, result.student.id, result.student.name])
        marks = [result.score, result.max_score, result.status]
        padding = [""] * (questions - len(result.question_scores))
        rows.append([*who, *marks, as_text(" ".join(notes)), *result.question_scores, *padding])
    write_csv(path, rows)
