"""Convert box-drawing characters, such as ┌─┬─┐, to the plain ones that other readers take."""

import math
import re
import textwrap
import unicodedata
from itertools import pairwise, zip_longest

from ..core.maze import MazeError, check_side
from .lines import TextLine

MAX_PITCH = 4  # from post to post: a room is at most three characters wide
BOXES = {chr(code): unicodedata.name(chr(code)) for code in range(ord("─"), ord("╿") + 1)}
_BOX = re.compile("[─-╿]")


def _characters_named(pattern: str) -> set[str]:
    """Return the characters whose names, such as LIGHT UP AND RIGHT, match this pattern."""
    return {symbol for symbol, name in BOXES.items() if re.search(pattern, name)}


_UP, _DOWN = _characters_named("UP|VERTICAL"), _characters_named("DOWN|VERTICAL")
# These are all the characters except a plain upright line.
_CORNERS = _characters_named("LEFT|RIGHT|HORIZONTAL") | (_UP ^ _DOWN)
_POSTS = _UP | _DOWN | set("╴╶╸╺")


def boxes_to_plain(lines: list[TextLine]) -> list[TextLine]:
    """Return the lines as wall art or, where each character is a whole cell, with # for walls.

    >>> drawing = [TextLine(1, text, text) for text in ["┌─┬─┐", "└─┴─┘"]]
    >>> [line.text for line in boxes_to_plain(drawing)]
    ['+-+-+', '| | |', '+-+-+']
    """
    texts = textwrap.dedent("\n".join(line.text.rstrip() for line in lines)).split("\n")
    width = len(texts[0])
    if width != len(texts[-1]):
        raise MazeError(f"Line {lines[-1].number} should be as wide as line {lines[0].number}.")
    check_side(max(map(len, texts)) // MAX_PITCH, "columns")
    lines = [line.with_text(text.ljust(width)) for line, text in zip(lines, texts)]
    posts = {col for text in texts for col, symbol in enumerate(text) if symbol in _POSTS}
    pitch = max(spacing for spacing in range(1, MAX_PITCH + 1) if math.gcd(*posts) % spacing == 0)
    has_room_lines = pitch > 1 and len(texts) % 2 == 1 and _CORNERS.isdisjoint("".join(texts[1::2]))
    has_wall_ends = not set("╵╷╴╶").isdisjoint("".join(texts))  # then every stroke meets another
    rows = [_posts(lines[0], pitch)]
    if has_wall_ends or not has_room_lines:
        for above, line in pairwise(lines):
            rows += [_rooms_between(above, line, pitch, has_wall_ends), _posts(line, pitch)]
    if has_room_lines:
        lines[::2] = [_posts(line, pitch) for line in lines[::2]]
    elif pitch > 1:
        return rows
    return [line.with_text(_BOX.sub("|" if pitch > 1 else "#", line.text)) for line in lines]


def _posts(line: TextLine, pitch: int) -> TextLine:
    """Return a row of posts in plain characters, with + at each post and - for a wall."""
    symbols = list(_BOX.sub("-", line.text))
    for col in range(0, len(symbols), pitch):
        if symbols[col] in "- ":
            symbols[col] = "+"
    return line.with_text("".join(symbols))


def _rooms_between(above: TextLine, below: TextLine, pitch: int, is_exact: bool) -> TextLine:
    """Return the row of rooms that a compact drawing leaves out between two of its lines."""
    symbols: list[str] = []
    for upper, lower in zip_longest(above.text, below.text, fillvalue=" "):
        is_touching = upper in BOXES and lower in BOXES
        is_unjoined = (upper in _DOWN) != (lower in _UP) and (is_exact or is_touching)
        if is_unjoined or (pitch == 1 and is_touching and upper not in _DOWN):
            why = "does not join the wall above it, or leaves no room between the walls."
            raise below.error(lower, why, len(symbols))
        symbols.append("|" if upper in _DOWN and lower in _UP else " ")
    return below.with_text("".join(symbols))
