"""Fill our marks into a Canvas gradebook export or a Moodle grading worksheet."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ..core.maze import MazeError
from ..formats.files import replacing
from ..trace.words import pluralize
from .personal import plain_id
from .roster import Student, students_of
from .scores import Result, Status
from .tables import Table, alphanumeric, read_table

_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")


class Column(NamedTuple):
    """Where an assignment's grades go, and its maximum as the site writes it."""

    number: int
    maximum: str


def fill(export: Path, save: Path, results: list[Result], titles: list[str]) -> list[str]:
    """Save a copy of the site's file with our marks in it. Give a few lines on what is left."""
    table = read_table(export)
    if table.is_canvas:
        column = _canvas_column(table, titles)
    elif table.is_worksheet:
        column = _moodle_column(table)
    else:
        raise MazeError(f"{export} is neither a Canvas gradebook nor a Moodle grading worksheet.")
    for row in table.rows:
        if any(row.fields[len(table.headings) :]):
            raise MazeError(f"{export}, line {row.line} has more fields than headings.")
    out_of = results[0].max_score if results else 0
    site_maximum = float(column.maximum.replace(",", ".") or 0)
    scale = site_maximum / out_of if site_maximum and out_of else 1

    handed_in = [result for result in results if result.status is not Status.NOT_HANDED_IN]
    by_line = _match(table, handed_in)
    filled, listed = _enter_grades(table, column, by_line, scale)
    for result in handed_in:
        if result not in by_line.values():
            listed[f"Could not be matched to a row of {export.name}"].append(result.student)

    # Both sites skip the byte order mark, and Excel needs it.
    with replacing(save) as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        rows = [table.headings, *(row.fields for row in table.rows)]
        csv.writer(stream, delimiter=table.delimiter).writerows(rows)
    lines = [f"Wrote {save}, with {pluralize(filled, 'grade')} in {table.headings[column.number]}."]
    if scale != 1:
        lines.append(f"Scaled from {out_of:g} points to the site's {site_maximum:g}.")
    for reason, students in listed.items():
        lines.append(f"{reason}: " + "; ".join(f"{one.name} ({one.id})" for one in students))
    return lines


def _enter_grades(
    table: Table, column: Column, by_line: dict[int, Result], scale: float
) -> tuple[int, defaultdict[str, list[Student]]]:
    """Change the table. Give the number of grades, and the students to list, by the reason."""
    filled = 0
    listed: defaultdict[str, list[Student]] = defaultdict(list)
    can_change = table.column("gradecanbechanged")
    for row, student in students_of(table):
        result = by_line.get(row.line)
        if result is None:
            listed["No work found, so left as it was"].append(student)
        elif result.score is None:
            listed["Not graded, so left as it was"].append(result.student)
        elif row.get(column.number).upper() == "EX" or row.get(can_change) == "No":
            listed["Excused or locked on the site, so left as it was"].append(result.student)
        else:
            grade = f"{round(result.score * scale, 2):g}"
            if "," in column.maximum:  # the site writes a decimal comma
                grade = grade.replace(".", ",")
            row.set(column.number, grade)
            filled += 1
            if result.needs_hand_mark:
                listed["Filled in, but still to be marked by hand"].append(result.student)
            if table.is_worksheet and re.search(r"\blate\b", row.get(table.column("status"))):
                listed["Filled in, but handed in late"].append(result.student)
    return filled, listed


def _canvas_column(table: Table, titles: list[str]) -> Column:
    """The one assignment whose heading is one of the titles or, failing that, holds the first."""
    wanted = set(map(alphanumeric, titles))
    words = re.compile(r"\b" + r"\W*".join(re.findall(r"[^\W_]+", titles[0])) + r"\b", re.I)
    headings, exact, partial = [], [], []
    for number, heading in enumerate(table.headings):
        if match := _CANVAS_ASSIGNMENT.fullmatch(heading.strip()):
            headings.append(heading)
            if alphanumeric(heading) in wanted or alphanumeric(match["title"]) in wanted:
                exact.append(number)
            elif words.search(match["title"].replace("_", " ")):
                partial.append(number)
    numbers = exact or partial
    if len(numbers) != 1:
        raise MazeError(
            f"Cannot tell which column is {titles[0]}. Name it with --column. "
            f"The export's assignments are: {'; '.join(headings) or 'none'}."
        )
    # The row "Points Possible" is the one without an id that holds a number.
    others = [row.get(numbers[0]) for row in table.rows if not row.get(table.column("id"))]
    return Column(numbers[0], next(filter(_NUMBER.fullmatch, others), ""))


def _moodle_column(table: Table) -> Column:
    """The column headed Grade. In any language it precedes the last one that has one number."""
    grade, maximum = table.column("grade"), table.column("maximumgrade")
    candidates = range(1, len(table.headings)) if maximum is None else [maximum]
    for number in reversed(candidates):
        values = {row.get(number) for row in table.rows}
        if len(values) == 1 and _NUMBER.fullmatch(value := values.pop()):
            return Column(number - 1 if grade is None else grade, value)
    raise MazeError("Every row needs the same number as its maximum grade. A scale will not do.")


def _match(table: Table, results: list[Result]) -> dict[int, Result]:
    """Each row's result, by the row's line: by the download's number, or else by id or email."""
    by_number, by_id = {}, {}
    for one in results:
        if one.student.site_number:
            by_number[one.student.site_number] = one
        else:
            by_id[plain_id(one.student.email or one.student.id)] = one
            by_id[plain_id(one.student.id)] = one
    students = students_of(table)
    namesakes = Counter(alphanumeric(student.name) for _, student in students)
    sis_columns = [table.column("sisuserid"), table.column("sisloginid")]
    by_line: dict[int, Result] = {}
    for row, student in students:
        keys = [student.id, student.email, *map(row.get, sis_columns)]
        if namesakes[alphanumeric(student.name)] == 1:  # on Moodle, a name can serve as the id
            keys += [student.name, student.name.replace("'", "")]
        result = by_number.get(student.site_number or student.id)
        result = result or next((by_id[key] for key in map(plain_id, keys) if key in by_id), None)
        if result and result not in by_line.values():
            by_line[row.line] = result
    return by_line
