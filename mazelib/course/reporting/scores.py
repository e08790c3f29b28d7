"""Calculate each student's result, from nbgrader's gradebook and the graded notebooks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.api import Assignment, Gradebook, SubmittedAssignment
from nbgrader.utils import is_grade, is_locked

from ..collection.collect import read_receipts
from ..collection.uploads import Upload
from ..execution.audit_hook import REFUSAL
from ..execution.inputs import Inputs
from ..execution.sanitize import sanitized_text
from ..marks import NOTE, MistakeNote, describe_mistake
from ..storage.files import blocking_link
from ..storage.notebooks import (
    fingerprint,
    grade_id,
    has_run,
    question_titles,
    read_notebook,
    require_notebook,
)
from ..storage.roster import Student, from_gradebook
from ..storage.syntax import computing_line
from .lateness import penalty_rule, update_penalty

_CUT_CELL = "# Grading left out what this cell ran"  # how format 1 marked a runaway cell
_REFUSED = re.compile(rf"{REFUSAL} ([^)\n]{{1,150}})")
_PLAIN_FAILURES = {"AssertionError", "NotImplementedError", "RuntimeError"}


class Status(StrEnum):
    """The stage that a student's work has reached."""

    NOT_HANDED_IN = "not handed in"
    NOT_GRADED = "not graded"
    GRADED = "graded"


class MistakeKind(NamedTuple):
    """The key by which the class report groups students' mistakes."""

    question: str
    name: str
    summary: str


@dataclass
class Result:
    """One student's result on one assignment. Without graded work, the score is None and not 0."""

    student: Student
    assignment: str
    max_score: float
    status: Status = Status.NOT_HANDED_IN
    score: float | None = None
    needs_hand_mark: bool = False
    warnings: list[str] = field(default_factory=list)  # why the instructor should look at it
    mistakes: dict[MistakeKind, MistakeNote] = field(default_factory=dict)
    site_name: str = ""  # of the student or the team, as the download had it
    is_unreadable: bool = False  # what was handed in is no notebook that could be graded
    question_scores: list[float] = field(default_factory=list)  # before any late penalty
    fingerprint: str = ""  # of all that the student's feedback shows


def all_results(folder: Path, gradebook: Gradebook) -> list[Result]:
    """Return the results of every assignment, in the order of their names."""
    names = sorted(assignment.name for assignment in gradebook.assignments)
    return [result for name in names for result in assignment_results(folder, gradebook, name)]


def assignment_results(folder: Path, gradebook: Gradebook, name: str) -> Iterator[Result]:
    """Yield a result for everyone who is in the gradebook or has handed something in."""
    assignment = gradebook.find_assignment(name)
    students = {entry.id: from_gradebook(entry) for entry in gradebook.students}
    handed_in = {path.parent.name for path in folder.glob(f"submitted/*/{name}")}
    submissions = {submission.student_id: submission for submission in assignment.submissions}
    receipts, inputs = read_receipts(folder, name), Inputs(folder, name)
    late_rule = penalty_rule(inputs.settings)
    for student in sorted(students.keys() | handed_in):
        result = Result(students.get(student, Student(student)), name, assignment.max_score)
        if receipt := receipts.get(student):
            result.student = result.student._replace(site_number=receipt.number)
            result.site_name = receipt.name
            result.warnings += receipt.looks
        submission = submissions.get(student)
        if student not in handed_in:
            if submission:
                result.warnings.append("The work was graded, but is no longer in submitted/.")
        elif link := blocking_link(folder / "submitted" / student / name):
            result.status, result.is_unreadable = Status.NOT_GRADED, True
            result.warnings.append(f"{link.name} is a link, which was not followed.")
        elif reason := why_not_graded(inputs, submission):
            result.status = Status.NOT_GRADED
            problems = list(_file_problems(folder, assignment, student))
            result.is_unreadable = len(problems) == len(assignment.notebooks)
            result.warnings += problems or [reason]
        else:
            update_penalty(submission, late_rule)
            _add_marks(result, submission, folder / "autograded" / student / name)
        yield result
    gradebook.db.commit()  # so that Formgrader and the feedback have the same penalties


def why_not_graded(inputs: Inputs, submission: SubmittedAssignment | None) -> str | None:
    """Return why the marks in the gradebook are not for the work and tests as they are, or None."""
    if submission is None:
        return "Grading has not run."
    folder = inputs.course_folder
    for notebook in submission.assignment.notebooks:
        path = Path(submission.student_id, submission.name, f"{notebook.name}.ipynb")
        graded, handed_in = read_notebook(folder / "autograded" / path), folder / "submitted" / path
        if graded is None or not has_run(graded):
            return "Grading has not run to its end."
        if not handed_in.is_file() or not _is_same_work(handed_in, graded):
            return "The notebook has changed since it was graded."
        stored = graded.metadata.get("mazelib", {})
        if stored.get("format", 1) > 1:  # an upgrade changes no mark
            tests = [
                cell for cell in notebook.source_cells if cell.locked and cell.cell_type == "code"
            ]
            ran = {cell.metadata.nbgrader.checksum for cell in graded.cells if grade_id(cell)}
            if any(test.checksum not in ran for test in tests):
                return "The tests have changed since it was graded."
        if inputs.marking >= 4 and stored.get("marking") != inputs.marking:
            return "The rules for partial marks have changed since it was graded."
        if change := inputs.change_since(stored.get("inputs"), submission.student_id):
            return change
    return None


