"""Decide which submissions `nbgrader autograde` runs, and keep a result until it is replaced."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.utils import is_locked, rmtree, temp_attrs
from traitlets.config import Config

from ...core.maze import MazeError
from ..execution.inputs import Inputs, own_settings
from ..execution.known_answer import check_grader
from ..execution.sanitize import sanitized_text
from ..guard import GRADER_LOCK, GuardedExecute
from ..release.leaks import secret_files
from ..reporting.lateness import penalty_rule, refuse_unknown_times
from ..reporting.scores import why_not_graded
from ..storage.files import blocking_link, ignore_patterns, links_in
from ..storage.folder import Course, check_path, open_course
from ..storage.notebooks import grade_id, has_run, read_notebook

EARLIER_RESULTS = ".regrading"  # a result is kept in this folder while its work is graded again


def check_before_grading(course: Course, config: Config, submissions: list[Path]) -> None:
    """Raise an error if these folders in `submitted/` cannot be graded correctly."""
    settings = own_settings(course.folder)
    if penalty_rule(config) and not penalty_rule(settings):
        raise MazeError(
            "Set the late penalty in the course's own nbgrader_config.py, so that every command "
            "gives the same marks."
        )
    with course.gradebook() as gradebook:
        for assignment in gradebook.assignments:
            folders = [folder for folder in submissions if folder.name == assignment.name]
            refuse_unknown_times(settings, assignment, folders)
    source = course.folder / "source" / submissions[0].name / "known.ipynb"
    check_grader(GuardedExecute(config=config).conditions(course, source, "known", {}))


class Regrader(NotebookExporter):
    """An exporter that takes over the loop over the submissions in `nbgrader autograde`.

    A course's settings can replace the converter's exporter, but not the converter itself. The
    exporter is built just before the grading begins.
    """

    def __init__(self, parent: Autograde, **options: object) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        check_path(Path(parent.coursedir.root))
        self._autograde, self._coursedir = parent, parent.coursedir
        self._course = open_course(Path(parent.coursedir.root))
        self._marked: dict[str, list[str]] = {}  # by grade id: the text that was marked by hand
        self._convert, parent.convert_notebooks = parent.convert_notebooks, self._grade_each

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **options: object) -> Any:
        """Export a graded notebook, and keep each hand mark whose answer has not changed."""
        text, resources = super().from_notebook_node(nb, resources, **options)  # type: ignore[no-untyped-call]
        context = resources["nbgrader"]
        # nbgrader has just flagged every mark that was given by hand.
        if self._marked and not self._autograde._sanitizing:
            with self._gradebook() as gradebook:
                names = context["notebook"], context["assignment"], context["student"]
                for grade in gradebook.find_submission_notebook(*names).grades:
                    if self._marked.get(grade.id) == _marked_text(nb, grade.name):
                        grade.needs_manual_grade = False
                gradebook.db.commit()
        return text, resources

    def _grade_each(self) -> None:
        """Grade each submission that needs it. A failure is raised after all have been tried."""
        converter, failure = self._autograde, None
        notebooks = dict(converter.assignments)
        waiting = [name for name in sorted(notebooks) if self._needs_grading(Path(name))]
        if waiting and GRADER_LOCK.get() is None:  # `mazelib course grade` has checked already
            try:
                check_before_grading(self._course, converter.config, list(map(Path, waiting)))
            except MazeError as error:
                converter.log.error("%s", error)
                raise NbGraderException(str(error)) from None
        converter.force = True
        for name in waiting:
            converter.assignments = {name: notebooks[name]}
            try:
                with self._keeping_the_result(Path(name)), self._leaving_out_files(Path(name)):
                    self._convert()
            except NbGraderException as error:  # the other students are still graded
                failure = error
        if failure:
            raise failure

    def _needs_grading(self, submitted: Path) -> bool:
        """Return whether a submission must be graded, and if so prepare for that."""
        student, log = submitted.parent.name, self._autograde.log
        if student in self._coursedir.student_id_exclude.split(","):
            return False
        if link := blocking_link(submitted):
            log.warning("Skipping %s, because %s is a link.", submitted, link.name)
            return False
        self._restore_result(submitted)  # in case an earlier run was killed
        with self._gradebook() as gradebook, suppress(MissingEntry):  # if it was never graded
            submission = gradebook.find_submission(submitted.name, student)
            inputs = Inputs(self._course.folder, submitted.name)
            if not self._autograde.force and not why_not_graded(inputs, submission):
                log.info("Skipping %s, whose marks are up to date.", submitted)
                return False
            self._remember_hand_marks(submission, self._graded_folder(submitted))
            if not (submitted / "timestamp.txt").exists():  # nbgrader would keep the earlier time
                submission.timestamp = None
                gradebook.db.commit()
        return True

    def _remember_hand_marks(self, submission: SubmittedAssignment, folder: Path) -> None:
        """Store the text that each mark by hand was given for."""
        for notebook in submission.notebooks:
            graded = read_notebook(folder / f"{notebook.name}.ipynb")
            for grade in notebook.grades:
                is_marked = grade.manual_score is not None and not grade.needs_manual_grade
                if is_marked and graded and has_run(graded):
                    self._marked[grade.id] = _marked_text(graded, grade.name)

    @contextmanager
    def _keeping_the_result(self, submitted: Path) -> Iterator[None]:
        """Restore the earlier result if the block fails. nbgrader would have deleted it."""
        graded, kept = self._graded_folder(submitted), self._kept_folder(submitted)
        if graded.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            graded.rename(kept)
            if self._coursedir.notebook_id != "*":  # the other notebooks are not graded again
                shutil.copytree(kept, graded)
        try:
            yield
        except BaseException:
            self._restore_result(submitted)
            raise
        if kept.exists():
            rmtree(kept)

    def _restore_result(self, submitted: Path) -> None:
        graded, kept = self._graded_folder(submitted), self._kept_folder(submitted)
        if kept.exists():
            if graded.exists():
                rmtree(graded)
            kept.rename(graded)

    @contextmanager
    def _leaving_out_files(self, submitted: Path) -> Iterator[None]:
        """Keep nbgrader from copying links and secret files, which would reach the feedback."""
        coursedir, assignment = self._coursedir, submitted.name
        own = coursedir.format_path(
            coursedir.submitted_directory, submitted.parent.name, assignment
        )
        source = coursedir.format_path(coursedir.source_directory, ".", assignment)
        patterns = ignore_patterns(own, links_in(Path(own)))
        if self._course.marking_of(assignment) >= 4:  # an older test may ask an answer to read one
            patterns += ignore_patterns(source, secret_files(Path(source)))
        with temp_attrs(coursedir, ignore=[*coursedir.ignore, *patterns]):
            yield

    def _graded_folder(self, submitted: Path) -> Path:
        return self._course.folder / "autograded" / submitted.parent.name / submitted.name

    def _kept_folder(self, submitted: Path) -> Path:
        return self._course.folder / EARLIER_RESULTS / submitted.name / submitted.parent.name

    def _gradebook(self) -> Gradebook:
        return Gradebook(self._coursedir.db_url, self._coursedir.course_id)


def _marked_text(notebook: NotebookNode, name: str) -> list[str]:
    """Return what a mark is for: a written answer, or for a test all that the student wrote."""
    students_cells = [cell for cell in notebook.cells if not is_locked(cell)]
    answer = [cell for cell in students_cells if grade_id(cell) == name]
    return [sanitized_text(cell) for cell in answer or students_cells]
