"""Grids with something between the cells: CSV, rows of numbers, and arrays pasted from code."""

import csv
import re
from functools import lru_cache
from string import ascii_uppercase
from unicodedata import normalize

import numpy as np

from ..core.maze import WALL, Grid, MazeError, border_openings, check_side
from .characters import fill_rows
from .legends import NUMBERS, choose_legend, read_symbols
from .lines import MAX_GAPS, Hints, TextLine, refuse_gaps

MAX_CELL_LENGTH = 32  # NumPy writes 25 characters for a cell
MAX_OTHER_BRACKETS = 20  # those that close a declaration, and not a row
MAX_LABELS = len(ascii_uppercase)  # a heading is compared only as far as column Z
_NUMBERS = [str(number) for number in range(MAX_LABELS + 1)]
_NUMBERINGS = [_NUMBERS[:-1], _NUMBERS[1:], list(ascii_uppercase)]
_WHOLE_ROW = re.compile(r"[^,;\t]{2,}")
_NESTED = re.compile(r"[\[{(]\s*(?=[\[{(]\s*[^\s\[\]{}()])")  # the bracket before the first row's
_STRING = re.compile(r"'([^'\n]*)'|\"([^\"\n]*)\"")
_COMMENT = re.compile(_STRING.pattern + r"|/\*(?s:.*?)(?:\*/|\Z)|//.*|#(?<!\S#) ?[A-Za-z].*")
_ROW_OR_BRACKET = re.compile(r"[\[{(]([^\[\]{}()]*+)[\]})]|[^\s,]")


def unwrap_code(lines: list[TextLine]) -> list[TextLine]:
    """Return the rows inside an array from C, Java, JSON or Python."""
    text = "\n".join(line.text for line in lines)
    if not any(bracket in text for bracket in "[{("):
        return lines
    check_side(text.count("]") + text.count("}") - MAX_OTHER_BRACKETS, "rows")
    if "/" in text or "#" in text:
        text = _COMMENT.sub(_blank_comment, text)
    if not (opening := _NESTED.search(text)):  # then each row is a line of its own
        inside = [re.sub(r"^.*=|[\[\]{}()]|[;,\s]{1,9}$", "", part) for part in text.split("\n")]
        return [line.with_text(row) for line, row in zip(lines, inside) if row.strip(" ;,\t")]

    def error(at: int, why: str) -> MazeError:
        column = at - text.rfind("\n", 0, at) - 1
        return lines[text.count("\n", 0, at)].error(text[at], why, column)

    rows, index, counted = [], 0, 0
    for found in _ROW_OR_BRACKET.finditer(text, opening.end()):
        if found[1] is None:
            break
        index, counted = index + text.count("\n", counted, found.start()), found.start()
        rows.append(lines[index].with_text(found[1].replace("\n", " ")))
    else:
        raise error(opening.start(), "is never closed. Is the text cut short?")
    if found[0] not in "]})" and not text.startswith("dtype", found.start()):
        raise error(found.start(), "stands outside any row. Is a bracket missing?")
    pair = re.compile(r"[\[{(]\s*(?:\d+\s*,|\d+ +\d|['\"].['\"][, ])")
    if extra := pair.search(text, 0, opening.start()) or pair.search(text, found.end()):
        why = "opens more cells beside the grid. Keep only the grid, and use start= and goal=."
        raise error(extra.start(), why)
    return rows


def _blank_comment(found: re.Match[str]) -> str:
    """Return spaces in place of a comment, so that errors name the right column."""
    return found[0] if found[0].startswith(("'", '"')) else re.sub(".", " ", found[0])


def unquote_rows(lines: list[TextLine]) -> list[TextLine]:
    """Return each string as a row, if the text is nothing but strings of several cells."""
    rows = []
    for line in lines:
        strings = [single or double for single, double in _STRING.findall(line.text)]
        has_cells = any(re.fullmatch(r".?|\d[.,]\d*", string) for string in strings)
        if not strings or has_cells or _STRING.sub("", line.text).strip(" \t,;"):
            return lines
        rows += [line.with_text(string) for string in strings]
    return rows


def unwrap_column(lines: list[TextLine]) -> list[TextLine]:
    """Return the lines without empty columns, if one column of a sheet holds whole rows."""
    rows = [line.text.strip(",;") for line in lines]
    margins = {line.text.replace(row, "row") for line, row in zip(lines, rows)}
    if len(margins) == 1 and all(_WHOLE_ROW.fullmatch(row.strip() or row) for row in rows):
        return [line.with_text(row) for line, row in zip(lines, rows)]
    return lines


