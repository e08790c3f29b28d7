"""The instructor's pages: the report on a class, and worksheets for a paper exam."""

import re
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import escape
from tqdm import tqdm

from ..formats.files import write_text
from ..formats.reading import parse
from ..trace.solving import solve
from .marks import describe_mistake
from .personal import student_maze
from .roster import Student


def write_report(path: Path, tables: dict[Any, list[Any]]) -> None:
    """Write each assignment's spread of scores, its mistakes, and who needs a look by hand."""
    sections = [_section(assignment, results) for assignment, results in tables.items()]
    _write_page(path, "report.html", sections=sections)


def worksheets(students: list[Student], secret: str, exam: str, folder: Path) -> list[Path]:
    """Write a page for each student, and the answer keys in a file apart."""
    sheets = [
        (student, solve(student_maze(student.id, f"{secret} {exam}")))
        for student in tqdm(students, unit="student", delay=0.5)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    # The first exam in a folder has the plain file names, and later ones add their own.
    ending, numbers = "", count(1)
    while any(_is_other_exam(path, exam) for path in _exam_files(folder, ending)):
        ending = "-" + re.sub(r"\W+", "-", exam)
        if (number := next(numbers)) > 1:
            ending += f"-{number}"
    paths = _exam_files(folder, ending)
    for path, is_key in zip(paths, [False, True]):
        _write_page(path, "worksheets.html", sheets=sheets, exam=exam, is_key=is_key)
    return paths


def _exam_files(folder: Path, ending: str) -> list[Path]:
    return [folder / f"worksheets{ending}.html", folder / f"keys{ending}.html"]


def _is_other_exam(path: Path, exam: str) -> bool:
    titles = [f"<title>{kind}: {escape(exam)}</title>" for kind in ("Worksheets", "Answer keys")]
    return path.exists() and not any(title.encode() in path.read_bytes() for title in titles)


def _section(assignment: Any, results: list[Any]) -> dict[str, Any]:
    scores = [result.score for result in results if result.score is not None]
    tenths = Counter(min(9, int(10 * score / (assignment.max_score or 1))) for score in scores)
    mistakes = []
    for name, students in Counter(name for one in results for name in one.mistakes).most_common():
        notes = [result.mistakes[name] for result in results if name in result.mistakes]
        smallest = min(notes, key=lambda note: len(note["maze"] or note.get("message", "")))
        words = describe_mistake(name) or smallest.get("message", "")
        mistakes.append((name, words, students, smallest["maze"] and parse(smallest["maze"])))
    return {
        "name": assignment.name,
        "max_score": assignment.max_score,
        "results": results,
        "statuses": Counter(result.status for result in results),
        "median": median(scores) if scores else None,
        "tenths": [tenths[tenth] for tenth in range(10)],
        "mistakes": mistakes,
    }


def _write_page(path: Path, template: str, **facts: Any) -> None:
    """Fill in a template, in which every name stays text."""
    templates = Environment(loader=PackageLoader("mazelib.course"), autoescape=True)
    write_text(path, templates.get_template(template).render(**facts))
