"""The command `course` and its actions, for instructors."""

import signal
from argparse import ArgumentTypeError, Namespace
from contextlib import ExitStack
from pathlib import Path

from .arguments import ENCODING, Commands, add_command


def add_commands(commands: Commands) -> None:
    """Add these commands and their arguments to the parser."""
    course = commands.add_parser("course", help="for instructors: assignments, marks and exams")
    actions = course.add_subparsers(required=True, metavar="ACTION", dest="action")
    roster = "the class: ids and names, or an export of Canvas or Moodle"
    show_tests = "show the hidden tests' code in the students' feedback"
    folder = {"type": Path, "metavar": "DIR", "default": Path(), "help": "the course (default: .)"}

    add = add_command(actions, "init", _course, "make an nbgrader course")
    add("folder", type=Path, metavar="DIR")
    add("--roster", metavar="CSV", help=roster)
    add("--encoding", help=ENCODING)
    add("--key", help="what the students' mazes follow from (default: random)")

    add = add_command(actions, "new", _course, "start an assignment of your own")
    add("name", metavar="NAME")
    add("--course", **folder)

    add = add_command(actions, "grade", _course, "collect, grade, and write feedback and summaries")
    add("assignment", metavar="ASSIGNMENT")
    add("download", type=Path, metavar="DOWNLOAD.zip", nargs="?", help="from Canvas or Moodle")
    add("--roster", metavar="CSV", help=f"first add to {roster}")
    add("--encoding", help=ENCODING)
    add("--force", action="store_true", help="grade everything, and take an older download too")
    add("--jobs", type=_count, metavar="N", help="students at a time (default: one for each core)")
    add("--show-tests", action="store_true", help=show_tests)
    add("--course", **folder)

    add = add_command(
        actions, "gradebook", _course, "fill in Canvas's export or Moodle's worksheet"
    )
    add("assignment", metavar="ASSIGNMENT")
    add("export", type=Path, metavar="EXPORT.csv")
    add("--save", type=Path, metavar="FILLED.csv", required=True, help="the file to upload")
    add("--column", metavar="TITLE", help="the assignment's title on Canvas")
    add("--partial", action="store_true", help="count an answer that is not marked yet as 0")
    add("--encoding", help=ENCODING)
    add("--show-tests", action="store_true", help=show_tests)
    add("--course", **folder)

    add = add_command(actions, "report", _course, "write DIR/report.html and DIR/grades.csv")
    add("folder", nargs="?", **folder)

    add = add_command(actions, "worksheets", _worksheets, "write pages for a paper exam")
    add("roster", metavar="CSV", help=roster)
    add("--encoding", help=ENCODING)
    add("--key", help="a secret to use without a course")
    add("--exam", default="exam", help="its name: another name gives other mazes")
    add("--out", type=Path, metavar="DIR", default=Path("worksheets"))
    add("--course", **folder)

    add = add_command(actions, "upgrade", _course, "repair a course that an earlier release made")
    add("--tests", nargs="+", default=[], metavar="ASSIGNMENT", help="take today's tests for these")
    add("folder", nargs="?", **folder)


def _course(options: Namespace) -> None:
    """Run the function of `course/commands/actions.py` that has the action's name."""
    from ..course.commands import actions  # nbgrader is slow to load, and only instructors have it

    with ExitStack() as cleanup:  # `kill` and a closed terminal must clean up as Ctrl-C does
        for stop in [kind for kind in signal.Signals if kind.name in ("SIGTERM", "SIGHUP")]:
            if signal.getsignal(stop) is signal.SIG_DFL:  # nohup has SIGHUP ignored
                signal.signal(stop, signal.default_int_handler)
                cleanup.callback(signal.signal, stop, signal.SIG_DFL)
        getattr(actions, options.action)(options)


def _worksheets(options: Namespace) -> None:
    from ..course.commands.exams import secret_for, write_worksheets
    from ..course.storage.folder import open_course
    from ..course.storage.roster import read_roster

    students, secret = read_roster(options.roster, options.encoding), options.key
    if not secret:
        course = open_course(options.course)
        secret = secret_for(course, options.exam, options.out)
        if course.exam_secret == course.key:
            print("Students have seen this course's secret. For a new one: mazelib course upgrade")
    for path in write_worksheets(students, secret, options.exam, options.out):
        print("Wrote", path)


def _count(text: str) -> int:
    """Return the number in an argument, which must be 1 or more."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
