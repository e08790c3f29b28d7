"""The instructor's pages: the report on a class, and worksheets for a paper exam."""

from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

from tqdm import tqdm

from ..coach.checking.mistakes import MISTAKES
from ..formats.reading import parse
from ..trace.solving import solve
from .folder import database, read_key, write_page
from .personal import student_maze
from .roster import Student


def report(folder: Path) -> Path:
    """Write the spread of scores, the mistakes, and who needs a look by hand."""
    from nbgrader.api import Gradebook

    from .results import results

    read_key(folder)
    with Gradebook(database(folder), "mazes") as gradebook:
        sections = [
            _section(one, list(tqdm(results(folder, gradebook, one), one.name, delay=0.5)))
            for one in sorted(gradebook.assignments, key=lambda one: one.name)
        ]
    write_page(folder / "report.html", "report.html", sections=sections)
    return folder / "report.html"


def worksheets(students: list[Student], key: str, exam: str, folder: Path) -> list[Path]:
    """Write a page for each student, and the answer keys in a file apart."""
    sheets = [
        (student, solve(student_maze(student.id, f"{key} {exam}")))
        for student in tqdm(students, unit="student", delay=0.5)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / "worksheets.html", folder / "keys.html"]
    for path, is_key in zip(paths, [False, True]):
        write_page(path, "worksheets.html", sheets=sheets, exam=exam, is_key=is_key)
    return paths


def _section(assignment: Any, results: list[Any]) -> dict[str, Any]:
    scores = [result.score for result in results if result.score is not None]
    tenths = Counter(min(9, int(10 * score / (assignment.max_score or 1))) for score in scores)
    mistakes = []
    for name, students in Counter(name for one in results for name in one.mistakes).most_common():
        mazes = filter(None, (result.mistakes.get(name) for result in results))
        example = min(mazes, key=len, default=None)
        mistakes.append((name, MISTAKES[name].message, students, example and parse(example)))
    return {
        "name": assignment.name,
        "max_score": assignment.max_score,
        "results": results,
        "statuses": Counter(result.status for result in results),
        "median": median(scores) if scores else None,
        "tenths": [tenths[tenth] for tenth in range(10)],
        "mistakes": mistakes,
    }
