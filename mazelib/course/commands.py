"""The `mazelib course` commands. Each imports what it needs, because nbgrader is slow to load."""

import argparse
import signal
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from textwrap import shorten
from typing import Any

from ..maze import MazeError
from ..words import pluralize

MAX_LISTED = 12  # students at the end of `grade`; the report has them all


def _init(options: argparse.Namespace) -> None:
    from .folder import init
    from .roster import read_roster

    names = init(options.folder, options.key, read_roster(options.roster) if options.roster else [])
    if names:
        print(f"Made the course {options.folder}, with {', '.join(names)}.")
        print(f"Next, in that folder: nbgrader generate_assignment {names[0]}")
    else:
        print(f"Made the course {options.folder}, without the three stock assignments.")
        print("They hold solutions, so only a checkout of the repository has them.")
        print("Next, in that folder: mazelib course new NAME")


def _new(options: argparse.Namespace) -> None:
    from .folder import FORMAT, TEMPLATES, add_assignment, open_course

    course = open_course(options.course)
    if course.format < FORMAT:
        raise MazeError("This course is from an earlier release. First run: mazelib course upgrade")
    print("Wrote", add_assignment(course, options.name, TEMPLATES / "new.ipynb"))
    print(f"Change it in JupyterLab. Then run: nbgrader generate_assignment {options.name}")


def _upgrade(options: argparse.Namespace) -> None:
    from .folder import open_course
    from .upgrade import upgrade

    print(*upgrade(open_course(options.folder)), sep="\n")


def _grade(options: argparse.Namespace) -> None:
    from . import grading
    from .collect import collect
    from .folder import open_course
    from .roster import enroll, read_roster

    course, assignment = open_course(options.course), options.assignment
    if options.roster:
        with course.gradebook() as gradebook:
            enroll(gradebook, read_roster(options.roster))
    lines = collect(course, assignment, options.download) if options.download else []
    graded_now = grading.autograde(course, assignment, options.force)
    grading.write_feedback(course, assignment)
    grading.write_summaries(course)

    results = grading.standings(course, assignment)
    counts = Counter(result.status for result in results).most_common()
    totals = ", ".join(f"{number} {status}" for status, number in counts) or "nothing handed in"
    lines.append(f"Ran {pluralize(graded_now, 'submission')}. In all: {totals}.")
    lines.append("The marks are in grades.csv, report.html and feedback/.")
    if any(result.status == "not graded" for result in results):
        lines.append(f"nbgrader's errors are in {grading.LOG}.")
    if unmarked := sum(result.unmarked for result in results):
        lines.append(f"{unmarked} to mark by hand in Formgrader. Run this again afterwards.")
    looks = sorted((one for one in results if one.looks), key=lambda one: one.status == "graded")
    if looks:
        lines.append(f"{len(looks)} to look at, listed in full in report.html:")
    for result in looks[:MAX_LISTED]:
        lines.append("  " + shorten(f"{result.student_id}: {' '.join(result.looks)}", 160))
    print(*lines, sep="\n")


def _gradebook(options: argparse.Namespace) -> None:
    from . import grading
    from .folder import open_course
    from .gradebook import fill
    from .results import read_notebook

    course, assignment = open_course(options.course), options.assignment
    results = grading.standings(course, assignment)
    title = read_notebook(course.released(assignment)[0]).cells[0].source.split("\n")[0]
    titles = [options.column] if options.column else [assignment, title, title.split(":")[0]]
    with course.gradebook() as gradebook:
        out_of = gradebook.find_assignment(assignment).max_score
    lines = fill(options.export, options.save, results, out_of, titles)
    grading.write_feedback(course, assignment)  # marks may have changed in Formgrader
    grading.write_summaries(course)
    print(*lines, sep="\n")


def _report(options: argparse.Namespace) -> None:
    from .folder import open_course
    from .grading import write_summaries

    print("Wrote", write_summaries(open_course(options.folder)))


def _worksheets(options: argparse.Namespace) -> None:
    from .folder import open_course
    from .pages import worksheets
    from .roster import read_roster

    students = read_roster(options.roster)
    secret = options.key or open_course(options.course).exam_secret
    for path in worksheets(students, secret, options.exam, options.out):
        print("Wrote", path)


def _interruptible(action: Callable[[Any], None]) -> Callable[[Any], None]:
    """Have `kill` and a closed terminal clean up as Ctrl-C does."""

    def run(options: argparse.Namespace) -> None:
        stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
        stops = [stop for stop in stops if signal.getsignal(stop) is signal.SIG_DFL]  # see nohup
        for stop in stops:
            signal.signal(stop, signal.default_int_handler)
        try:
            action(options)
        finally:
            for stop in stops:
                signal.signal(stop, signal.SIG_DFL)

    return run


def add_course_actions(course: argparse.ArgumentParser) -> None:
    """Add each action and its options to the parser of `mazelib course`."""
    actions = course.add_subparsers(required=True, metavar="ACTION")
    roster_help = "the class: ids and names, or an export of Canvas or Moodle"

    def action(name: str, run: Callable[[Any], None], about: str) -> Callable[..., Any]:
        parser = actions.add_parser(name, help=about, description=about, allow_abbrev=False)
        parser.set_defaults(run=_interruptible(run))
        if run in (_new, _grade, _gradebook, _worksheets):
            where = "the course's folder (default: this one)"
            parser.add_argument("--course", type=Path, metavar="DIR", default=Path(), help=where)
        return parser.add_argument

    add = action("init", _init, "make an nbgrader course")
    add("folder", type=Path, metavar="DIR")
    add("--roster", metavar="CSV", help=roster_help)
    add("--key", help="what the students' mazes follow from (default: random)")

    add = action("new", _new, "start an assignment of your own")
    add("name", metavar="NAME")

    add = action("grade", _grade, "collect and grade, and write feedback, report and grades.csv")
    add("assignment", metavar="ASSIGNMENT")
    add("download", type=Path, metavar="DOWNLOAD.zip", nargs="?", help="from Canvas or Moodle")
    add("--roster", metavar="CSV", help=f"first add to {roster_help}")
    add("--force", action="store_true", help="also grade what has not changed")

    add = action("gradebook", _gradebook, "fill in Canvas's export or Moodle's grading worksheet")
    add("assignment", metavar="ASSIGNMENT")
    add("export", type=Path, metavar="EXPORT.csv")
    add("--save", type=Path, metavar="FILLED.csv", required=True, help="the file to upload")
    add("--column", metavar="TITLE", help="the assignment's title on Canvas")

    add = action("report", _report, "write DIR/report.html and DIR/grades.csv")
    add("folder", type=Path, metavar="DIR", nargs="?", default=Path())

    add = action("worksheets", _worksheets, "write pages for a paper exam")
    add("roster", metavar="CSV", help=roster_help)
    add("--key", help="a secret to use without a course")
    add("--exam", default="exam", help="its name: another name gives other mazes")
    add("--out", type=Path, metavar="DIR", default=Path("worksheets"))

    add = action("upgrade", _upgrade, "repair a course that an earlier release made")
    add("folder", type=Path, metavar="DIR", nargs="?", default=Path())