def read_table(lines: list[TextLine], hints: Hints, has_empty_row: bool) -> Grid:
    """Return the grid of rows that have commas, semicolons, tabs or spaces between the cells."""
    check_side(len(lines) - 1, "rows")  # one may hold the headings
    text = "".join(line.text.strip() for line in lines)
    delimiter = next((mark for mark in ",;\t" if mark in text), " ")
    refuse_gaps([line for line in lines if delimiter not in line.text])
    sheet, first = [_fields(line, delimiter) for line in lines], lines[0].number
    rows = _without_margins(sheet)
    has_margin = has_empty_row or rows != sheet
    lines, rows = _without_headings(lines, rows)
    empty_is_open = any("" in row for row in sheet) and not _has_open_symbol(rows, hints.wall)
    width = max(map(len, rows))
    if empty_is_open:
        rows = _with_open_cells(rows, sheet, first)
    lines = [_join(line, row) for line, row in zip(lines, rows)]
    legend = choose_legend(lines, hints.wall)
    grid = read_symbols(fill_rows(lines, legend) if empty_is_open else lines, legend, hints)
    if grid.shape[1] < width:
        raise MazeError("The last column has a heading but no cells. Fill it in, or delete it.")
    has_corners = (grid[np.ix_([0, -1], [0, -1])] == WALL).all()
    if empty_is_open and has_margin and (not has_corners or len(border_openings(grid)) > MAX_GAPS):
        raise MazeError(
            "An empty row or column at the edge may be open cells, or only a margin. "
            "Delete it, or write 0 in every open cell and 1 in every wall."
        )
    return grid


def _with_open_cells(rows: list[list[str]], sheet: list[list[str]], first: int) -> list[list[str]]:
    """Return the rows with a space in each empty cell. The sheet begins on the line `first`."""
    longest = max(range(len(sheet)), key=lambda row: len(sheet[row]))
    if len(sheet[longest]) > max(len(sheet[0]), len(sheet[-1])):
        raise MazeError(f"Line {first + longest} has more cells than the first and last rows.")
    return [[field or " " for field in row] or [" "] for row in rows]


def _has_open_symbol(rows: list[list[str]], wall: str | None) -> bool:
    """Return whether some field has a symbol for an open cell, so that empty ones are not open."""
    symbols = {field for row in rows for field in row}
    is_pacman = {"%", "P"} <= symbols  # there, . and o are food
    return not is_pacman and not symbols.isdisjoint(set("0.Oo□ ") - {wall})


def _without_margins(rows: list[list[str]]) -> list[list[str]]:
    """Return the rows without the empty columns on the left and on the right."""
    used = {col for row in rows for col, field in enumerate(row) if field}
    left, right = min(used, default=0), max(used, default=0)
    return [row[left : right + 1] for row in rows]


def _without_headings(
    lines: list[TextLine], rows: list[list[str]]
) -> tuple[list[TextLine], list[list[str]]]:
    """Return the lines and rows without a first row or column that only numbers the others."""
    labels = [field for field in rows[0] if field]
    has_corner = len(rows) > 1 and (rows[0][:1] == [""] or len(rows[0]) < len(rows[1]))
    has_heading = _is_heading(labels, rows[1:], has_corner and len(labels) > 1)
    if has_heading:
        lines, rows = lines[1:], rows[1:]
        if max(map(len, rows)) < len(labels):
            raise MazeError(f"Line {lines[0].number} is shorter than the heading above it.")
    rest = [row[1:] for row in rows]
    if _is_heading([row[0] for row in rows if row], rest, has_corner and has_heading):
        return lines, rest
    return lines, rows


def _fields(line: TextLine, delimiter: str) -> list[str]:
    """Return the symbol in each field of a line."""
    text = line.text.strip(" " if delimiter == "\t" else None)
    check_side(len(text) // MAX_CELL_LENGTH, "columns")
    quote = "'" if text.startswith("'") else '"'
    fields = next(csv.reader([text], delimiter=delimiter, quotechar=quote, skipinitialspace=True))
    check_side(len(fields) - 2, "columns")  # one may be the row's number, and one empty
    if len(fields) == 1 and fields[0].isalnum():  # nothing between the cells
        return list(fields[0])
    return list(map(_clean, fields))


@lru_cache
def _clean(field: str) -> str:
    """Return a field's symbol, so that `1.0`, `"1"` and ` 1 ` are all 1."""
    if field == " ":
        return field
    bare = normalize("NFKC", field).strip().strip("'\"").strip()
    return bare[0] if re.fullmatch(r"\d([.,]0*)?([eE]\+?0+)?", bare) else bare


def _is_heading(labels: list[str], rest: list[list[str]], has_corner: bool) -> bool:
    """Return whether these fields only number the rows or the columns, as 0 1 2 or A B C do."""
    is_numbering = any(labels[:MAX_LABELS] == numbering[: len(labels)] for numbering in _NUMBERINGS)
    if not is_numbering or not any(rest):
        return False
    if has_corner or not set(labels) <= NUMBERS.codes().keys():
        return True
    others = {field.upper() for row in rest for field in row}
    has_start = not others.isdisjoint(NUMBERS.starts)  # then a 2 among the labels is not the start
    if "2" in labels and not has_start and others.isdisjoint(NUMBERS.goals):
        raise MazeError(
            f"The numbers {','.join(labels)} at the edge may be a heading, or cells with the start "
            "among them. Delete the heading, or write S and G in place of 2 and 3."
        )
    return "2" in labels and has_start


def _join(line: TextLine, fields: list[str]) -> TextLine:
    """Return the line with one symbol for each field. Empty fields at its end are dropped."""
    while fields and not fields[-1]:
        fields.pop()
    if "" in fields or not fields:
        column = fields.index("") + 1 if fields else 1
        raise MazeError(
            f"Line {line.number}, column {column} is an empty cell. "
            "Fill it in: 0 is open and 1 is a wall."
        )
    if len(longest := max(fields, key=len)) > 1:
        raise line.error(longest, "is not a cell. Write 0 for open and 1 for a wall.")
    return line.with_text("".join(fields))
