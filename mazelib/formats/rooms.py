"""Mazes of rooms with thin walls. Room (r, c) becomes cell (2r + 1, 2c + 1)."""

import math
import re
import textwrap
import unicodedata
from array import array

import numpy as np

from ..maze import DIRECTIONS, OPEN, WALL, Grid, MazeError, check_side, check_size
from .legends import Legend, read_symbols
from .lines import GOAL, START, START_AND_GOAL, Hints, Line, refuse_gaps

ART = Legend("wall art", " .*", "-|+O", "SP", "GEF")
MAX_PITCH = 4  # from post to post: a room is at most three characters wide
ART_TOP = re.compile(r"\s*[+oO]([- SPGEFspgef]{1,3})[+oO]")
PYAMAZE_HEADER = re.compile(r"[\s\"]*cell" + r"[\s\"]*[,;\t][\s\"]*([EWNS])" * 4, re.IGNORECASE)
_PYAMAZE_ROOM = re.compile(r"\W{0,99}(\d{1,9}), *(\d{1,9})" + r"\W+([01])" * 4 + r"\W*")
_SIDES = {"E": "right", "W": "left", "N": "up", "S": "down"}
BOXES = {chr(code): unicodedata.name(chr(code)) for code in range(ord("─"), ord("╿") + 1)}
_UP, _DOWN, _SIDEWAYS = (
    {symbol for symbol, name in BOXES.items() if re.search(arm, name)}
    for arm in ("UP|VERTICAL", "DOWN|VERTICAL", "LEFT|RIGHT|HORIZONTAL")
)
_CORNERS = _SIDEWAYS | (_UP ^ _DOWN)  # all but a plain upright line


def boxes_to_plain(lines: list[Line]) -> list[Line]:
    """Redraw box-drawing characters as wall art or, where each is a whole cell, as #."""
    texts = textwrap.dedent("\n".join(line.text.rstrip() for line in lines)).split("\n")
    width = max(map(len, texts))
    check_side(width // MAX_PITCH, "columns")
    texts = [text.ljust(width) for text in texts]
    posts = _UP | _DOWN | set("╴╶╸╺")
    pitch = math.gcd(*{col for text in texts for col, symbol in enumerate(text) if symbol in posts})
    pitch = next(step for step in range(MAX_PITCH, 0, -1) if pitch % step == 0)
    # Some drawings have no lines for the rooms, which then lie between the lines of posts.
    is_compact = len(texts) % 2 == 0 or not _CORNERS.isdisjoint("".join(texts[1::2]))
    rows = []
    for row, (line, text) in enumerate(zip(lines, texts)):
        pairs = list(zip(texts[row - 1], text)) if row else []  # each symbol, after the one above
        if pitch == 1:
            if any(up in BOXES and here in BOXES and up not in _DOWN for up, here in pairs):
                raise line.error(text.strip(), "leaves no room between the walls. Draw them as #.")
            rows.append(line.with_text(re.sub("[─-╿]", "#", text)))
        elif row % 2 and not is_compact:
            rows.append(line.with_text(re.sub("[─-╿]", "|", text)))
        else:
            if row and is_compact:
                rooms = ("|" if up in _DOWN and here in _UP else " " for up, here in pairs)
                rows.append(line.with_text("".join(rooms)))
            symbols = list(re.sub("[─-╿]", "-", text))
            symbols[::pitch] = re.sub("[- ]", "+", "".join(symbols[::pitch]))
            rows.append(line.with_text("".join(symbols)))
    return rows


def read_art(lines: list[Line], room_width: int, hints: Hints) -> Grid:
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
    for row, line in enumerate([lines[0].with_text(" " * indent + first.strip()), *lines[1:]]):
        text = line.text[indent:].rstrip().ljust(width)
        if outside := (line.text[:indent] + text[width:]).strip():
            raise line.error(outside[0], "is outside the posts.", line.text.rfind(outside))
        cells = []
        for at in range(0, width, pitch):
            post, between = text[at], text[at + 1 : at + pitch]
            if post in ("-+oO" if row % 2 else "SPGEFspgef"):
                raise line.error(post, "does not line up with the posts.", indent + at)
            cells.append(post if row % 2 or post not in ART.opens else "+")
            symbol = between.strip() or " "
            if between == "-" * room_width and row % 2 == 0:
                symbol = "-"
            elif len(set(symbol)) > 1 or symbol[0].upper() in ART.walls:
                raise line.error(between, "does not line up with the posts.", indent + at + 1)
            cells.append(symbol[0] if between else "")
        rows.append(line.with_text("".join(cells)))
    return read_symbols(rows, ART, hints)


def read_pyamaze(text: str, header: re.Match[str]) -> Grid:
    """Read a line such as `"(1, 2)",0,1,0,1` for each room, where 1 is an open side."""
    numbers, first_line = array("i"), text.count("\n", 0, header.end()) + 1
    for number, typed in enumerate(text[header.end() :].split("\n"), first_line):
        if not typed.strip(' \t,;"'):
            continue
        if not (room := _PYAMAZE_ROOM.fullmatch(typed)) or 0 in (int(room[1]), int(room[2])):
            raise Line(number, typed, typed).error(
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
    grid[1, 1] = GOAL
    grid[-2, -2] = START if len(table) > 1 else START_AND_GOAL
    return grid
