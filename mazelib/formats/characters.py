"""Grids with one character for each cell: ours, CS50, Pacman, CS106B, Runestone and MovingAI."""

import re
from os.path import commonprefix
from statistics import mode
from unicodedata import east_asian_width

from ..core.maze import Grid, MazeError, check_side, check_size
from .headers import check_size_line
from .legends import Legend, choose_legend, is_wall, read_symbols
from .lines import MIN_WALLED_SIDE, Hints, Line, refuse_gaps

MOVING_AI = Legend("a MovingAI map", ".GS", "@OTW")
DOTS = "Remove it, or write . in every open cell."
TWO_ROOMS = 5  # cells, with the walls between and around them
_DOUBLED = re.compile(r"(?:(.)\1|[SAGEFB] | [SAGEFB])*", re.IGNORECASE)


def read_characters(lines: list[Line], hints: Hints, size: list[int]) -> Grid:
    """Read a grid of characters, whatever the spaces around and between its cells."""
    check_side(len(lines), "rows")
    check_side(max(len(line.text.strip()) // 2 for line in lines), "columns")  # even if spaced out
    legend = choose_legend(lines, hints.wall)
    lines = _fill_rows(_unspace(_trim(lines, legend), legend), legend)
    has_stated_size = sorted(size) == sorted([len(lines), len(lines[0].text)])
    if not has_stated_size and not legend.is_numeric:
        lines = _undouble(lines, legend.walls)
    return read_symbols(lines, legend, hints)


def read_moving_ai(lines: list[Line], hints: Hints) -> Grid:
    """Read a map that starts with the lines `type`, `height`, `width` and `map`."""
    header = " ".join(line.text for line in lines[:4]).lower()
    sizes = dict(re.findall(r"(height|width)\s+(\d{1,18})\b", header))
    if len(sizes) != 2 or not header.rstrip().endswith("map"):
        raise MazeError("A MovingAI map starts with four lines: type, height N, width N and map.")
    size = [int(sizes["height"]), int(sizes["width"])]
    check_size(*size)
    rows = [line.with_text(line.text.strip()) for line in lines[4:] if line.text.strip()]
    check_size_line((len(rows), len(rows[0].text) if rows else 0), size)
    return read_symbols(rows, MOVING_AI.with_wall(hints.wall), hints)


def _has_spaces(lines: list[Line], legend: Legend) -> bool:
    """Is a space a cell here, rather than only room around the cells?"""
    if " " not in legend.opens + legend.walls or legend.is_always_walled:
        return False
    has_dots = any(symbol in line.text for line in lines for symbol in ".Oo□")
    return not has_dots or any(" " in line.text.strip() for line in lines)


def _trim(lines: list[Line], legend: Legend) -> list[Line]:
    """Cut off the spaces on either side. Where a space is a cell, the outer wall shows which."""
    if not _has_spaces(lines, legend):
        return [line.with_text(line.text.strip()) for line in lines]
    rows = _dedent(lines)
    left, top, bottom = "".join(row[0] for row in rows if row.strip()), rows[0], rows[-1]
    has_left_wall = is_wall(left, legend.walls)
    is_walled = has_left_wall and all(is_wall(row.strip(), legend.walls) for row in (top, bottom))
    margin = len(lines[-1].text.lstrip("\t")) - len(bottom)
    if margin and not is_walled and not all(map(_is_spaced_out, rows)):
        if margin > 1 or has_left_wall:
            raise MazeError(f"The leading space may be an open cell, or only indentation. {DOTS}")
        rows = [line.text.lstrip("\t") for line in lines]  # nobody indents by one space
    width = max(len(row.rstrip()) for row in rows)
    has_right_wall = is_wall("".join(row.ljust(width)[width - 1] for row in rows), legend.walls)
    is_ragged = len({len(row) for row in rows}) > 1
    if has_right_wall and (has_left_wall or is_ragged):
        rows = [row[:width] for row in rows]
    return [line.with_text(row) for line, row in zip(lines, rows)]


def _dedent(lines: list[Line]) -> list[str]:
    """The rows without the white space that they all begin with."""
    rows = [line.text for line in lines]
    if lines[0].number == 1 and len(rows) > 1 and not rows[0][:1].isspace():
        first = _indent(rows[1:]) + rows[0]
        if len(first.rstrip()) == max(len(row.rstrip()) for row in rows[1:]):
            rows[0] = first  # it stood right after the quotes of a string
    margin = len(_indent(rows))
    return [row[margin:].lstrip("\t") for row in rows]


def _indent(rows: list[str]) -> str:
    return commonprefix([row.removesuffix(row.lstrip()) for row in rows if row.strip()])


def _is_spaced_out(row: str) -> bool:
    return not row[1::2].strip()


def _unspace(lines: list[Line], legend: Legend) -> list[Line]:
    """Read `# . #` as three cells, where a space follows every cell of every row."""
    others = [line for line in lines if not _is_spaced_out(line.text)]
    spaced = [line.with_text(line.text[::2]) for line in lines if _is_spaced_out(line.text)]
    if len(spaced) < 2 or len(others) > 1:
        return lines
    is_large = min(len(spaced), len(spaced[0].text)) >= MIN_WALLED_SIDE
    has_open_symbol = not _has_spaces(spaced, legend)
    if not others and (has_open_symbol or (is_large and is_wall(spaced[0].text, legend.walls))):
        return spaced
    if others and is_large and has_open_symbol and _has_spaces(lines, legend):
        raise others[0].error(others[0].text, "needs a space after each cell, as the others have.")
    return lines


def _fill_rows(lines: list[Line], legend: Legend) -> list[Line]:
    """Put back the spaces that were left off the end of a row, and refuse empty lines."""
    if not _has_spaces(lines, legend):
        refuse_gaps(lines)
        return lines
    width = max(len(line.text) for line in (lines[:1] if legend.first_row_sets_width else lines))
    if is_wall("".join(line.text[:1] for line in lines), legend.walls):
        refuse_gaps([line for line in lines if len(line.text) < width])  # a full one is a corridor
    # An emoji is as wide as two spaces, so beside one the length of a line says nothing.
    if east_asian_width(legend.walls[0]) == "W" or _has_slipped_row(lines, legend.walls):
        return lines
    check_size(len(lines), width // 2)  # even if doubled
    return [line.with_text(line.text.rstrip().ljust(width)) for line in lines]


def _has_slipped_row(lines: list[Line], walls: str) -> bool:
    """Is a row one cell too short or too long, under a wall and with a wall at the rows' ends?"""
    if len(lines) > 1 and lines[0].text.isalpha() and is_wall(lines[1].text, walls):
        return True  # or it is a title such as "B", which must not become a goal
    usual = mode(len(line.text) for line in lines)
    is_walled = is_wall(lines[0].text, walls) and is_wall([line.text[-1:] for line in lines], walls)
    return is_walled and any(abs(len(line.text) - usual) == 1 for line in lines)


def _undouble(lines: list[Line], walls: str) -> list[Line]:
    """Read `##` as one cell, where that gives a maze of rooms with a post at each corner."""
    texts = [line.text for line in lines]
    has_doubled_rows = texts[::2] == texts[1::2]  # then it is a maze with wide corridors
    if has_doubled_rows or not all(_DOUBLED.fullmatch(text) for text in texts):
        return lines
    pairs = (zip(text[::2], text[1::2]) for text in texts)
    rows = ["".join([right if left == " " else left for left, right in row]) for row in pairs]
    posts, rooms = (set("".join(row[n::2] for row in rows[n::2]).upper()) for n in (0, 1))
    is_lattice = posts <= set(walls.upper()) and rooms.isdisjoint(posts)
    if is_lattice and min(len(rows), len(rows[0])) >= TWO_ROOMS:
        return [line.with_text(row) for line, row in zip(lines, rows)]
    return lines
