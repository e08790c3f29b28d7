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
    from .scores import MistakeKind, Result

BARS = 10  # in the histogram of scores


class MistakeRow(NamedTuple):
    """One mistake in the report, with its smallest example."""

    students: int
    question: str
    summary: str
    example: str
    maze: Maze | None


class Section:
    """The part of the report on one assignment."""

    def __init__(self, results: list["Result"]) -> None:
        self.results = results
        self.name, self.max_score = results[0].assignment, results[0].max_score
        self.statuses = Counter(result.status for result in results)
        scores = [result.score for result in results if result.score is not None]
        self.median = median(scores) if scores else None
        self.histogram = [0] * BARS
        for score in scores:
            self.histogram[min(BARS - 1, int(BARS * score / (self.max_score or 1)))] += 1
        kinds = Counter(kind for result in results for kind in result.mistakes)
        self.mistakes = [_mistake_row(kind, results) for kind, _ in kinds.most_common()]


def _mistake_row(kind: "MistakeKind", results: list["Result"]) -> MistakeRow:
    """Return the row on one kind of mistake, with the smallest example in the class."""
    notes = [result.mistakes[kind] for result in results if kind in result.mistakes]
    smallest = min(notes, key=lambda note: len(note.maze or note.message))
    sentence = describe_mistake(smallest.mistake or "")
    summary = smallest.summary or sentence
    example = smallest.message.removeprefix(summary).removeprefix(sentence).strip()
    maze = parse(smallest.maze) if smallest.maze else None
    return MistakeRow(len(notes), kind.question, summary, example, maze)


def write_report(path: Path, results: list["Result"]) -> None:
    """Write the report: each assignment's scores, its mistakes, and the students to check."""
    groups = groupby(results, key=lambda result: result.assignment)
    sections = [Section(list(group)) for _, group in groups]
    write_text(path, template("report.html").render(sections=sections))


@cache
def template(name: str) -> Template:
    """Return the template of one of our pages. It escapes every value."""
    return Environment(loader=PackageLoader("mazelib.course"), autoescape=True).get_template(name)
