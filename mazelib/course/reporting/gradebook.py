"""Fill our marks into a Canvas gradebook export or a Moodle grading worksheet."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ...core.maze import MazeError
from ...formats.spreadsheets import write_csv
from ...trace.words import pluralize
from ..personal import plain_id
from ..storage.roster import Student, students_of
from ..storage.tables import Table, TableRow, alphanumeric, read_table
from .scores import Result, Status

_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)")
_CANVAS_NUMBER = re.compile(r"(?P<whole>\d{1,3}([,.'\s]\d{3})+|\d+)([.,](?P<part>\d{1,2}))?")
_MOODLE_NUMBER = re.compile(r"\d+([.,]\d+)?")
SECOND_IMPORT = (
    "To import a second time, download the worksheet afresh and fill that in. Then tick Moodle's "
    "box that allows updating records that have been modified more recently."
)
UNMARKED = "Still to be marked by hand, so left as it was (--partial enters the marks so far)"


class Column(NamedTuple):
    """The column for an assignment's grades."""

    number: int
    maximum: float  # 0 if the file does not say
    decimal_mark: str


def fill(
    export: Path,
    save: Path,
    results: list[Result],
    titles: list[str],
    partial: bool = False,
    encoding: str | None = None,
) -> list[str]:
    """Save a copy of the site's file with our marks in it. Return a few lines on what is left.

    With `partial`, an answer that has not been marked by hand yet counts as 0.
    """
    table = read_table(export, encoding=encoding)
    if table.is_canvas:
        column = _canvas_column(table, titles)
    elif table.is_worksheet:
        column = _moodle_column(table)
    else:
        raise MazeError(f"{export} is neither a Canvas gradebook nor a Moodle grading worksheet.")
    if table.is_canvas and save.exists() and save.samefile(export):
        raise MazeError(f"{save} would lose its other assignments. Give --save another name.")
    for row in table.rows:
        if any(row.fields[len(table.headings) :]):
            raise MazeError(f"{export}, line {row.line} has more fields than headings.")
    out_of = results[0].max_score if results else 0
    scale = column.maximum / out_of if column.maximum and out_of else 1

    handed_in = [result for result in results if result.status is not Status.NOT_HANDED_IN]
    by_line = _match(table, column, handed_in)
    filled, listed = _enter_grades(table, column, by_line, scale, partial)
    for result in handed_in:
        if result not in by_line.values():
            listed[f"Could not be matched to a row of {export.name}"].append(result.student)

    write_csv(save, _rows_to_save(table, column), table.delimiter)
    lines = [f"Wrote {save}, with {pluralize(filled, 'grade')} in {table.headings[column.number]}."]
    if scale != 1:
        lines.append(f"Scaled from {out_of:g} points to the site's {column.maximum:g}.")
    for reason, students in listed.items():
        names = "; ".join(f"{student.name} ({student.id})" for student in students)
        lines.append(f"{reason}: {names}")
    return [*lines, SECOND_IMPORT] if table.is_worksheet else lines


def _enter_grades(
    table: Table, column: Column, by_line: dict[int, Result], scale: float, partial: bool
) -> tuple[int, defaultdict[str, list[Student]]]:
    """Enter the grades. Return their number, and the students to mention for each reason."""
    filled = 0
    listed: defaultdict[str, list[Student]] = defaultdict(list)
    can_change = table.column("gradecanbechanged")
    for row, student in students_of(table):
        result = by_line.get(row.line)
        if result is None:
            listed["No work found, so left as it was"].append(student)
            continue
        who = student if list(by_line.values()).count(result) > 1 else result.student  # in a team
        if result.score is None:
            listed["Not graded, so left as it was"].append(who)
        elif row.get(column.number).upper() in ("EX", "N/A") or row.get(can_change) == "No":
            listed["Excused, locked or not assigned on the site, so left as it was"].append(who)
        elif result.needs_hand_mark and not partial:
            listed[UNMARKED].append(who)
        else:
            grade = round(result.score * scale, 2)
            if table.is_worksheet and grade > column.maximum:
                grade = column.maximum
                listed["Cut to the maximum, since Moodle skips a higher grade"].append(who)
            text = f"{grade:.2f}".rstrip("0").rstrip(".")
            row.set(column.number, text.replace(".", column.decimal_mark))
            filled += 1
            if result.needs_hand_mark:
                listed["Filled in, but still to be marked by hand"].append(who)
            if table.is_worksheet and re.search(r"\blate\b", row.get(table.column("status"))):
                listed["Filled in, but handed in late"].append(who)
            if table.is_draft(row):
                listed["Filled in, but only a draft, which was never submitted"].append(who)
    return filled, listed


