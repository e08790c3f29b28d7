"""Worksheets and answer keys for a paper exam."""

import html
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from tqdm import tqdm

from ...formats.files import write_text
from ...trace.solving import solve
from ..personal import student_maze
from ..reporting.pages import template
from ..storage.folder import Course
from ..storage.roster import Student

_TITLE = re.compile(rb"<title>(?:Worksheets|Answer keys): (.*?)</title>")
_OF_FORMAT_3 = b'<meta name="generator" content="mazelib">'
_STUDENTS_FOLDERS = {"submitted", "autograded", "downloaded", "feedback", "exchange", "backups"}


def write_worksheets(students: list[Student], secret: str, exam: str, folder: Path) -> list[Path]:
    """Write a page for each student, and the answer keys in another file. Return the two paths."""
    sections: dict[str, list[str]] = {"worksheets": [], "keys": []}
    section = template("worksheet.html")
    for student in tqdm(students, "Worksheets", unit="student", disable=None):
        trace = solve(student_maze(student.id, f"{secret} {exam}"))
        for kind, written in sections.items():
            context = {"student": student, "trace": trace, "exam": exam, "is_key": kind == "keys"}
            written.append(section.render(context))
    pages = {
        kind: template("worksheets.html").render(sections=written, exam=exam, is_key=kind == "keys")
        for kind, written in sections.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    # The first pages in a folder have the plain file names. No other pages replace them.
    ending, name = "", re.sub(r"\W+", "-", exam)[:40]
    for number in count(1):
        files = {folder / f"{kind}{ending}.html": page for kind, page in pages.items()}
        if all(not path.exists() or path.read_bytes() == files[path].encode() for path in files):
            break
        ending = f"-{name}" if number == 1 else f"-{name}-{number}"
    for path, page in files.items():
        write_text(path, page)
    return list(files)


def secret_for(course: Course, exam: str, folder: Path) -> str:
    """Return the secret that determines an exam's mazes.

    An exam that was printed before an upgrade keeps the course's key as its secret.
    """
    old_exams = course.old_exams or ()
    was_printed = course.old_exams is not None and exam in _exams_on(list(folder.glob("*.html")))
    if exam not in old_exams and (was_printed or course.exam_secret == course.key):
        old_exams = (*old_exams, exam)
        replace(course, old_exams=old_exams).save()
    return course.key if exam in old_exams else course.exam_secret


def printed_exams(course: Course) -> set[str]:
    """Return the exams that are known to have been printed with the course's key."""
    pages = [path.relative_to(course.folder) for path in course.folder.rglob("*.html")]
    instructors = [course.folder / path for path in pages if path.parts[0] not in _STUDENTS_FOLDERS]
    return {*(course.old_exams or ()), *_exams_on(instructors)}


def _exams_on(pages: list[Path]) -> set[str]:
    """Return the exams among these pages that an earlier release wrote, as it kept no list."""
    exams = set()
    for path in pages:
        with path.open("rb") as page:
            head = page.read(2000)
        if (title := _TITLE.search(head)) and _OF_FORMAT_3 not in head:
            exams.add(html.unescape(title[1].decode(errors="replace")))
    return exams
