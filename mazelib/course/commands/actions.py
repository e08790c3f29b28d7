"""The `mazelib course` commands that need nbgrader. Each function is named as its command."""

import sqlite3
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from textwrap import shorten

from ...core.maze import MazeError
from ...trace.words import pluralize
from ..collection.collect import collect
from ..execution.inputs import own_settings
from ..execution.sandbox import protection
from ..reporting.gradebook import fill
from ..reporting.lateness import refuse_download
from ..reporting.scores import Result, Status
from ..storage.folder import (
    TEMPLATES,
    Course,
    add_assignment,
    check_path,
    create_course,
    open_course,
)
from ..storage.notebooks import first_line, require_notebook
from ..storage.roster import enroll, read_roster
from .grading import LOG, autograde, write_feedback, write_summaries
from .upgrade import upgrade_course

MAX_LISTED = 12  # students at the end of `grade`; the report has them all
MAX_LINE_LENGTH = 160  # of the line on each of them


def init(options: Namespace) -> None:
    """Create a course."""
    students = read_roster(options.roster, options.encoding) if options.roster else []
    if names := create_course(options.folder, options.key, students):
        print(f"Made the course {options.folder}, with {', '.join(names)}.")
        print(f"Next, in that folder: nbgrader generate_assignment {names[0]}")
    else:
        print(f"Made the course {options.folder}, without the stock assignments.")
        print("They hold solutions, so only a checkout of the repository has them.")
        print("Next, in that folder: mazelib course new NAME")


def new(options: Namespace) -> None:
    """Add an assignment to a course, from the template."""
    course = open_course(options.course)
    if course.format == 1:
        raise MazeError("This course is from an earlier release. First run: mazelib course upgrade")
    course = course.as_newest_format()
    print("Wrote", add_assignment(course, options.name, TEMPLATES / "new.ipynb"))
    course.save()
    print(f"Change it in JupyterLab. Then run: nbgrader generate_assignment {options.name}")


def upgrade(options: Namespace) -> None:
    """Bring a course of an earlier format up to date."""
    with locked_course(options.folder) as course:
        print(*upgrade_course(course, options.tests), sep="\n")


def grade(options: Namespace) -> None:
    """Collect and grade an assignment, and write its feedback and summaries."""
    assignment, remarks = options.assignment, []
    students = read_roster(options.roster, options.encoding) if options.roster else []
    with locked_course(options.course) as course:
        course.released(assignment)  # it raises an error for a name that is not an assignment's
        if options.download:
            refuse_download(own_settings(course.folder))
        with course.gradebook() as database:
            enroll(database, students)
        if options.download:
            drafts = [student.site_number for student in students if student.has_only_a_draft]
            remarks = collect(course, assignment, options.download, options.force, drafts)
        print(*remarks, f"Students' code is confined by {protection()}.", sep="\n", flush=True)
        graded_now = autograde(course, assignment, options.force, options.jobs)
        results = [result for result in write_summaries(course) if result.assignment == assignment]
        write_feedback(course, assignment, results, options.show_tests)
        _print_summary(results, graded_now)


def _print_summary(results: list[Result], graded_now: int) -> None:
    counts = Counter(result.status for result in results)
    totals = ", ".join(f"{number} {status}" for status, number in counts.most_common())
    ran = f"Ran {pluralize(graded_now, 'submission')}. In all: {totals or 'nothing handed in'}."
    print(ran, "The marks are in grades.csv, report.html and feedback/.", sep="\n")
    if any(result.status is Status.NOT_GRADED and not result.is_unreadable for result in results):
        print(f"nbgrader's errors are in {LOG}.")
    if unmarked := sum(result.needs_hand_mark for result in results):
        print(f"{unmarked} to mark by hand in Formgrader. Run this again afterwards.")
    if flagged := [result for result in results if result.warnings]:
        print(f"{len(flagged)} to look at, listed in full in report.html:")
    flagged.sort(key=lambda result: result.status is Status.GRADED)  # the ungraded come first
    for result in flagged[:MAX_LISTED]:
        print("  " + shorten(f"{result.student.id}: {' '.join(result.warnings)}", MAX_LINE_LENGTH))


def gradebook(options: Namespace) -> None:
    """Enter an assignment's marks into Canvas's export or Moodle's worksheet."""
    assignment = options.assignment
    with locked_course(options.course) as course:
        title = first_line(require_notebook(course.released(assignment)[0]).cells[0])
        titles = [options.column] if options.column else [assignment, title, title.split(":")[0]]
        # Formgrader may have changed marks.
        results = [result for result in write_summaries(course) if result.assignment == assignment]
        lines = fill(
            options.export, options.save, results, titles, options.partial, options.encoding
        )
        write_feedback(course, assignment, results, options.show_tests)
    print(*lines, sep="\n")


def report(options: Namespace) -> None:
    """Write a course's report.html and grades.csv."""
    with locked_course(options.folder) as course:
        write_summaries(course)
    print("Wrote", course.folder / "report.html")


@contextmanager
def locked_course(folder: Path) -> Iterator[Course]:
    """Open a course and lock it, or raise MazeError if another command has locked it."""
    course = open_course(folder)
    check_path(course.folder)
    with closing(sqlite3.connect(course.folder / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")  # SQLite can lock a file on every system
        except sqlite3.OperationalError:
            raise MazeError(
                f"Another mazelib command is at work in {course.folder}. Let it finish first."
            ) from None
        yield course