def _is_same_work(handed_in: Path, graded: NotebookNode) -> bool:
    """Return whether the file that was handed in is the one that was graded."""
    if "mazelib" in graded.metadata:
        return graded.metadata.mazelib.fingerprint == fingerprint(handed_in.read_bytes())
    if (notebook := read_notebook(handed_in)) is None:  # a format 1 course keeps no fingerprint
        return False
    now = [sanitized_text(cell) for cell in notebook.cells if not is_locked(cell)]
    then = [sanitized_text(cell) for cell in graded.cells if not is_locked(cell)]
    return len(now) == len(then) and all(
        new == old or old.startswith(_CUT_CELL) for new, old in zip(now, then)
    )


def _file_problems(folder: Path, assignment: Assignment, student: str) -> Iterator[str]:
    """Yield a sentence on each notebook of a submission that is missing or cannot be read."""
    for notebook in assignment.notebooks:
        path = folder / "submitted" / student / assignment.name / f"{notebook.name}.ipynb"
        if not path.is_file():
            yield f"No notebook named {path.name} was handed in."
        elif problem := Upload(path.name, path.stat().st_size, 0, path.read_bytes).contents.problem:
            yield f"{path.name} {problem}."
        elif read_notebook(path) is None:
            yield f"{path.name} is damaged, or is not a notebook."


def _add_marks(result: Result, submission: SubmittedAssignment, graded: Path) -> None:
    """Add a graded submission's score, warnings and mistakes to the result."""
    result.status = Status.GRADED
    result.score = round(max(0.0, submission.score - submission.late_submission_penalty), 2)
    result.needs_hand_mark = bool(submission.needs_manual_grade)
    if hours := submission.total_seconds_late / 3600:
        penalty = submission.late_submission_penalty
        cost = f", which cost {penalty:g} points" if penalty else ""
        result.warnings.append(f"Handed in {max(hours, 0.1):.1f} hours late{cost}.")
    shown: list[object] = []  # all that the student's feedback shows
    for notebook in sorted(submission.notebooks, key=lambda notebook: notebook.name):
        path = graded / f"{notebook.name}.ipynb"
        graded_notebook = require_notebook(path)
        scores = {grade.name: grade.score for grade in notebook.grades}
        _add_notes(result, graded_notebook)
        result.question_scores += _question_scores(graded_notebook, scores)
        comments = {comment.name: comment.comment for comment in notebook.comments}
        shown += [sorted(scores.items()), sorted(comments.items()), fingerprint(path.read_bytes())]
        for grade in notebook.grades:
            if grade.needs_manual_grade and grade.manual_score is not None:
                result.warnings.append(f"The hand mark for {grade.name} is for an earlier version.")
    result.fingerprint = fingerprint(ascii([result.score, shown]).encode())
    result.warnings[:] = dict.fromkeys(result.warnings)
    others = {kind.summary for kind in result.mistakes if kind.name == "other"}
    unnamed = {
        summary
        for summary in others
        if not summary or summary.startswith(describe_mistake("other"))
    }
    result.warnings += [f"Was told: {summary}" for summary in sorted(others - unnamed)]
    if unnamed:
        result.warnings.append("Some code is wrong in a way that the check cannot name.")


def _question_scores(notebook: NotebookNode, scores: dict[str, float]) -> list[float]:
    """Return the score under each heading. Without headings, each graded cell is a question."""
    titles = zip(question_titles(notebook.cells), map(grade_id, notebook.cells))
    graded = [(title, scores[name]) for title, name in titles if name in scores]
    if len({title for title, _ in graded}) == 1:
        return [score for _, score in graded]
    questions = groupby(graded, key=itemgetter(0))
    return [round(sum(score for _, score in parts), 2) for _, parts in questions]


def _add_notes(result: Result, notebook: NotebookNode) -> None:
    """Add the warnings and mistakes that are stored in a notebook. A warning's key is "look"."""
    warn = result.warnings.append
    result.warnings.extend(notebook.metadata.get("mazelib", {}).get("looks", []))
    answer: list[str] = []  # the student's cells of code since the last locked cell
    titles = question_titles(notebook.cells)
    for number, cell in enumerate(notebook.cells, 1):
        if cell.source.startswith(_CUT_CELL):
            warn(f"Cell {number} ran away, and was graded on its definitions alone.")
        for output in cell.get("outputs", ()):
            note = output.get("data", {}).get(NOTE, {})
            if "mistake" in note:
                kind = MistakeKind(titles[number - 1], note["mistake"], note.get("summary", ""))
                result.mistakes.setdefault(kind, MistakeNote(**note))
            if "look" in note:
                warn(note["look"])
            if refused := _REFUSED.search(output.get("evalue") or note.get("message", "")):
                warn(f"The cell {grade_id(cell) or number} tried to {refused[1]}.")
            elif is_grade(cell) and "ename" in output and output.ename not in _PLAIN_FAILURES:
                message = f": {output.evalue:.100}" if output.evalue else ""
                warn(f"{grade_id(cell)} raised {output.ename}{message}.")
        if is_locked(cell):
            if "for_trace(" in cell.source and (line := computing_line(answer)):
                warn(f"The hand trace runs code: {line:.100}")
            answer = []
        elif cell.cell_type == "code":
            answer.append(cell.source)
