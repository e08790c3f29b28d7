"""Mazes of rooms with thin walls. Room (r, c) becomes cell (2r + 1, 2c + 1)."""

import re
from array import array

import numpy as np

from ..maze import DIRECTIONS, OPEN, WALL, MazeError, check_size
from .lines import Legend, Line, Reading, read_symbols, refuse_gaps

ART = Legend("wall art", "-|+O", " .*", "SP", "GEF")
ART_TOP = re.compile(r"\s*[+oO]([- SPGEFspgef]{1,3})[+oO]")
PYAMAZE_HEADER = re.compile(r"[\s\"]*cell" + r"[\s\"]*[,;\t][\s\"]*([EWNS])" * 4, re.IGNORECASE)
_PYAMAZE_ROOM = re.compile(r"\W{0,99}(\d{1,9}), *(\d{1,9})" + r"\W+([01])" * 4 + r"\W*")
_SIDES = {"E": "right", "W": "left", "N": "up", "S": "down"}


def read_art(lines: list[Line], room_width: int) -> Reading:
    """Read walls drawn with `---` and `|` between posts."""
    first, last = lines[0].text, lines[-1].text
    indent, width = len(last) - len(last.lstrip()), len(first.strip())
    pitch = room_width + 1
    check_size(len(lines), width // pitch * 2 + 1)
    if len(lines) % 2 == 0 or not ART_TOP.match(last) or len(last.strip()) != width:
        refuse_gaps(lines[::2])
        raise MazeError(
            f"Line {lines[-1].number} should be a row of posts as wide as line {lines[0].number}, "
            "with rows of posts and of rooms taking turns between. Is a line missing?"
        )
    rows = []
    for row, line in enumerate([lines[0].but(" " * indent + first.strip()), *lines[1:]]):
        text = line.text[indent:].rstrip().ljust(width)
        if outside := (line.text[:indent] + text[width:]).strip():
            raise line.fault(outside[0], "is outside the posts.", line.text.rfind(outside))
        cells = []
        for at in range(0, width, pitch):
            post, between = text[at], text[at + 1 : at + pitch]
            if post in ("-+oO" if row % 2 else "SPGEFspgef"):
                raise line.fault(post, "does not line up with the posts.", indent + at)
            cells.append(post if row % 2 or post not in ART.opens else "+")
            symbol = between.strip() or " "
            if between == "-" * room_width and row % 2 == 0:
                symbol = "-"
            elif len(set(symbol)) > 1 or symbol[0].upper() in ART.walls:
                raise line.fault(between, "does not line up with the posts.", indent + at + 1)
            cells.append(symbol[0] if between else "")
        rows.append(line.but("".join(cells)))
    return read_symbols(rows, ART)


def read_pyamaze(text: str, header: re.Match[str]) -> Reading:
    """Read a line such as `"(1, 2)",0,1,0,1` for each room, where 1 is an open side."""
    numbers, first_line = array("i"), text.count("\n", 0, header.end()) + 1
    for number, typed in enumerate(text[header.end() :].split("\n"), first_line):
        if not typed.strip(' \t,;"'):
            continue
        if not (room := _PYAMAZE_ROOM.fullmatch(typed)) or 0 in (int(room[1]), int(room[2])):
            raise Line(number, typed, typed).fault(
                typed, 'is not a pyamaze room such as "(1, 2)",0,1,0,1. Rooms count from 1.'
            )
        check_size(2 * int(room[1]) + 1, 2 * int(room[2]) + 1)
        numbers.extend(map(int, room.groups()))
    if not numbers or len({side.upper() for side in header.groups()}) != 4:
        raise MazeError("A pyamaze file has the header cell,E,W,N,S and a line for each room.")
    table = np.reshape(numbers, (-1, 6))
    row, col = 2 * table[:, :2].T - 1
    listed = np.zeros((row.max() + 2, col.max() + 2), np.int32)
    np.add.at(listed, (row, col), 1)
    if len(wrong := np.argwhere(listed[1::2, 1::2] != 1) + 1):
        raise MazeError(f"Room {tuple(wrong[0].tolist())} must be listed exactly once.")
    grid = np.where(listed, OPEN, WALL).astype(np.int8)
    sides = [DIRECTIONS[_SIDES[side.upper()]] for side in header.groups()]
    for (down, right), is_open in zip(sides, table[:, 2:].T == 1):
        grid[row[is_open] + down, col[is_open] + right] = OPEN
    for (down, right), is_open in zip(sides, table[:, 2:].T == 1):
        if len(wrong := table[(grid[row + down, col + right] == OPEN) != is_open, :2]):
            raise MazeError(
                f"Room {tuple(wrong[0].tolist())} has a wall where its neighbor has an open side. "
                "Make the two agree."
            )
    return Reading(grid, [(int(row.max()), int(col.max()))], [(1, 1)])
