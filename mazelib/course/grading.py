"""Drive nbgrader: release an assignment, grade it, and write everything that shows its marks."""

import glob
import logging
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import rmtree
from tqdm import tqdm

from .config import load_config
from .folder import Course
from .pages import write_report
from .results import Result, results, write_grades
from .roster import Student, enroll

LOG = "grading.log"


def convert(course: Course, step: Any, assignment: str, student: str = "*", **options: Any) -> bool:
    """Run one of nbgrader's converters, with its messages in the log. Did it succeed?"""
    config, log = load_config(course), logging.Logger("nbgrader", logging.ERROR)
    coursedir = CourseDirectory(config=config, assignment_id=assignment, student_id=student)
    with closing(logging.FileHandler(course.folder / LOG, encoding="utf-8", delay=True)) as handler:
        log.addHandler(handler)
        converter = step(coursedir=coursedir, config=config, log=log)
        for name, value in options.items():
            setattr(converter, name, value)
        try:
            with warnings.catch_warnings(action="ignore"):  # about nbgrader's use of SQLAlchemy
                converter.start()
        except NbGraderException:
            return False
    return True


def standings(course: Course, assignment: str) -> list[Result]:
    """Everyone's result on one assignment."""
    course.released(assignment)
    with course.gradebook() as gradebook:
        return list(results(course.folder, gradebook, gradebook.find_assignment(assignment)))


def autograde(course: Course, assignment: str, force: bool) -> int:
    """Grade what is new or changed, or with `force` everything. Give how many were graded."""
    statuses = ["not graded", "graded"] if force else ["not graded"]
    waiting = [one for one in standings(course, assignment) if one.status in statuses]
    with course.gradebook() as gradebook:  # or Formgrader would call them "None, None"
        enroll(gradebook, [Student(one.student_id, "") for one in waiting if not one.name])
    return sum(
        convert(course, Autograde, assignment, glob.escape(result.student_id), force=True)
        for result in tqdm(waiting, "Grading", unit="student", disable=not waiting)
    )


def write_feedback(course: Course, assignment: str) -> None:
    """Leave a page with today's marks for each graded student, and none for the others."""
    last_change = (course.folder / "gradebook.db").stat().st_mtime
    waiting, ungraded = 0, []
    for result in standings(course, assignment):
        folder = course.folder / "feedback" / result.student_id / assignment
        written = min((page.stat().st_mtime for page in folder.glob("*.html")), default=0)
        if result.status != "graded":
            ungraded.append(folder)
        elif written <= last_change:
            waiting += 1
            _remove(folder)
    if waiting:
        with tqdm(desc="Feedback", total=waiting, unit="student") as bar:
            options: dict[str, Any] = {
                "force": False,
                "post_convert_hook": lambda **_: bar.update(),
            }
            if not convert(course, GenerateFeedback, assignment, **options):
                bar.write(f"Some feedback could not be written. See {LOG}.")
    for folder in ungraded:
        _remove(folder)


def write_summaries(course: Course) -> Path:
    """Write `grades.csv` and the report, on all assignments. Give the report's path."""
    with course.gradebook() as gradebook:
        tables = {
            assignment: list(results(course.folder, gradebook, assignment))
            for assignment in sorted(gradebook.assignments, key=lambda one: one.name)
        }
        write_report(course.folder / "report.html", tables)
        write_grades(course.folder / "grades.csv", tables)
    return course.folder / "report.html"


def _remove(folder: Path) -> None:
    if folder.exists():
        rmtree(folder)
