"""Grids with something between the cells: CSV, rows of numbers, and arrays pasted from code."""

import re
from unicodedata import normalize

import numpy as np

from ..maze import MAX_SIDE, OPEN, WALL, Grid, Maze, MazeError, check_side
from ..measures import measure
from .characters import read_characters
from .lines import BOTH, GOALS, STARTS, Legend, Line, Reading, read_symbols, refuse_gaps

NUMBERS = Legend("a number grid", "1", "0", "2" + STARTS, "3" + GOALS, BOTH)
_NESTED = re.compile(r"[\[{(]\s*(?=[\[{(]\s*[-\w'\"])")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|//[^\n]*|#(?<!\S#) ?[A-Za-z][^\n]*", re.DOTALL)
_ROW_OR_BRACKET = re.compile(r"[\[{(]([^\[\]{}()]*+)[\]})]|[^\s,]")


def unwrap_code(lines: list[Line]) -> list[Line]:
    """Find the rows inside an array from C, Java, JSON or Python."""
    text = "\n".join(line.text for line in lines)
    check_side(text.count("]") + text.count("}") - 20, "rows")  # a few close the declaration
    if "/" in text or "#" in text:
        text = _COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), text)
    if not (opening := _NESTED.search(text)):  # then each row is a line of its own
        inside = [re.sub(r"^.*=|[\[\]{}()]|[;,\s]{1,9}$", "", part) for part in text.split("\n")]
        rows = [line.but(row) for line, row in zip(lines, inside) if row.strip(" ;,\t")]
        quoted = [re.fullmatch(r"\s*(['\"])([^'\",]+)\1\s*", row.text) for row in rows]
        return [row.but(found[2] if found else row.text) for row, found in zip(rows, quoted)]

    def fault(at: int, why: str) -> MazeError:
        column = at - text.rfind("\n", 0, at) - 1
        return lines[text.count("\n", 0, at)].fault(text[at], why, column)

    rows, index, counted = [], 0, 0
    for found in _ROW_OR_BRACKET.finditer(text, opening.end()):
        if found[1] is None:
            break
        check_side(found[1].count(","), "columns")
        index, counted = index + text.count("\n", counted, found.start()), found.start()
        rows.append(lines[index].but(found[1].replace("\n", " ")))
    else:
        raise fault(opening.start(), "is never closed. Is the text cut short?")
    if found[0] not in "]})":
        raise fault(found.start(), "stands outside any row. Is a bracket missing?")
    pair = re.compile(r"[\[{(]\s*\d+\s*,")
    if extra := pair.search(text, 0, opening.start()) or pair.search(text, found.end()):
        raise fault(
            extra.start(),
            "opens more numbers beside the grid. Keep only the grid, and use start= and goal=.",
        )
    return rows


def read_table(lines: list[Line], wall: str | None) -> Reading:
    """Read rows of cells with commas, semicolons, tabs, spaces or nothing between them."""
    refuse_gaps(lines)
    separator = next((mark for mark in ",;\t" if any(mark in n.text.strip() for n in lines)), None)
    rows = [line.but(row) for line, row in _without_headings(lines, separator)]
    if not any(digit in row.text for row in rows for digit in "0123"):
        return read_characters(rows, wall)
    return read_symbols(rows, NUMBERS.with_wall(wall))


def refuse_if_inverted(grid: Grid) -> None:
    """Some courses write 1 for open, and many mazes can be solved both ways. Never guess."""
    border = np.ones(grid.shape, bool)
    border[1:-1, 1:-1] = False
    walls, gaps = (np.count_nonzero(grid[border] == value) for value in (WALL, OPEN))
    if (grid[0, 0] == grid[-1, -1] == WALL and gaps > 2) or (
        min(grid.shape) >= 5 and walls <= 2 and grid.any() and measure(Maze(1 - grid)).regions == 1
    ):
        raise MazeError(
            "This grid looks as if 1 means open, and some courses write it so. "
            "Say which number is the wall: add wall=0 or wall=1."
        )


def _without_headings(lines: list[Line], separator: str | None) -> list[tuple[Line, str]]:
    """Each line with its cells, less the numbers that a data frame puts above and beside them."""
    heading = _fields(lines[0], separator)
    skip = next((column for column, field in enumerate(heading) if field.strip()), 0)
    numbers = [field.strip() for field in heading[skip:]]
    if len(numbers) > 4 and lines[1:] and numbers == list(map(str, range(len(numbers)))):
        lines = lines[1:]
    elif any(line.text[:skip] != (separator or "") * skip for line in lines):
        skip = 0  # not the empty columns of a spreadsheet, but cells left out
    check_side(len(lines), "rows")
    check_side(len(numbers), "columns")
    return [(line, _symbols(line, _fields(line, separator)[skip:])) for line in lines]


def _fields(line: Line, separator: str | None) -> list[str]:
    text = line.text.lstrip(" ").rstrip(" \t" + (separator or ""))
    fields = (text.lstrip() if separator == "\t" else text).split(separator, MAX_SIDE + 1)
    check_side(len(fields) - 1, "columns")  # one may be the row's number
    return fields


def _symbols(line: Line, fields: list[str]) -> str:
    """One symbol for each field. `1.0` and `"1"` are both 1."""
    if len(fields) == 1 and "." not in fields[0]:  # nothing between the cells
        return fields[0].strip(" \t'\"")
    symbols = {}
    for field in dict.fromkeys(fields):
        bare = normalize("NFKC", field).strip().strip("'\"")
        if not bare:
            raise MazeError(
                f"Line {line.number}, column {fields.index(field) + 1} is an empty cell. "
                "Fill it in: 0 is open and 1 is a wall."
            )
        if len(bare) > 1 and not re.fullmatch(r"\d([.,]0*)?([eE]\+?0+)?", bare):
            raise line.fault(bare, "is not a cell. Write 0 for open and 1 for a wall.")
        symbols[field] = bare[0]
    return "".join(map(symbols.__getitem__, fields))
