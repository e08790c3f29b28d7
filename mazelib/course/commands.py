"""The `mazelib course` commands that need nbgrader. Each function is named as its command."""

from argparse import Namespace
from collections import Counter
from textwrap import shorten

from ..core.maze import MazeError
from ..trace.words import pluralize
from .collect import collect
from .folder import FORMAT, TEMPLATES, add_assignment, create_course, open_course
from .gradebook import fill
from .grading import LOG, autograde, load_results, write_feedback, write_summaries
from .notebooks import first_line, read_notebook
from .roster import enroll, read_roster
from .scores import Status
from .upgrade import upgrade_course

MAX_LISTED = 12  # students at the end of `grade`; the report has them all
MAX_LINE_LENGTH = 160  # of the line on each of them


def init(options: Namespace) -> None:
    students = read_roster(options.roster) if options.roster else []
    if names := create_course(options.folder, options.key, students):
        print(f"Made the course {options.folder}, with {', '.join(names)}.")
        print(f"Next, in that folder: nbgrader generate_assignment {names[0]}")
    else:
        print(f"Made the course {options.folder}, without the three stock assignments.")
        print("They hold solutions, so only a checkout of the repository has them.")
        print("Next, in that folder: mazelib course new NAME")


def new(options: Namespace) -> None:
    course = open_course(options.course)
    if course.format < FORMAT:
        raise MazeError("This course is from an earlier release. First run: mazelib course upgrade")
    print("Wrote", add_assignment(course, options.name, TEMPLATES / "new.ipynb"))
    print(f"Change it in JupyterLab. Then run: nbgrader generate_assignment {options.name}")


def upgrade(options: Namespace) -> None:
    print(*upgrade_course(open_course(options.folder)), sep="\n")


def grade(options: Namespace) -> None:
    course, assignment = open_course(options.course), options.assignment
    if options.roster:
        with course.gradebook() as database:
            enroll(database, read_roster(options.roster))
    remarks = collect(course, assignment, options.download) if options.download else []
    graded_now = autograde(course, assignment, options.force)
    write_feedback(course, assignment)
    write_summaries(course)

    results = load_results(course, assignment)
    counts = Counter(result.status for result in results)
    totals = ", ".join(f"{number} {status}" for status, number in counts.most_common())
    ran = f"Ran {pluralize(graded_now, 'submission')}. In all: {totals or 'nothing handed in'}."
    print(*remarks, ran, "The marks are in grades.csv, report.html and feedback/.", sep="\n")
    if counts[Status.NOT_GRADED]:
        print(f"nbgrader's errors are in {LOG}.")
    if unmarked := sum(result.needs_hand_mark for result in results):
        print(f"{unmarked} to mark by hand in Formgrader. Run this again afterwards.")
    if flagged := [result for result in results if result.warnings]:
        print(f"{len(flagged)} to look at, listed in full in report.html:")
    flagged.sort(key=lambda result: result.status is Status.GRADED)  # the ungraded come first
    for result in flagged[:MAX_LISTED]:
        print("  " + shorten(f"{result.student.id}: {' '.join(result.warnings)}", MAX_LINE_LENGTH))


def gradebook(options: Namespace) -> None:
    course, assignment = open_course(options.course), options.assignment
    title = first_line(read_notebook(course.released(assignment)[0]).cells[0])
    titles = [options.column] if options.column else [assignment, title, title.split(":")[0]]
    lines = fill(options.export, options.save, load_results(course, assignment), titles)
    write_feedback(course, assignment)  # marks may have changed in Formgrader
    write_summaries(course)
    print(*lines, sep="\n")


def report(options: Namespace) -> None:
    course = open_course(options.folder)
    write_summaries(course)
    print("Wrote", course.folder / "report.html")
