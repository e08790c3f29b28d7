"""The instructor's pages: the report on a class, and worksheets for a paper exam."""

import re
from collections import Counter
from itertools import count, groupby
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, PackageLoader
from markupsafe import escape
from tqdm import tqdm

from ..core.maze import Maze
from ..formats.files import write_text
from ..formats.reading import parse
from ..trace.solving import solve
from .marks import describe_mistake
from .personal import student_maze
from .roster import Student

if TYPE_CHECKING:  # paper exams work without nbgrader
    from .scores import Result

BARS = 10  # in the histogram of scores


class MistakeRow(NamedTuple):
    """One mistake in the report, with its smallest example."""

    name: str
    students: int
    words: str
    maze: Maze | None


class Section:
    """What the report says about one assignment."""

    def __init__(self, results: list["Result"]) -> None:
        self.results = results
        self.name, self.max_score = results[0].assignment, results[0].max_score
        self.statuses = Counter(result.status for result in results)
        scores = [result.score for result in results if result.score is not None]
        self.median = median(scores) if scores else None
        self.histogram = [0] * BARS
        for score in scores:
            self.histogram[min(BARS - 1, int(BARS * score / (self.max_score or 1)))] += 1
        self.mistakes = []
        for name, students in Counter(n for one in results for n in one.mistakes).most_common():
            notes = [result.mistakes[name] for result in results if name in result.mistakes]
            smallest = min(notes, key=lambda note: len(note.maze or note.message))
            words = describe_mistake(name) or smallest.message
            maze = parse(smallest.maze) if smallest.maze else None
            self.mistakes.append(MistakeRow(name, students, words, maze))


def write_report(path: Path, results: list["Result"]) -> None:
    """Write each assignment's spread of scores, its mistakes, and who needs a look by hand."""
    groups = groupby(results, key=lambda result: result.assignment)
    _write_page(path, "report.html", sections=[Section(list(group)) for _, group in groups])


def write_worksheets(students: list[Student], secret: str, exam: str, folder: Path) -> list[Path]:
    """Write a page for each student, and the answer keys in a file apart. Give the two paths."""
    sheets = [
        (student, solve(student_maze(student.id, f"{secret} {exam}")))
        for student in tqdm(students, "Mazes", unit="student", delay=0.5)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    # The first exam in a folder has the plain file names, and later ones add their own.
    ending, name = "", re.sub(r"\W+", "-", exam)
    for number in count(1):
        worksheets, keys = folder / f"worksheets{ending}.html", folder / f"keys{ending}.html"
        if not _is_other_exam(worksheets, exam) and not _is_other_exam(keys, exam):
            break
        ending = f"-{name}" if number == 1 else f"-{name}-{number}"
    _write_page(worksheets, "worksheets.html", sheets=sheets, exam=exam, is_key=False)
    _write_page(keys, "worksheets.html", sheets=sheets, exam=exam, is_key=True)
    return [worksheets, keys]


def _is_other_exam(path: Path, exam: str) -> bool:
    titles = [f"<title>{kind}: {escape(exam)}</title>" for kind in ("Worksheets", "Answer keys")]
    return path.exists() and not any(title.encode() in path.read_bytes() for title in titles)


def _write_page(path: Path, template: str, **facts: Any) -> None:
    """Fill in a template, in which every name stays text."""
    templates = Environment(loader=PackageLoader("mazelib.course"), autoescape=True)
    write_text(path, templates.get_template(template).render(**facts))
