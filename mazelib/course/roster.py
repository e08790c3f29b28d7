"""A class list, as Excel, Canvas or Moodle saves it."""

import csv
import io
import re
from itertools import islice
from typing import NamedTuple

from ..formats.decoding import decode
from ..formats.files import PathLike, read_file
from ..formats.reading import refuse_binary
from ..maze import MazeError
from .personal import plain_id

MAX_STUDENTS = 5000
ID_HEADINGS = [
    "id",
    "studentid",
    "studentnumber",
    "username",
    "idnumber",
    "userid",
    "login",
    "学号",
]
NAME_HEADINGS = [
    ["name", "fullname", "student", "studentname", "姓名", "firstname", "givenname"],
    ["lastname", "surname", "familyname"],
]


class Student(NamedTuple):
    """One line of a roster."""

    id: str
    name: str


def read_roster(path: PathLike) -> list[Student]:
    """The students of a CSV that has a column of ids, and perhaps one or two of names."""
    data = read_file(path)
    refuse_binary(data)
    if len(data) > 2000 * MAX_STUDENTS:
        raise MazeError(f"{path} is too large for a roster of up to {MAX_STUDENTS:,} students.")
    text = decode(data)
    try:
        tables = [
            list(csv.reader(io.StringIO(text, newline=""), delimiter=mark)) for mark in ",;\t"
        ]
    except csv.Error as error:
        raise MazeError(f"{path} cannot be read as CSV: {error}.") from None
    for rows in tables:
        for number, row in enumerate(islice(rows, 10), 1):
            headings = [re.sub(r"[\W_]", "", field).casefold() for field in row]
            if set(headings) & set(ID_HEADINGS):
                return _students(path, headings, rows[number:], number + 1)
    raise MazeError(
        f"{path} has no column headed id. Save it as CSV UTF-8, with the headings id,name."
    )


def _students(
    path: PathLike, headings: list[str], rows: list[list[str]], first: int
) -> list[Student]:
    def field(row: list[str], choices: list[str]) -> str:
        fields = dict(zip(headings, row))
        return fields.get(next((one for one in choices if one in headings), "?"), "").strip()

    students: dict[str, Student] = {}
    for number, row in enumerate(rows, first):
        name = " ".join(word for choices in NAME_HEADINGS for word in field(row, choices).split())
        student, where = Student(field(row, ID_HEADINGS), name), f"{path}, row {number}"
        if not "".join(row).strip() or (name, student.id) == ("Points Possible", ""):  # Canvas's
            continue
        if not student.id:
            raise MazeError(f"{where}: {name or 'this student'} has no id.")
        if any(extra.strip() for extra in row[len(headings) :]):
            raise MazeError(f"{where} has more fields than headings. Quote a name with a comma.")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id):
            raise MazeError(
                f"{where}: Excel has rounded the id to {student.id}. Format it as text."
            )
        if students.setdefault(plain_id(student.id), student) is not student:
            raise MazeError(f"{where}: the id {student.id!r} is there twice.")
    if not 0 < len(students) <= MAX_STUDENTS:
        raise MazeError(f"{path} lists {len(students):,} students. Give 1 to {MAX_STUDENTS:,}.")
    return list(students.values())
