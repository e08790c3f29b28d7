"""Grids with one character for each cell: ours, CS50, Pacman, CS106B, Runestone and MovingAI."""

import re
import textwrap
from unicodedata import east_asian_width

from ..maze import Grid, MazeError, check_side, check_size
from .legends import NUMBERS, PACMAN, PLAIN, RUNESTONE, Legend, choose_legend, is_wall, read_symbols
from .lines import Hints, Line, refuse_gaps

MOVING_AI = Legend("a MovingAI map", ".GS", "@OTW")
MIN_DOUBLED_WALLS = 12  # this many stretches of wall do not all come in pairs by chance
_DOUBLED = re.compile(r"(?:(.)\1|[SAGEFB] | [SAGEFB])*", re.IGNORECASE)


def read_characters(lines: list[Line], hints: Hints) -> Grid:
    """Read a grid of characters, whatever the spaces around and between its cells."""
    check_side(len(lines), "rows")
    check_side(max(len(line.text.strip()) // 2 for line in lines), "columns")  # even if spaced out
    legend = choose_legend(lines, hints.wall)
    lines = _unspace(_trim(lines, legend), legend)
    width = len(lines[0].text) if legend.name == RUNESTONE.name else _width(lines)
    left = "".join(line.text[:1] for line in lines)
    if not _has_spaces(lines, legend):
        refuse_gaps(lines)
    elif is_wall(left, legend.walls):  # only a row of spaces across the whole width is a corridor
        refuse_gaps([line for line in lines if len(line.text) < width])
    # An emoji is as wide as two spaces, so beside one the length of a line says nothing.
    is_wide = east_asian_width(legend.walls[0]) == "W"
    if legend.name == PLAIN.name or (_has_spaces(lines, legend) and not is_wide):
        check_size(len(lines), width // 2)
        lines = [line.with_text(line.text.rstrip().ljust(width)) for line in lines]
    return read_symbols(_undouble(lines, legend), legend, hints)


def read_moving_ai(lines: list[Line], hints: Hints) -> Grid:
    """Read a map that starts with the lines `type`, `height`, `width` and `map`."""
    header = " ".join(line.text for line in lines[:4]).lower()
    sizes = dict(re.findall(r"(height|width)\s+(\d{1,18})\b", header))
    if len(sizes) != 2 or not header.rstrip().endswith("map"):
        raise MazeError("A MovingAI map starts with four lines: type, height N, width N and map.")
    shape = int(sizes["height"]), int(sizes["width"])
    check_size(*shape)
    rows = [line.with_text(line.text.strip()) for line in lines[4:] if line.text.strip()]
    if not rows or (len(rows), len(rows[0].text)) != shape:
        raise MazeError(
            f"The header says {shape[0]} rows of {shape[1]} cells, but {len(rows)} rows "
            f"of {len(rows[0].text) if rows else 0} follow. Is the file cut short?"
        )
    return read_symbols(rows, MOVING_AI.with_wall(hints.wall), hints)


def _width(lines: list[Line]) -> int:
    return max(len(line.text) for line in lines)


def _has_spaces(lines: list[Line], legend: Legend) -> bool:
    """Is a space a cell here, rather than only room around the cells?"""
    if " " not in legend.opens + legend.walls or legend.name == PACMAN.name:
        return False
    has_dots = any(symbol in line.text for line in lines for symbol in ".Oo□")
    return not has_dots or any(" " in line.text.strip() for line in lines)


def _trim(lines: list[Line], legend: Legend) -> list[Line]:
    """Cut off the spaces on either side that are not cells."""
    texts = [line.text for line in lines]
    spaces_are_cells = _has_spaces(lines, legend)
    if not spaces_are_cells and len({len(text.strip()) for text in texts}) == 1:
        return [line.with_text(line.text.strip()) for line in lines]

    if lines[0].number == 1 and texts[1:] and texts[0][:1].strip():
        indent, widest = _indent(texts[1:]), max(len(text.rstrip()) for text in texts[1:])
        if len(indent) + len(texts[0].rstrip()) == widest:
            texts[0] = indent + texts[0]  # it stood right after the quotes of a string
    margin = len(_indent(texts))
    left = "".join(text[margin] for text in texts if text.strip())
    is_indented = not spaces_are_cells or is_wall(left, legend.walls)
    texts = [text[margin:] if is_indented else line.text for text, line in zip(texts, lines)]
    texts = [text.lstrip("\t") for text in texts]

    width = max(len(text.rstrip()) for text in texts)
    right = "".join(text[width - 1 : width] or " " for text in texts)
    is_uneven = len(set(map(len, texts))) > 1
    if not spaces_are_cells or (is_wall(right, legend.walls) and (is_indented or is_uneven)):
        texts = [text.rstrip() or text[:width] for text in texts]
    return [line.with_text(text) for line, text in zip(lines, texts)]


def _indent(texts: list[str]) -> str:
    """The white space that all of these lines begin with."""
    used = [text for text in texts if text.strip()] or [""]
    return used[0].removesuffix(textwrap.dedent("\n".join(used)).partition("\n")[0])


def _unspace(lines: list[Line], legend: Legend) -> list[Line]:
    """Read `# . #` as three cells, where a space follows every cell of every row."""
    unspaced = [line for line in lines if line.text[1::2].strip()]
    cells = [line.with_text(line.text[::2]) for line in lines if not line.text[1::2].strip()]
    if len(unspaced) == 1 and len(cells) > 2 and len(cells[0].text) > 2:
        has_open_symbol = _has_spaces(lines, legend) and not _has_spaces(cells, legend)
        if has_open_symbol:
            raise MazeError(
                f"Line {unspaced[0].number} is out of step with the others, which have a space "
                "after each cell. Line its cells up with theirs."
            )
    if len(lines) < 2 or unspaced:
        return lines
    is_walled = len(lines) > 2 and len(cells[0].text) > 2 and is_wall(cells[0].text, legend.walls)
    return cells if is_walled or not _has_spaces(cells, legend) else lines


def _undouble(lines: list[Line], legend: Legend) -> list[Line]:
    """Read `##` as one cell, where every cell is typed twice to make it look square."""
    texts = [line.text for line in lines]
    if texts[::2] == texts[1::2] or not all(map(_DOUBLED.fullmatch, texts)):
        return lines
    rows = ["".join(map(max, text[::2], text[1::2])) for text in texts]  # a space is the least
    sides = [rows[0], rows[-1], "".join(row[0] for row in rows), "".join(row[-1] for row in rows)]
    is_walled = len(rows) > 2 and all(is_wall(side, legend.walls) for side in sides)
    stretches = len(re.findall(f"[{re.escape(legend.walls)}]+", "\n".join(set(rows))))
    if legend.name == NUMBERS.name or not (is_walled or stretches >= MIN_DOUBLED_WALLS):
        return lines
    return [line.with_text(row) for line, row in zip(lines, rows)]
