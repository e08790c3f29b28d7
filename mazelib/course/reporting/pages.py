"""The instructor's report on a class."""

from collections import Counter
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, PackageLoader, Template

from ...core.maze import Maze
from ...formats.files import write_text
from ...formats.reading import parse
from ..marks import describe_mistake

if TYPE_CHECKING:  # paper exams work without nbgrader
    from .scores import Result

BARS = 10  # in the histogram of scores


class MistakeRow(NamedTuple):
    """One mistake in the report, with its smallest example."""

    students: int
    question: str
    summary: str
    example: str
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
        for name, students in Counter(
            n for result in results for n in result.mistakes
        ).most_common():
            notes = [result.mistakes[name] for result in results if name in result.mistakes]
            smallest = min(notes, key=lambda note: len(note.maze or note.message))
            summary = smallest.summary or describe_mistake(smallest.mistake or "")
            sentence = describe_mistake(smallest.mistake or "")
            example = smallest.message.removeprefix(summary).removeprefix(sentence).strip()
            maze = parse(smallest.maze) if smallest.maze else None
            self.mistakes.append(MistakeRow(students, name.question, summary, example, maze))


def write_report(path: Path, results: list["Result"]) -> None:
    """Write each assignment's spread of scores, its mistakes, and who needs a look by hand."""
    groups = groupby(results, key=lambda result: result.assignment)
    sections = [Section(list(group)) for _, group in groups]
    write_text(path, template("report.html").render(sections=sections))


@cache
def template(name: str) -> Template:
    """Return one of our pages, in which every value stays text."""
    return Environment(loader=PackageLoader("mazelib.course"), autoescape=True).get_template(name)