def _rows_to_save(table: Table, column: Column) -> list[list[str]]:
    """Return the rows of the filled file.

    For Canvas, the columns of other assignments are left out, or newer marks would be reverted.
    """
    rows = [table.headings, *(row.fields for row in table.rows)]
    if not table.is_canvas:
        return rows
    is_assignment = [bool(_CANVAS_ASSIGNMENT.fullmatch(text.strip())) for text in table.headings]
    first = is_assignment.index(True)
    names = ["student", "id", "sisuserid", "sisloginid", "section"]
    people = [number for name in names if (number := table.column(name)) is not None]
    kept = sorted({*range(first), *people, column.number})
    return [[fields[number] if number < len(fields) else "" for number in kept] for fields in rows]


def _canvas_column(table: Table, titles: list[str]) -> Column:
    """Return the column whose heading is one of the titles, or else holds the first title."""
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
    text = next((field for field in others if re.search(r"\d", field)), "0")
    if not (maximum := _CANVAS_NUMBER.fullmatch(text)):
        raise MazeError(f"Cannot read the points possible, {text!r}. Write them as in 1000.00.")
    value = float(re.sub(r"\D", "", maximum["whole"]) + "." + (maximum["part"] or "0"))
    has_comma = text[len(maximum["whole"]) :].startswith(",") or "." in maximum["whole"]
    return Column(numbers[0], value, "," if has_comma else ".")


def _moodle_column(table: Table) -> Column:
    """Return the column for the grades in a Moodle worksheet.

    In any language, it comes before the maximum: the last column with one number in every row.
    """
    grade, maximum = table.column("grade"), table.column("maximumgrade")
    candidates = range(1, len(table.headings)) if maximum is None else [maximum]
    for number in reversed(candidates):
        values = {row.get(number) for row in table.rows}
        if len(values) == 1 and _MOODLE_NUMBER.fullmatch(text := values.pop()):
            place = number - 1 if grade is None else grade
            return Column(place, float(text.replace(",", ".")), "," if "," in text else ".")
    raise MazeError("Every row needs the same number as its maximum grade. A scale will not do.")


def _match(table: Table, column: Column, results: list[Result]) -> dict[int, Result]:
    """Return the result for each row's line, found by the download's number, id or email."""
    by_id = {}
    for result in results:
        if not result.student.site_number:
            by_id[plain_id(result.student.email or result.student.id)] = result
            by_id[plain_id(result.student.id)] = result
    students = students_of(table)
    namesakes = Counter(alphanumeric(student.name) for _, student in students)
    sis_columns = [table.column("sisuserid"), table.column("sisloginid")]
    by_line: dict[int, Result] = {}
    for result in results:
        for row in _rows_by_number(table, column, students, result):
            by_line.setdefault(row.line, result)
    for row, student in students:
        keys = [student.id, student.email, *map(row.get, sis_columns)]
        if namesakes[alphanumeric(student.name)] == 1:  # on Moodle, a name can serve as the id
            keys += [student.name, student.name.replace("'", "")]
        found = next((by_id[key] for key in map(plain_id, keys) if key in by_id), None)
        if found and found not in by_line.values():
            by_line.setdefault(row.line, found)
    return by_line


def _rows_by_number(
    table: Table, column: Column, students: list[tuple[TableRow, Student]], result: Result
) -> list[TableRow]:
    """Return the row of the student who made the upload, or the rows of their team."""
    number = result.student.site_number
    own = [
        (row, student)
        for row, student in students
        if number and number == (student.site_number or student.id)
    ]
    if table.is_canvas or not number:
        return [row for row, _ in own[:1]]
    name = alphanumeric(result.site_name or result.student.name)
    if named := [row for row, student in own if sorted(alphanumeric(student.name)) == sorted(name)]:
        return named[:1]
    if team := _team_rows(table, column, [row for row, _ in students], name):
        return team if name else []
    return [row for row, student in own[:1] if not result.site_name or not student.name]


def _team_rows(table: Table, column: Column, rows: list[TableRow], team: str) -> list[TableRow]:
    """Return the rows of a team's members. Its folder has a number that may be any student's."""
    group = table.column("group")
    columns = range(2, column.number) if group is None else [group]
    return [row for row in rows if team in (alphanumeric(row.get(number)) for number in columns)]
