"""Fill our marks into a Canvas gradebook export or a Moodle grading worksheet."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ..formats.files import write_text
from ..maze import MazeError
from ..words import pluralize
from .personal import plain_id
from .results import Result
from .roster import Student, students_of
from .tables import Row, Table, letters, read_table

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_NUMBER = re.compile(r"\d+([.,]\d+)?")


class Column(NamedTuple):
    """Where an assignment's grades go, and its maximum as the site writes it."""

    number: int
    maximum: str


def fill(
    export: Path, save: Path, results: list[Result], out_of: float, titles: list[str]
) -> list[str]:
    """Save a copy of the site's file with our marks in it. Give a few lines on what is left."""
    table = read_table(export)
    if table.is_canvas:
        column = _canvas_column(table, titles)
    elif table.is_worksheet:
        column = _moodle_column(table)
    else:
        raise MazeError(f"{export} is neither a Canvas gradebook nor a Moodle grading worksheet.")
    if ragged := [row.line for row in table.rows if any(row.fields[len(table.headings) :])]:
        raise MazeError(f"{export}, line {ragged[0]} has more fields than headings.")
    site_maximum = float(column.maximum.replace(",", ".") or 0)
    scale = site_maximum / out_of if site_maximum and out_of else 1

    handed_in = [result for result in results if result.status != "not handed in"]
    pairs = _match(table, handed_in)
    left: dict[str, list[str]] = {}

    def leave(why: str, who: Result | Student) -> None:
        student_id = who.student_id if isinstance(who, Result) else who.id
        left.setdefault(why, []).append(f"{who.name} ({student_id})")

    filled, can_change = 0, table.column("gradecanbechanged")
    for row, student in students_of(table):
        result = pairs.get(row.line)
        if result is None:
            leave("No work found, so left as it was", student)
        elif result.score is None:
            leave("Not graded, so left as it was", result)
        elif row.get(column.number).upper() == "EX" or row.get(can_change) == "No":
            leave("Excused or locked on the site, so left as it was", result)
        else:
            grade = f"{round(result.score * scale, 2):g}"
            row.fields += [""] * (column.number + 1 - len(row.fields))
            row.fields[column.number] = grade.replace(".", ",") if "," in column.maximum else grade
            filled += 1
            if result.unmarked:
                leave("Filled in, but still to be marked by hand", result)
            if table.is_worksheet and re.search(r"\blate\b", row.get(table.column("status"))):
                leave("Filled in, but handed in late", result)
    for result in handed_in:
        if result not in pairs.values():
            leave(f"Could not be matched to a row of {export.name}", result)

    text = io.StringIO()
    rows = [table.headings, *(row.fields for row in table.rows)]
    csv.writer(text, delimiter=table.delimiter).writerows(rows)
    write_text(save, "\ufeff" + text.getvalue())  # both sites skip the mark, and Excel needs it
    lines = [f"Wrote {save}, with {pluralize(filled, 'grade')} in {table.headings[column.number]}."]
    if scale != 1:
        lines.append(f"Scaled from {out_of:g} points to the site's {site_maximum:g}.")
    return lines + [f"{why}: {'; '.join(who)}" for why, who in left.items()]


def _canvas_column(table: Table, titles: list[str]) -> Column:
    """The one assignment whose heading is one of the titles or, failing that, holds the first."""
    found = {n: _CANVAS_ASSIGNMENT.fullmatch(text.strip()) for n, text in enumerate(table.headings)}
    assignments = {number: match for number, match in found.items() if match}
    wanted = set(map(letters, titles))
    numbers = [
        n for n, match in assignments.items() if {letters(match[0]), letters(match[1])} & wanted
    ]
    words = re.compile(
        r"\b" + r"\W*".join(re.findall(r"[^\W_]+", titles[0])) + r"\b", re.IGNORECASE
    )
    numbers = numbers or [
        n for n, match in assignments.items() if words.search(match[1].replace("_", " "))
    ]
    if len(numbers) != 1:
        headings = "; ".join(match[0] for match in assignments.values()) or "none"
        raise MazeError(
            f"Cannot tell which column is {titles[0]}. Name it with --column. "
            f"The export's assignments are: {headings}."
        )
    # The row "Points Possible" is the one without an id that holds a number.
    others = [row.get(numbers[0]) for row in table.rows if not row.get(table.column("id"))]
    return Column(numbers[0], next(filter(_NUMBER.fullmatch, others), ""))


def _moodle_column(table: Table) -> Column:
    """In every language, Grade stands before the last column with one number in all its rows."""
    grade = table.column("grade")
    for number in reversed(range(1, len(table.headings))) if grade is None else [grade + 1]:
        values = {row.get(number) for row in table.rows}
        if len(values) == 1 and _NUMBER.fullmatch(maximum := values.pop()):
            return Column(number - 1, maximum)
    raise MazeError("The worksheet needs one number as every row's maximum grade, not a scale.")


def _match(table: Table, results: list[Result]) -> dict[int, Result]:
    """Each row's result, by the row's line: by the download's number, or else by id or email."""
    students = students_of(table)
    namesakes = Counter(letters(student.name) for _, student in students)
    by_number = {result.site_number: result for result in results if result.site_number}
    by_id = {
        plain_id(key): result
        for result in results
        if not result.site_number
        for key in [result.email or result.student_id, result.student_id]
    }
    pairs: dict[int, Result] = {}
    for row, student in students:
        keys = [student.id, student.email, *_sis_ids(table, row)]
        if namesakes[letters(student.name)] == 1:  # without a roster, a name is the id on Moodle
            keys += [student.name, student.name.replace("'", "")]
        result = by_number.get(student.site_number or student.id)
        result = result or next((by_id[key] for key in map(plain_id, keys) if key in by_id), None)
        if result and result not in pairs.values():
            pairs[row.line] = result
    return pairs


def _sis_ids(table: Table, row: Row) -> list[str]:
    return [row.get(table.column(name)) for name in ("sisuserid", "sisloginid")]
