"""Mazes of rooms with thin walls. Room (r, c) becomes cell (2r + 1, 2c + 1)."""

import re
from array import array
from functools import lru_cache

import numpy as np

from ..core.maze import DIRECTIONS, OPEN, WALL, Grid, MazeError, check_size
from .legends import Legend, read_symbols
from .lines import GOAL, START, START_AND_GOAL, Hints, TextLine

ART = Legend("wall art", " .*", "-|+O", "SP", "GEF")
ART_POSTS, ART_MARKS = "-+oO", "SPGEFspgef"
ART_TOP = re.compile(r"\s*[+oO]([- SPGEFspgef]{1,3})[+oO]")
PYAMAZE_HEADER = re.compile(r"[\s\"]*cell" + r"[\s\"]*[,;\t][\s\"]*([EWNS])" * 4, re.IGNORECASE)
_PYAMAZE_ROOM = re.compile(r"\W{0,99}(\d{1,9}), *(\d{1,9})" + r"\W+([01])" * 4 + r"\W*")
_SIDES = {"E": "right", "W": "left", "N": "up", "S": "down"}


def art_top(lines: list[TextLine]) -> re.Match[str] | None:
    """Return the match for the top of the first room, or None if this is not wall art."""
    has_rooms = any(" " in line.text.strip() or "|" in line.text for line in lines)
    has_dashes = "-" in lines[0].text + lines[-1].text
    return ART_TOP.match(lines[0].text) if has_rooms and has_dashes else None


def read_art(lines: list[TextLine], room_width: int, hints: Hints) -> Grid:
    """Return the grid of walls that are drawn with `---` and `|` between posts."""
    first, last = lines[0].text.rstrip(), lines[-1].text.rstrip()
    indent, pitch = len(last) - len(last.lstrip()), room_width + 1
    check_size(len(lines), (len(last) - indent) // pitch * 2 + 1)
    if len(lines) % 2 == 0 or not ART_TOP.match(last) or len(first.strip()) != len(last.strip()):
        raise MazeError(
            f"Line {lines[-1].number} should be a row of posts as wide as line {lines[0].number}, "
            "with rows of posts and of rooms taking turns between. Is a line missing?"
        )
    rows = []
    for row, line in enumerate(lines):
        text, has_posts = line.text.rstrip().ljust(len(last)), row % 2 == 0
        if outside := (text[:indent] + text[len(last) :]).strip():
            raise line.error(outside[0], "is outside the posts.", line.text.rfind(outside))
        cells = []
        for col in range(indent, len(last), pitch):
            if not (pair := _post_and_cell(text[col : col + pitch], has_posts)):
                raise line.error(text[col : col + pitch], "does not line up with the posts.", col)
            cells.append(pair)
        rows.append(line.with_text("".join(cells)))
    return read_symbols(rows, ART, hints)


@lru_cache
def _post_and_cell(text: str, has_posts: bool) -> str | None:
    """Return the symbols for a post or upright wall and what follows it, if they are in line."""
    post, between = text[0], text[1:]
    cell = between.strip()[:1] or between[:1]
    is_wall = has_posts and not between.strip("-")
    is_open = not between.strip(cell + " ") and cell not in set("-|+oO")
    if post in (ART_MARKS if has_posts else ART_POSTS) or not (is_wall or is_open):
        return None
    return ("+" if has_posts and post in ART.opens else post) + cell


def read_pyamaze(text: str, header: re.Match[str]) -> Grid:
    """Return the grid of a file with a line such as `"(1, 2)",0,1,0,1` for each room.

    In such a line, 1 is an open side.
    """
    numbers, first_line = array("i"), text.count("\n", 0, header.end()) + 1
    for number, typed in enumerate(text[header.end() :].split("\n"), first_line):
        if not typed.strip(' \t,;"'):
            continue
        if not (room := _PYAMAZE_ROOM.fullmatch(typed)) or 0 in (int(room[1]), int(room[2])):
            raise TextLine(number, typed, typed).error(
                typed, 'is not a pyamaze room such as "(1, 2)",0,1,0,1. Rooms count from 1.'
            )
        check_size(2 * int(room[1]) + 1, 2 * int(room[2]) + 1)
        numbers.extend(map(int, room.groups()))
    if not numbers or len({side.upper() for side in header.groups()}) != 4:
        raise MazeError("A pyamaze file has the header cell,E,W,N,S and a line for each room.")
    table = np.reshape(numbers, (-1, 2 + len(_SIDES)))  # a room's row and column, and its sides
    row, col = 2 * table[:, :2].T - 1
    listed = np.zeros((row.max() + 2, col.max() + 2), np.int32)
    np.add.at(listed, (row, col), 1)
    wrong = np.argwhere(listed[1::2, 1::2] != 1) + 1
    if len(wrong):
        raise MazeError(f"Room {tuple(wrong[0].tolist())} must be listed exactly once.")
    grid = np.where(listed, OPEN, WALL).astype(np.int8)
    sides = [DIRECTIONS[_SIDES[side.upper()]] for side in header.groups()]
    for (down, right), is_open in zip(sides, table[:, 2:].T == 1):
        grid[row[is_open] + down, col[is_open] + right] = OPEN
    for (down, right), is_open in zip(sides, table[:, 2:].T == 1):
        wrong = table[(grid[row + down, col + right] == OPEN) != is_open, :2]
        if len(wrong):
            raise MazeError(
                f"Room {tuple(wrong[0].tolist())} has a wall where its neighbor has an open side. "
                "Make the two agree."
            )
    grid[1, 1] = GOAL
    grid[-2, -2] = START if len(table) > 1 else START_AND_GOAL
    return grid
