"""The `mazelib course` commands."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any


def _course_init(options: argparse.Namespace) -> None:
    from .folder import init
    from .roster import read_roster

    names = init(options.folder, options.key, read_roster(options.roster) if options.roster else [])
    print(f"Made the course {options.folder}, with {', '.join(names)}.")
    print(f"Next, in that folder: nbgrader generate_assignment {names[0]}")


def _course_report(options: argparse.Namespace) -> None:
    from .pages import report

    print("Wrote", report(options.folder))


def _course_worksheets(options: argparse.Namespace) -> None:
    from .folder import read_key
    from .pages import worksheets
    from .roster import read_roster

    students, key = read_roster(options.roster), options.key or read_key(options.course)
    for path in worksheets(students, key, options.exam, options.out):
        print("Wrote", path)


def add_course_actions(course: argparse.ArgumentParser) -> None:
    """Add each action and its options to the parser of `mazelib course`."""

    def command(group: Any, name: str, run: Callable[..., Any], about: str) -> Any:
        parser = group.add_parser(name, help=about, description=about, allow_abbrev=False)
        parser.set_defaults(run=run)
        return parser.add_argument

    actions = course.add_subparsers(required=True, metavar="ACTION")
    add = command(actions, "init", _course_init, "make an nbgrader course")
    add("folder", type=Path, metavar="DIR")
    add("--roster", metavar="CSV", help="the class, with the headings id and name")
    add("--key", help="what the students' mazes follow from (default: random)")
    add = command(actions, "report", _course_report, "write DIR/report.html on the graded work")
    add("folder", type=Path, metavar="DIR", nargs="?", default=Path())
    add = command(actions, "worksheets", _course_worksheets, "write pages for a paper exam")
    add("roster", metavar="CSV", help="the class, with the headings id and name")
    add("--course", type=Path, metavar="DIR", default=Path(), help="the course whose key to use")
    add("--key", help="a key to use without a course")
    add("--exam", default="exam", help="its name: another name gives other mazes")
    add("--out", type=Path, metavar="DIR", default=Path("worksheets"))
