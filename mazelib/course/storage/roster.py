"""Read a class list, and add its students to nbgrader's gradebook."""

import re
from typing import TYPE_CHECKING, NamedTuple

from ...core.maze import MazeError
from ...formats.files import PathLike
from ..personal import plain_id
from .tables import ID_HEADINGS, Table, TableRow, read_table

if TYPE_CHECKING:  # paper exams work without nbgrader
    from nbgrader import api

MAX_STUDENTS = 5000
NAME_HEADINGS = ["name", "fullname", "student", "studentname", "姓名", "firstname", "givenname"]
FIRST_NAME_HEADINGS = ["firstname", "givenname", "name"]
SURNAME_HEADINGS = ["lastname", "surname", "familyname"]
_WORKSHEET_NAME_COLUMN = 1  # in every language
_CANVAS_TEST_STUDENT = {"Student, Test", "Test Student"}


class Student(NamedTuple):
    """One person on a roster."""

    id: str
    name: str = ""
    email: str = ""
    site_number: str = ""  # what Canvas or Moodle calls them in one assignment's download
    has_only_a_draft: bool = False  # in that assignment


def read_roster(path: PathLike, encoding: str | None = None) -> list[Student]:
    """Return the students of a CSV that has ids or email addresses, and perhaps names."""
    table = read_table(path, trim=True, encoding=encoding)
    students: dict[str, Student] = {}
    for row, student in students_of(table):
        where = f"{path}, line {row.line}"
        if any("\n" in text and table.delimiter in text for text in [student.id, student.name]):
            raise MazeError(f"{where}: a quote is not closed on this line.")
        if not student.id:
            raise MazeError(f"{where}: {student.name or 'this student'} has no id.")
        if any(extra.strip() for extra in row.fields[len(table.headings) :]):
            raise MazeError(f"{where} has more fields than headings. Quote a name with a comma.")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id):
            raise MazeError(f"{where}: Excel has rounded the id {student.id}. Format it as text.")
        if plain_id(student.id) in students:
            raise MazeError(f"{where}: the id {student.id!r} is there twice.")
        students[plain_id(student.id)] = student._replace(name=" ".join(student.name.split()))
        if len(students) > MAX_STUDENTS:
            raise MazeError(f"{path} lists more than {MAX_STUDENTS:,} students.")
    if not students:
        raise MazeError(f"{path} lists no students.")
    return list(students.values())


def students_of(table: Table) -> list[tuple[TableRow, Student]]:
    """Return each row that describes a student, with that student."""
    id_column, email_column = table.column(*ID_HEADINGS), table.email_column
    name_columns = [table.column(*FIRST_NAME_HEADINGS), table.column(*SURNAME_HEADINGS)]
    if None in name_columns:
        name_columns = [table.column(*NAME_HEADINGS, *SURNAME_HEADINGS)]
    if table.is_worksheet:  # in another language, its first column may be headed ID
        id_column = table.column("idnumber", "username")
        if name_columns == [None] and email_column != _WORKSHEET_NAME_COLUMN:
            name_columns = [_WORKSHEET_NAME_COLUMN]
    is_id_optional = id_column in (None, table.column("idnumber"))  # as Moodle's is
    found = []
    for row in table.rows:
        name = " ".join(map(row.get, name_columns)).replace("\xa0", " ").strip()
        student_id = re.sub(r"^(\d+)\.0$", r"\1", row.get(id_column))  # as pandas writes 12
        if table.is_canvas and not student_id and name in ("", "Points Possible"):
            continue
        if (table.is_canvas and name in _CANVAS_TEST_STUDENT) or row.fields == table.headings:
            continue
        if is_id_optional and not student_id:
            student_id = row.get(email_column)
        number = table.participant(row) if table.is_worksheet else ""
        student = Student(student_id, name, row.get(email_column), number, table.is_draft(row))
        found.append((row, student))
    return found


def enroll(gradebook: "api.Gradebook", students: list[Student]) -> None:
    """Add students to nbgrader's gradebook. Someone with a known id or email is updated."""
    known = {plain_id(entry.email): entry for entry in gradebook.students if entry.email}
    known |= {plain_id(entry.id): entry for entry in gradebook.students}
    for student in students:
        if existing := known.get(plain_id(student.id)) or known.get(plain_id(student.email)):
            student = student._replace(
                id=existing.id, name=student.name or from_gradebook(existing).name
            )
        # Formgrader shows "last, first". A first name that followed a comma keeps its space, from
        # which `from_gradebook` knows to write the name in that order again.
        name = student.name or student.id
        if ", " in name:
            last, _, first = name.partition(",")
        else:
            first, _, last = name.rpartition(" ")
        details = {"email": student.email, "lms_user_id": student.site_number}
        given = {key: value for key, value in details.items() if value}
        gradebook.update_or_create_student(student.id, first_name=first, last_name=last, **given)


def from_gradebook(entry: "api.Student") -> Student:
    """Return a student of nbgrader's gradebook, with the name as the roster gave it."""
    first, last = entry.first_name or "", entry.last_name or ""
    name = f"{last},{first}" if first.startswith(" ") else f"{first} {last}".strip()
    return Student(entry.id, name, entry.email or "")
