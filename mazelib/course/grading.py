"""Drive nbgrader: release an assignment, grade it, and write everything that shows its marks."""

import logging
import os
import warnings
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import chdir, closing
from pathlib import Path
from typing import Any

import psutil
from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import rmtree  # on Windows, this one also removes read-only files
from tqdm import tqdm
from traitlets.config import Config

from .config import load_config
from .folder import Course
from .guard import TURNS, Turns
from .pages import write_report
from .results import write_grades
from .roster import enroll
from .scores import Result, Status, all_results, assignment_results

LOG = "grading.log"
BYTES_PER_JOB = 2**30  # a student's processes seldom take more


class _OneStudent:
    """nbgrader finds notebooks by a pattern, in which an id with `[` matches nothing."""

    coursedir: Any

    def init_notebooks(self) -> None:
        place = self.coursedir.assignment_id, self.coursedir.student_id
        folder = Path(self._format_source(*place))  # type: ignore[attr-defined]
        self.assignments = {str(folder): sorted(map(str, folder.glob("*.ipynb")))}


class _Autograde(_OneStudent, Autograde):  # type: ignore[misc]
    pass


class _Feedback(_OneStudent, GenerateFeedback):  # type: ignore[misc]
    pass


def convert(
    course: Course,
    step: Any,
    assignment: str,
    student: str = "*",
    config: Config | None = None,
    **options: Any,
) -> bool:
    """Run one of nbgrader's converters, with its messages in the log. Did it succeed?"""
    config, log = config or load_config(course), logging.Logger("nbgrader", logging.ERROR)
    coursedir = CourseDirectory(config=config, assignment_id=assignment, student_id=student)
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
    """Everyone's result on one assignment."""
    course.released(assignment)  # it raises an error for a name that is not an assignment's
    with course.gradebook() as gradebook:
        return list(assignment_results(course.folder, gradebook, assignment))


def autograde(course: Course, assignment: str, force: bool, jobs: int | None = None) -> int:
    """Grade what is new or changed, or with `force` everything. Give how many were graded."""
    statuses = [Status.NOT_GRADED, Status.GRADED] if force else [Status.NOT_GRADED]
    results = [one for one in load_results(course, assignment) if one.status in statuses]
    waiting = [one.student for one in results if not one.is_unreadable]
    with course.gradebook() as gradebook:  # or Formgrader would call them "None, None"
        enroll(gradebook, [one.student for one in results if not one.student.name])
    turns = Turns()

    def grade(student: str) -> bool:
        TURNS.set(turns)
        with turns.lock:
            return convert(course, _Autograde, assignment, student, force=True)

    # Each converter sets these two and sets them back, which must not disturb the others.
    with (
        chdir(course.folder),
        warnings.catch_warnings(action="ignore"),
        ThreadPoolExecutor(jobs or _usual_jobs()) as pool,
    ):
        try:
            done = as_completed([pool.submit(grade, student.id) for student in waiting])
            hidden = None if waiting else True  # None shows the bar on a terminal only
            bar = tqdm(done, "Grading", len(waiting), unit="student", disable=hidden)
            return sum(future.result() for future in bar)
        finally:  # after Ctrl-C, this ends the notebooks that are running
            turns.cancel.set()
            pool.shutdown(cancel_futures=True)


def write_feedback(course: Course, assignment: str, show_tests: bool = False) -> None:
    """Leave a page with today's marks for each graded student, and none for the others."""
    config = load_config(course)
    config.FeedbackCells.show_tests = show_tests or config.FeedbackCells.get("show_tests", False)
    tests = "shown" if config.FeedbackCells.show_tests else "hidden"
    last_change = (course.folder / "gradebook.db").stat().st_mtime
    waiting = []
    for result in load_results(course, assignment):
        folder = course.folder / "feedback" / result.student.id / assignment
        if result.status is Status.GRADED and _is_current(folder, last_change, tests):
            continue
        if os.path.isdir(folder):  # noqa: PTH112 (Path's own raises on a name that is too long)
            rmtree(folder)
        if result.status is Status.GRADED:
            waiting.append(result.student.id)
    for student in tqdm(waiting, "Feedback", unit="student", disable=None if waiting else True):
        if not convert(course, _Feedback, assignment, student, config):
            tqdm.write(f"The feedback for {student} could not be written. See {LOG}.")


def write_summaries(course: Course) -> None:
    """Write `report.html` and `grades.csv`, on all assignments."""
    with course.gradebook() as gradebook:
        results = all_results(course.folder, gradebook)
    write_report(course.folder / "report.html", results)
    write_grades(course.folder / "grades.csv", results)


def _is_current(folder: Path, last_change: float, tests: str) -> bool:
    pages, tag = list(folder.glob("*.html")), f"<!-- The tests are {tests}. -->".encode()
    is_newer = all(page.stat().st_mtime > last_change for page in pages)
    return bool(pages) and is_newer and all(tag in page.read_bytes() for page in pages)


def _usual_jobs() -> int:
    """One for each core that this process may use, as far as the memory goes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // BYTES_PER_JOB))
