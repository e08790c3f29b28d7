"""Drive nbgrader: release an assignment, grade it, and write everything that shows its marks."""

import glob
import logging
import warnings
from contextlib import closing
from typing import Any

from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import rmtree  # on Windows, it also removes read-only files
from tqdm import tqdm

from .config import load_config
from .folder import Course
from .pages import write_report
from .results import write_grades
from .roster import enroll
from .scores import Result, Status, all_results, assignment_results

LOG = "grading.log"


def convert(course: Course, step: Any, assignment: str, student: str = "*", **options: Any) -> bool:
    """Run one of nbgrader's converters, with its messages in the log. Did it succeed?"""
    config, log = load_config(course), logging.Logger("nbgrader", logging.ERROR)
    config[step.__name__].update(options)
    coursedir = CourseDirectory(config=config, assignment_id=assignment, student_id=student)
    with closing(logging.FileHandler(course.folder / LOG, encoding="utf-8", delay=True)) as handler:
        log.addHandler(handler)
        try:
            with warnings.catch_warnings(action="ignore"):  # about nbgrader's use of SQLAlchemy
                step(coursedir=coursedir, config=config, log=log).start()
        except NbGraderException:
            return False
    return True


def load_results(course: Course, assignment: str) -> list[Result]:
    """Everyone's result on one assignment."""
    course.released(assignment)  # it raises an error for a name that is not an assignment's
    with course.gradebook() as gradebook:
        return list(assignment_results(course.folder, gradebook, assignment))


def autograde(course: Course, assignment: str, force: bool) -> int:
    """Grade what is new or changed, or with `force` everything. Give how many were graded."""
    statuses = [Status.NOT_GRADED, Status.GRADED] if force else [Status.NOT_GRADED]
    waiting = [one.student for one in load_results(course, assignment) if one.status in statuses]
    with course.gradebook() as gradebook:  # or Formgrader would call them "None, None"
        enroll(gradebook, [student for student in waiting if not student.name])
    return sum(
        convert(course, Autograde, assignment, glob.escape(student.id), force=True)
        for student in tqdm(waiting, "Grading", unit="student", disable=not waiting)
    )


def write_feedback(course: Course, assignment: str) -> None:
    """Leave a page with today's marks for each graded student, and none for the others."""
    last_change = (course.folder / "gradebook.db").stat().st_mtime
    waiting, ungraded = 0, []
    for result in load_results(course, assignment):
        folder = course.folder / "feedback" / result.student.id / assignment
        written = min((page.stat().st_mtime for page in folder.glob("*.html")), default=0)
        if result.status is not Status.GRADED:
            ungraded.append(folder)
        elif written <= last_change:
            waiting += 1
            if folder.exists():  # nbgrader writes only the pages that are missing
                rmtree(folder)
    if waiting:
        with tqdm(desc="Feedback", total=waiting, unit="student") as bar:
            options: dict[str, Any] = {"post_convert_hook": lambda **_: bar.update()}
            if not convert(course, GenerateFeedback, assignment, force=False, **options):
                bar.write(f"Some feedback could not be written. See {LOG}.")
    for folder in ungraded:
        if folder.exists():
            rmtree(folder)


def write_summaries(course: Course) -> None:
    """Write `report.html` and `grades.csv`, on all assignments."""
    with course.gradebook() as gradebook:
        results = all_results(course.folder, gradebook)
    write_report(course.folder / "report.html", results)
    write_grades(course.folder / "grades.csv", results)
