"""Walls in box-drawing characters, such as ┌─┬─┐. They are redrawn for the other readers."""

import math
import re
import textwrap
import unicodedata
from itertools import pairwise

from ..core.maze import check_side
from .lines import Line

MAX_PITCH = 4  # from post to post: a room is at most three characters wide
BOXES = {chr(code): unicodedata.name(chr(code)) for code in range(ord("─"), ord("╿") + 1)}
_BOX = re.compile("[─-╿]")


def _with_arm(words: str) -> set[str]:
    """The characters whose names, such as LIGHT UP AND RIGHT, have one of these words."""
    return {symbol for symbol, name in BOXES.items() if re.search(words, name)}


_UP, _DOWN = _with_arm("UP|VERTICAL"), _with_arm("DOWN|VERTICAL")
_CORNERS = _with_arm("LEFT|RIGHT|HORIZONTAL") | (_UP ^ _DOWN)  # all but a plain upright line
_POSTS = _UP | _DOWN | set("╴╶╸╺")


def boxes_to_plain(lines: list[Line]) -> list[Line]:
    """Redraw the lines as wall art or, where each character is a whole cell, with # for walls.

    >>> drawing = [Line(1, text, text) for text in ["┌─┬─┐", "└─┴─┘"]]
    >>> [line.text for line in boxes_to_plain(drawing)]
    ['+-+-+', '| | |', '+-+-+']
    """
    texts = textwrap.dedent("\n".join(line.text.rstrip() for line in lines)).split("\n")
    width = max(map(len, texts))
    check_side(width // MAX_PITCH, "columns")
    lines = [line.with_text(text.ljust(width)) for line, text in zip(lines, texts)]
    pitch = _pitch(texts)
    if pitch == 1:
        return _as_cells(lines)
    has_room_lines = len(texts) % 2 == 1 and _CORNERS.isdisjoint("".join(texts[1::2]))
    if has_room_lines:
        lines[::2] = [_posts(line, pitch) for line in lines[::2]]
        return [line.with_text(_BOX.sub("|", line.text)) for line in lines]
    rows = [_posts(lines[0], pitch)]
    for above, line in pairwise(lines):
        rows += [_rooms_between(above, line), _posts(line, pitch)]
    return rows


def _pitch(texts: list[str]) -> int:
    """The columns from one post to the next."""
    columns = {col for text in texts for col, symbol in enumerate(text) if symbol in _POSTS}
    spacing = math.gcd(*columns)
    return max(pitch for pitch in range(1, MAX_PITCH + 1) if spacing % pitch == 0)


def _as_cells(lines: list[Line]) -> list[Line]:
    for above, line in pairwise(lines):
        for upper, lower in zip(above.text, line.text):
            if upper in BOXES and lower in BOXES and upper not in _DOWN:
                why = "leaves no room between the walls. Draw them as #."
                raise line.error(line.text.strip(), why)
    return [line.with_text(_BOX.sub("#", line.text)) for line in lines]


def _posts(line: Line, pitch: int) -> Line:
    symbols = list(_BOX.sub("-", line.text))
    for col in range(0, len(symbols), pitch):
        if symbols[col] in "- ":
            symbols[col] = "+"
    return line.with_text("".join(symbols))


def _rooms_between(above: Line, below: Line) -> Line:
    """The row of rooms that a compact drawing leaves out. A wall joins two arms that meet."""
    pairs = zip(above.text, below.text)
    symbols = ["|" if upper in _DOWN and lower in _UP else " " for upper, lower in pairs]
    return below.with_text("".join(symbols))
