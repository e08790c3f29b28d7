"""Grids with something between the cells: CSV, rows of numbers, and arrays pasted from code."""

import csv
import re
from functools import lru_cache
from string import ascii_uppercase
from unicodedata import normalize

from ..maze import WALL, Grid, MazeError, check_side
from .legends import NUMBERS, choose_legend, count_gaps, read_symbols
from .lines import MAX_GAPS, Hints, Line

_NUMBERINGS = [list(map(str, range(26))), list(map(str, range(1, 27))), list(ascii_uppercase)]
_NESTED = re.compile(r"[\[{(]\s*(?=[\[{(]\s*[-\w'\"])")
_STRING = re.compile(r"'([^'\n]*)'|\"([^\"\n]*)\"")
_COMMENT = re.compile(_STRING.pattern + r"|(/\*(?s:.*?)(?:\*/|\Z)|//.*|#(?<!\S#) ?[A-Za-z].*)")
_ROW_OR_BRACKET = re.compile(r"[\[{(]([^\[\]{}()]*+)[\]})]|[^\s,]")


def unwrap_code(lines: list[Line]) -> list[Line]:
    """Find the rows inside an array from C, Java, JSON or Python."""
    text = "\n".join(line.text for line in lines)
    check_side(text.count("]") + text.count("}") - 20, "rows")  # a few close the declaration
    if "/" in text or "#" in text:
        text = _COMMENT.sub(
            lambda found: re.sub(".", " ", found[0]) if found[3] else found[0], text
        )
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
    pair = re.compile(r"[\[{(]\s*\d+\s*,")
    if extra := pair.search(text, 0, opening.start()) or pair.search(text, found.end()):
        why = "opens more numbers beside the grid. Keep only the grid, and use start= and goal=."
        raise error(extra.start(), why)
    return rows


def unquote_rows(lines: list[Line]) -> list[Line]:
    """Where the text is nothing but strings of several cells, each string is a row."""
    rows = []
    for line in lines:
        strings = [single or double for single, double in _STRING.findall(line.text)]
        has_cells = any(re.fullmatch(r".?|\d[.,]\d*", string) for string in strings)
        if not strings or has_cells or _STRING.sub("", line.text).strip(" \t,;"):
            return lines
        rows += [line.with_text(string) for string in strings]
    return rows


def read_table(lines: list[Line], hints: Hints, has_empty_row: bool) -> Grid:
    """Read rows of cells with commas, semicolons, tabs or spaces between them."""
    check_side(len(lines) - 1, "rows")  # one may hold the headings
    delimiter = next((mark for mark in ",;\t" if any(mark in n.text.strip() for n in lines)), " ")
    rows = [_fields(line, delimiter) for line in lines]
    is_printed = lines[0].text.lstrip().startswith("'")  # by Python, which adds no margin
    has_blanks = any("" in row for row in rows)
    width = max(map(len, rows))
    used = [col for col in range(width) if any(row[col : col + 1] > [""] for row in rows)] or [0]
    rows = [row[used[0] : used[-1] + 1] for row in rows]
    has_margin = has_empty_row or used[0] > 0 or used[-1] < width - 1

    has_corner = len(rows) > 1 and (rows[0][:1] == [""] or len(rows[0]) < len(rows[1]))
    labels = [field for field in rows[0] if field]
    if _is_heading(labels, rows[1:], has_corner and len(labels) > 1):
        lines, rows = lines[1:], rows[1:]
        if max(map(len, rows)) < len(labels):
            raise MazeError(f"Line {lines[0].number} is shorter than the heading above it.")
    else:
        has_corner = False
    if _is_heading([row[0] for row in rows if row], [row[1:] for row in rows], has_corner):
        rows = [row[1:] for row in rows]

    fields = {field for row in rows for field in row}
    blank_is_open = has_blanks and fields.isdisjoint(set("0.Oo□") - {hints.wall})
    width = max(map(len, rows)) if blank_is_open else 0
    lines = [_join(line, row, blank_is_open, width) for line, row in zip(lines, rows)]
    grid = read_symbols(lines, choose_legend(lines, hints.wall), hints)
    is_walled = grid[0, 0] == grid[-1, -1] == WALL and count_gaps(grid) <= MAX_GAPS
    if blank_is_open and has_margin and (is_printed or not is_walled):
        raise MazeError(
            "An empty row or column at the edge may be open cells, or only a margin. "
            "Delete it, or write 0 in every open cell and 1 in every wall."
        )
    return grid


def _fields(line: Line, delimiter: str) -> list[str]:
    text = line.text.strip(" " if delimiter == "\t" else None)
    check_side(len(text) // 32, "columns")  # NumPy writes 25 characters for a cell
    quote = "'" if text.startswith("'") else '"'
    fields = next(csv.reader([text], delimiter=delimiter, quotechar=quote, skipinitialspace=True))
    check_side(len(fields) - 2, "columns")  # one may be the row's number, and one empty
    if len(fields) == 1 and fields[0].isalnum():  # nothing between the cells
        return list(fields[0])
    return list(map(_clean, fields))


@lru_cache
def _clean(field: str) -> str:
    """`1.0`, `"1"` and ` 1 ` are all 1."""
    bare = normalize("NFKC", field).strip().strip("'\"").strip()
    return bare[0] if re.fullmatch(r"\d([.,]0*)?([eE]\+?0+)?", bare) else bare


def _is_heading(labels: list[str], rest: list[list[str]], has_corner: bool) -> bool:
    """Do these fields only number the rows or the columns, as 0 1 2, 1 2 3 or A B C do?"""
    is_numbering = any(labels[:26] == numbering[: len(labels)] for numbering in _NUMBERINGS)
    if not is_numbering or not any(rest):
        return False
    if has_corner or not set(labels) <= NUMBERS.codes().keys():
        return True
    others = {field.upper() for row in rest for field in row}
    if "2" not in labels or not others.isdisjoint(NUMBERS.starts):
        return "2" in labels
    if others.isdisjoint(NUMBERS.goals):
        raise MazeError(
            f"The numbers {','.join(labels)} at the edge may be a heading, or cells with the start "
            "among them. Delete the heading, or write S and G in place of 2 and 3."
        )
    return False


def _join(line: Line, fields: list[str], blank_is_open: bool, width: int) -> Line:
    """One symbol for each field."""
    while fields and not fields[-1]:
        fields.pop()
    if not blank_is_open and "" in (fields or [""]):
        raise MazeError(
            f"Line {line.number}, column {[*fields, ''].index('') + 1} is an empty cell. "
            "Fill it in: 0 is open and 1 is a wall."
        )
    if len(longest := max(fields, key=len, default="")) > 1:
        raise line.error(longest, "is not a cell. Write 0 for open and 1 for a wall.")
    return line.with_text("".join([field or " " for field in fields]).ljust(width))
