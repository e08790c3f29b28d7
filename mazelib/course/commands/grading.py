"""Run nbgrader to release or grade an assignment, and write the files that show its marks."""

import logging
import os
import warnings
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import chdir, closing
from pathlib import Path
from typing import NoReturn

import psutil
from nbconvert.exporters.exporter import ResourcesDict
from nbgrader.converters import Autograde, BaseConverter, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import rmtree  # on Windows, this one also removes read-only files
from tqdm import tqdm
from traitlets.config import Config

from ..autograding.regrading import check_before_grading
from ..config import load_config
from ..guard import GRADER_LOCK, GraderLock
from ..reporting.pages import write_report
from ..reporting.scores import Result, Status, all_results, assignment_results
from ..results import write_grades
from ..storage.folder import TEMPLATES, Course
from ..storage.notebooks import fingerprint
from ..storage.roster import enroll

LOG = "grading.log"
WAIT_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait that has no time limit
BYTES_PER_JOB = 2**30  # a student's processes seldom take more


class _ChosenStudents:
    """A mixin that makes a converter work only on the listed `students`.

    nbgrader finds notebooks by a pattern, in which an id with `[` matches nothing.
    """

    coursedir: CourseDirectory
    students: list[str]

    def init_notebooks(self) -> None:
        self.assignments = {}
        for student in self.students:
            folder = Path(self._format_source(self.coursedir.assignment_id, student))  # type: ignore[attr-defined]
            self.assignments[str(folder)] = sorted(map(str, folder.glob("*.ipynb")))


class _Autograde(_ChosenStudents, Autograde):  # type: ignore[misc]
    pass


class _Feedback(_ChosenStudents, GenerateFeedback):  # type: ignore[misc]
    stamps: dict[str, str]  # for each student: a last line, by which the next run knows the page
    bar: "tqdm[NoReturn]"

    def write_single_notebook(self, output: str, resources: ResourcesDict) -> None:
        stamp = self.stamps[resources["nbgrader"]["student"]]
        super().write_single_notebook(output + stamp, resources)
        self.bar.update()


def convert(
    course: Course,
    step: type[BaseConverter],
    assignment: str,
    config: Config | None = None,
    **options: object,
) -> bool:
    """Run one of nbgrader's converters, and return whether it succeeded. Errors go to the log."""
    config, log = config or load_config(course), logging.Logger("nbgrader", logging.ERROR)
    coursedir = CourseDirectory(config=config, assignment_id=assignment)
    with closing(logging.FileHandler(course.folder / LOG, encoding="utf-8", delay=True)) as handler:
        log.addHandler(handler)
        try:
            with warnings.catch_warnings(action="ignore"):  # about nbgrader's use of SQLAlchemy
                converter = step(coursedir=coursedir, config=config, log=log)
                for name, value in options.items():
                    setattr(converter, name, value)
                converter.start()
        except NbGraderException:
            return False
    return True


def load_results(course: Course, assignment: str) -> list[Result]:
    """Return everyone's result on one assignment."""
    course.released(assignment)  # it raises an error for a name that is not an assignment's
    with course.gradebook() as gradebook:
        return list(assignment_results(course.folder, gradebook, assignment))


def autograde(course: Course, assignment: str, force: bool, jobs: int | None = None) -> int:
    """Grade what is new or changed, or with `force` everything. Return how many were graded."""
    statuses = [Status.NOT_GRADED, Status.GRADED] if force else [Status.NOT_GRADED]
    results = [result for result in load_results(course, assignment) if result.status in statuses]
    waiting = [result.student for result in results if not result.is_unreadable]
    with course.gradebook() as gradebook:  # or Formgrader would call them "None, None"
        enroll(gradebook, [result.student for result in results if not result.student.name])
    if not waiting:
        return 0
    config, grader = load_config(course), GraderLock()
    folders = [course.folder / "submitted" / student.id / assignment for student in waiting]
    check_before_grading(course, config, folders)

    def grade(student: str) -> bool:
        GRADER_LOCK.set(grader)
        with grader.lock:
            return convert(course, _Autograde, assignment, force=True, students=[student])

    graded = 0
    # Each converter sets these two and sets them back, which must not disturb the others.
    with (
        chdir(course.folder),
        warnings.catch_warnings(action="ignore"),
        ThreadPoolExecutor(jobs or _usual_jobs()) as pool,
        _progress_bar("Grading", len(waiting)) as bar,
    ):
        try:
            running = {pool.submit(grade, student.id) for student in waiting}
            while running:
                done, running = wait(running, WAIT_SECONDS, FIRST_COMPLETED)
                graded += sum(future.result() for future in done)
                bar.update(len(done))
        finally:  # after Ctrl-C, this ends the notebooks that are running
            grader.cancel.set()
            pool.shutdown(cancel_futures=True)
    return graded


def write_feedback(
    course: Course, assignment: str, results: list[Result], show_tests: bool = False
) -> None:
    """Write a page with the current marks for each graded student, and remove other pages."""
    config = load_config(course)
    config.FeedbackCells.show_tests = show_tests or config.FeedbackCells.get("show_tests", False)
    design = fingerprint((TEMPLATES / "feedback.html.j2").read_bytes())[:8]
    design += " with tests" if config.FeedbackCells.show_tests else ""
    stamps = {}
    for result in results:
        folder = course.folder / "feedback" / result.student.id / assignment
        stamp = f"<!-- Version {result.fingerprint} {design} -->"
        if result.status is Status.GRADED and _is_current(folder, stamp):
            continue
        if os.path.isdir(folder):  # noqa: PTH112 (Path's own raises on a name that is too long)
            rmtree(folder)
        if result.status is Status.GRADED:
            stamps[result.student.id] = stamp
    if not stamps:
        return
    with _progress_bar("Feedback", len(stamps)) as bar:
        options = {"students": list(stamps), "stamps": stamps, "bar": bar}
        if not convert(course, _Feedback, assignment, config, **options):
            tqdm.write(f"Some feedback could not be written. See {LOG}.")


def write_summaries(course: Course) -> list[Result]:
    """Write `report.html` and `grades.csv`, and return the results of all assignments."""
    with course.gradebook() as gradebook:
        results = all_results(course.folder, gradebook)
    write_report(course.folder / "report.html", results)
    write_grades(course.folder / "grades.csv", results)
    return results


def _is_current(folder: Path, stamp: str) -> bool:
    return any(page.read_bytes().endswith(stamp.encode()) for page in folder.glob("*.html"))


def _progress_bar(title: str, students: int) -> "tqdm[NoReturn]":
    return tqdm(desc=title, total=students, unit="student", disable=None)  # on a terminal only


def _usual_jobs() -> int:
    """Return how many students to grade at once: one for each core, if there is enough memory."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // BYTES_PER_JOB))
