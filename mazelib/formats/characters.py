"""Grids with one character for each cell: ours, CS50, Pacman, CS106B, Runestone and MovingAI."""

import re
from os.path import commonprefix

from ..maze import MazeError, check_side, check_size
from .lines import BOTH, GOALS, STARTS, Legend, Line, Reading, read_symbols, refuse_gaps

PLAIN = Legend("a character grid", "#*X█■", " .O□", STARTS, GOALS, BOTH)
WITH_PATH = PLAIN._replace(walls="#X█■", opens=" .O□+*")
PACMAN = Legend("a Pacman layout", "%", " GO1234", "P", ".")
STANFORD = Legend("a CS106B maze", "@", "-")
RUNESTONE = Legend("a Runestone maze", "+", " ", "S", GOALS)
MOVING_AI = Legend("a MovingAI map", "@OTW", ".GS")


def read_characters(lines: list[Line], wall: str | None) -> Reading:
    """Read a grid of characters. The commonest wall symbol tells which kind it is."""
    check_side(len(lines), "rows")
    check_side(max(len(line.text.strip()) // 2 for line in lines), "columns")  # even if spaced out
    legend = _legend(lines, wall).with_wall(wall)
    lines = _unspace(_trim(lines, legend), legend)
    if " " not in legend.opens or _is_wall([line.text[:1] for line in lines if line.text], legend):
        refuse_gaps(lines)
    if legend.name == RUNESTONE.name:
        width = len(lines[0].text)
        lines = [line.but(line.text.rstrip().ljust(width)) for line in lines]
    elif legend.name == PLAIN.name:
        width = max(len(line.text) for line in lines)
        check_size(len(lines), width)
        if not _has_spaces(lines):
            refuse_gaps(lines)
        lines = [line.but(line.text.ljust(width)) for line in lines]
    return read_symbols(lines, legend)


def read_moving_ai(lines: list[Line], wall: str | None) -> Reading:
    """Read a map that starts with the lines `type`, `height`, `width` and `map`."""
    header = " ".join(line.text for line in lines[:4]).lower()
    sizes = dict(re.findall(r"(height|width)\s+(\d{1,18})\b", header))
    if len(sizes) != 2 or not header.rstrip().endswith("map"):
        raise MazeError("A MovingAI map starts with four lines: type, height N, width N and map.")
    shape = int(sizes["height"]), int(sizes["width"])
    check_size(*shape)
    rows = [line.but(line.text.strip()) for line in lines[4:] if line.text.strip()]
    if not rows or (len(rows), len(rows[0].text)) != shape:
        raise MazeError(
            f"The header says {shape[0]} rows of {shape[1]} cells, but {len(rows)} rows "
            f"of {len(rows[0].text) if rows else 0} follow. Is the file cut short?"
        )
    return read_symbols(rows, MOVING_AI.with_wall(wall))


def _legend(lines: list[Line], wall: str | None) -> Legend:
    text = "".join(line.text for line in lines).upper()
    kinds = {PLAIN: PLAIN.walls + ".", PACMAN: "%", STANFORD: "@-", RUNESTONE: "+"}
    kind = max(kinds, key=lambda kind: sum(map(text.count, kinds[kind])))
    if "%" in text and "P" in text and "#" not in text:  # food may outnumber the walls
        return PACMAN
    if kind not in (PLAIN, RUNESTONE) or "#" not in text:
        return kind
    edge = lines[0].text.strip() + lines[-1].text.strip()
    if wall is None and "." not in text and " " in text and edge.count("#") * 4 < len(edge):
        for symbol in "*+":
            if edge.count(symbol) * 2 > len(edge) and text.count(symbol) > text.count("#"):
                raise next(line for line in lines if "#" in line.text).fault(
                    "#", f"stands among walls of {symbol!r}. Say which is the wall with wall=."
                )
    return WITH_PATH


def _has_spaces(lines: list[Line]) -> bool:
    """Is an open cell written as a space, rather than as a dot?"""
    return any(" " in line.text.strip() for line in lines) or not any(
        symbol in line.text for line in lines for symbol in ".Oo□"
    )


def _is_wall(side: list[str], legend: Legend) -> bool:
    """Is this side of the maze a wall, with at most an entrance and an exit in it?"""
    gaps = sum(not symbol or symbol.upper() not in legend.walls for symbol in side)
    return gaps <= 2 and gaps * 2 < len(side)


def _trim(lines: list[Line], legend: Legend) -> list[Line]:
    """Cut off the spaces on either side that are not cells."""
    texts = [line.text for line in lines]
    spaces_are_cells = " " in legend.opens and legend.name != PACMAN.name and _has_spaces(lines)
    if not spaces_are_cells and len({len(text.strip()) for text in texts}) == 1:
        return [line.but(line.text.strip()) for line in lines]

    indent = _indent(texts[1:])
    if lines[0].number == 1 and texts[1:] and not texts[0][0].isspace():
        widest = max(len(text.rstrip()) for text in texts[1:])
        if len(indent) + len(texts[0].rstrip()) == widest:
            texts[0] = indent + texts[0]  # it stood right after the quotes of a string
    indent = _indent(texts)
    left = [text[len(indent) :][:1] for text in texts if text.strip()]
    indented = not spaces_are_cells or _is_wall(left, legend)
    if indented:
        texts = [text[len(indent) :] for text in texts]
    else:
        texts = [line.text.lstrip("\t") for line in lines]

    width = max(len(text.rstrip()) for text in texts)
    right = [text[width - 1 : width] for text in texts]
    uneven = len(set(map(len, texts))) > 1
    if not spaces_are_cells or (_is_wall(right, legend) and (indented or uneven)):
        texts = [text.rstrip() for text in texts]
    return [line.but(text) for line, text in zip(lines, texts)]


def _indent(texts: list[str]) -> str:
    return commonprefix([text[: -len(text.lstrip())] for text in texts if text.strip()])


def _unspace(lines: list[Line], legend: Legend) -> list[Line]:
    """Read `# . #` as three cells, where a space follows every cell of every row."""
    if len(lines) < 2 or any(line.text[1::2].strip() for line in lines):
        return lines
    cells = [line.but(line.text[::2]) for line in lines]
    walled = len(lines) > 2 and _is_wall(list(cells[0].text), legend) and len(cells[0].text) > 2
    return cells if walled or not _has_spaces(cells) else lines
