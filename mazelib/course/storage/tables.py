"""A table of people, as a spreadsheet, Canvas or Moodle saves it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from ...core.maze import MazeError
from ...formats.decoding import decode
from ...formats.files import PathLike, read_file
from ...formats.reading import refuse_binary
from ..personal import plain_id

MAX_BYTES = 10_000_000
MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"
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
EMAIL_HEADINGS = ["emailaddress", "email"]
_PARTICIPANT = re.compile(r"(?:\D{8,}|[^ -~]+ ?)(\d+)")
_MAXIMUM_GRADE = re.compile(r"\d+([.,]\d+)?")  # as a worksheet writes it in every row
_DRAFT = re.compile(r"(draft|entwurf|brouillon|borrador|bozza|rascunho|concept)\b|草稿", re.I)
_FIRST_GRADE_COLUMN = 3  # at the earliest: after the identifier, the name and the status
_DECORATION = re.compile(r"\s*(```|~~~).*|[\s:|-]*")  # a Markdown fence or rule, or nothing


@dataclass
class TableRow:
    """One record, and the line of the file on which it begins."""

    line: int
    fields: list[str]

    def get(self, column: int | None) -> str:
        """Return a field without spaces around it. It is empty where the row has no such column."""
        if column is None or column >= len(self.fields):
            return ""
        return self.fields[column].strip()

    def set(self, column: int, text: str) -> None:
        """Change a field, also in a row that was saved without its empty last fields."""
        self.fields += [""] * (column + 1 - len(self.fields))
        self.fields[column] = text


@dataclass
class Table:
    """The headings, and the rows below them that are not empty."""

    headings: list[str]
    rows: list[TableRow]
    delimiter: str

    def column(self, *names: str) -> int | None:
        """Return the index of the first of these headings that it has, in any case and spacing."""
        return next((self._columns[name] for name in names if name in self._columns), None)

    @cached_property
    def _columns(self) -> dict[str, int]:
        columns: dict[str, int] = {}
        for number, text in enumerate(self.headings):
            if not set(text.strip()) & set(DELIMITERS):  # "Student;ID" is two headings, not one
                columns.setdefault(alphanumeric(text), number)
        return columns

    def participant(self, row: TableRow) -> str:
        """Return the number in a worksheet's "Participant 77", in any language, or else ""."""
        match = _PARTICIPANT.fullmatch(row.get(self.column("identifier") or 0))
        return match[1] if match else ""

    @property
    def is_canvas(self) -> bool:
        """Whether the table is an export of Canvas's gradebook."""
        return None not in (self.column("id"), self.column("student", "sisloginid"))

    @property
    def is_worksheet(self) -> bool:
        """Whether the table is a Moodle grading worksheet. Its headings may be in any language."""
        if self.is_canvas or not self.rows or not self.participant(self.rows[0]):
            return False
        numbers = self.rows[0].fields[_FIRST_GRADE_COLUMN + 1 : -1]  # dates follow the maximum
        has_maximum = any(map(_MAXIMUM_GRADE.fullmatch, numbers))
        return self.column("identifier") is not None or (has_maximum and all(self.headings))

    def is_draft(self, row: TableRow) -> bool:
        """Return whether a worksheet's status says that the upload was never submitted."""
        status = self.column("status", "statut", "estado", "stato", "状态")
        return self.is_worksheet and bool(_DRAFT.match(row.get(status)))

    @property
    def email_column(self) -> int | None:
        """The column of email addresses, by its heading or, in a worksheet, its first value."""
        column = self.column(*EMAIL_HEADINGS)
        if column is None and self.is_worksheet:
            fields = enumerate(self.rows[0].fields)
            return next((number for number, text in fields if "@" in text), None)
        return column


def read_table(path: PathLike, trim: bool = False, encoding: str | None = None) -> Table:
    """Return the table in a CSV file. With `trim`, spaces before a field are dropped."""
    data = read_file(path)
    refuse_binary(data)
    if len(data) > MAX_BYTES:
        raise MazeError(f"{path} is too large for a class. The limit is {MAX_BYTES // 10**6} MB.")
    try:
        text = decode(data, encoding)
    except MazeError as error:
        raise MazeError(f"{path}: {error}") from None
    for delimiter in DELIMITERS:
        top = list(islice(_rows(path, text, delimiter, strict=False, trim=trim), MAX_TITLE_ROWS))
        for heading, first in pairwise([*top, TableRow(0, [])]):
            table = Table(heading.fields, [first], delimiter)
            if table.column(*ID_HEADINGS, *EMAIL_HEADINGS) is not None or table.is_worksheet:
                rows = _rows(path, text, delimiter, strict=True, trim=trim)
                table.rows = [row for row in rows if row.line > heading.line]
                return table
    raise MazeError(f"{path} has no column headed id or email. Save it as CSV, with such headings.")


def alphanumeric(text: str) -> str:
    """Return only the letters and digits of a string, in lower case.

    >>> alphanumeric("Zoë O'Neil")
    'zoëoneil'
    """
    return re.sub(r"[\W_]", "", plain_id(text))


def _rows(
    path: PathLike, text: str, delimiter: str, strict: bool, trim: bool
) -> Iterator[TableRow]:
    """Yield the rows that are not empty. Without `strict`, stop quietly at a bad quote."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=trim)
    line = 1
    try:
        for fields in reader:
            if fields and not _DECORATION.fullmatch("".join(fields)):
                yield TableRow(line, fields)
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            problem = "a quote is not closed, or has text after it"
            raise MazeError(f"{path}, line {line}: {problem}.") from None
