"""From text or bytes to a Maze: find the kind, have it read, and settle the ends."""

import re
import reprlib
from typing import Any

from ..maze import MAX_SIDE, Maze, MazeError, check_side, check_size
from .characters import read_characters, read_moving_ai
from .decoding import decode
from .lines import Line, Reading
from .rooms import ART_TOP, PYAMAZE_HEADER, read_art, read_pyamaze
from .tables import read_table, refuse_if_inverted, unwrap_code

MAX_BYTES = 128 * 2**20
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook, a Word file or a zip. Save the sheet as CSV",
    (b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*", b"BM"): (
        "a photograph or another kind of image. Only a PNG in two flat colors can be read"
    ),
    (b"%PDF",): "a PDF. Copy the maze into a text file",
    (b"{\\rtf",): "rich text (RTF). Save it as plain text",
}
_SIZE_LINE = re.compile(r"\s*(\d{1,18})(?:[ \t]*[,;x×][ \t]*|[ \t]+)(\d{1,18})[\s,;]*")


def parse(
    text: str | bytes | memoryview, *, start: Any = None, goal: Any = None, wall: Any = None
) -> Maze:
    """Read a maze from text or a file's bytes. `start`, `goal` and `wall` override what it says.

    >>> parse('''
    ...     S.#
    ...     #.G
    ... ''')
    <Maze 2x3, start (0, 0), goal (1, 2)>
    """
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise MazeError(
            f"parse takes text, not {type(text).__name__}. "
            "Use Maze(grid) for a list of rows, and load(path) for a file."
        )
    check_length(len(text))
    if wall is not None and (len(wall := str(wall)) != 1 or not wall.isprintable()):
        raise MazeError(f"wall={wall} must be one symbol, such as wall=0 or wall='%'.")
    if isinstance(text, str):
        reading = _read_text(text, wall, start is None)
    elif (data := bytes(text)).startswith(b"\x89PNG"):
        from .picture import read_png

        _refuse_wall(wall, "a PNG")
        reading = read_png(data)
    else:
        refuse_binary(data)
        reading = _read_text(decode(data), wall, start is None)

    grid, starts, goals = reading
    if start is None and len(starts) > 1:
        raise MazeError(
            f"The maze marks {len(starts)} starts: {reprlib.repr(starts)[1:-1]}. "
            f"Keep one, or choose with start={starts[0]}."
        )
    start = starts[0] if start is None and starts else start
    return Maze(grid, start, goals or None if goal is None else goal)


def check_length(length: int) -> None:
    """Refuse a file past the limit. Call it before reading the file."""
    if length > MAX_BYTES:
        raise MazeError(f"This is too large to read. The limit is {MAX_BYTES >> 20} MB.")


def refuse_binary(data: bytes) -> None:
    """Say what a file is, if it is one of the usual things that are not plain text."""
    for signatures, what in _NOT_TEXT.items():
        if data.startswith(signatures):
            raise MazeError(f"This is {what}.")


def _read_text(text: str, wall: str | None, needs_start: bool) -> Reading:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if "\0" in text:
        raise MazeError("This is not text. Save the maze as plain text or CSV.")
    if header := PYAMAZE_HEADER.search(text, 0, 500):
        _refuse_wall(wall, "a pyamaze file")
        return read_pyamaze(text, header)
    lines = _lines(text)
    for index, line in enumerate(lines[:5]):
        if re.match(r"\s*type\s+octile", line.text, re.IGNORECASE):
            return read_moving_ai(lines[index:], wall)

    while lines and _has_title(lines, wall):
        lines = _without_blank_ends(lines[1:])
    if any(bracket in line.text for line in lines for bracket in "[{("):
        lines = unwrap_code(lines)
    size, lines = _split_size_line(lines)
    if not lines:
        raise MazeError(
            "There is no maze here. Write rows such as #S..G#, or use load(path) for a file."
        )

    sample = "".join(line.text[:200] for line in lines[:50])
    digits = sum(map(sample.count, "0123"))
    if (top := ART_TOP.match(lines[0].text)) and "-" in lines[0].text + lines[-1].text:
        _refuse_wall(wall, "wall art")
        reading = read_art(lines, len(top[1]))
    elif digits > sum(map(sample.count, "#*Xx█■%@+")) or re.search("[,;]", lines[0].text):
        reading = read_table(lines, wall)
        if digits and wall is None and needs_start and not reading.starts + reading.goals:
            refuse_if_inverted(reading.grid)
    else:
        reading = read_characters(lines, None if wall == "1" else wall)

    rows, cols = reading.grid.shape
    if size and sorted(size) not in (
        sorted([rows, cols]),
        sorted([rows // 2, cols // 2]) * bool(top),
    ):
        raise MazeError(
            f"The size line says {size[0]} by {size[1]}, but the maze under it is {rows} by "
            f"{cols}. Is a row missing? If not, correct or remove the size line."
        )
    return reading


def _lines(text: str) -> list[Line]:
    """The numbered lines, without the blank ones around the maze or between all of its rows."""
    check_side(text.strip().count("\n") // 3, "lines")  # some may be blank
    skipped = text.count("\n", 0, len(text) - len(text.lstrip()))
    pieces = text.split("\n", 4 * MAX_SIDE)[: 4 * MAX_SIDE] if skipped < MAX_SIDE else []
    lines = _without_blank_ends([Line(n, typed, typed) for n, typed in enumerate(pieces, 1)])
    if len(lines) > 3 and not any(line.text for line in lines[1::2]):
        return lines[::2]
    return lines


def _without_blank_ends(lines: list[Line]) -> list[Line]:
    """A spreadsheet's blank row is a line of commas, and a chat's is a code fence."""
    used = [i for i, line in enumerate(lines) if line.text.strip().strip(",;`\"'\x1a\t ")]
    return lines[used[0] : used[-1] + 1] if used else []


def _has_title(lines: list[Line], wall: str | None) -> bool:
    """Is the first line words, rather than a row with a slip in it?"""
    text = lines[0].text.strip()
    if len(text) > 500 or re.search(r"[\[{(]\s*[\[{(\d'\"].*[,\]]|=\s*[\[{(]|[\[{]$|/\*", text):
        return False
    if re.fullmatch(r"sep=.|\w+ *= *r?['\"]{3}\\?", text):  # Excel's hint, or a string's opening
        return True
    fields = re.split(r"[\s,;]+", text.strip(",;"))
    if sum(field in ("0", "1") for field in fields) > max(1, len(fields) // 2 - 1):
        return False
    as_wide_as_a_row = any(len(line.text.strip()) == len(text) for line in lines[1:2])
    if as_wide_as_a_row and 2 * sum(map(text.count, "#*X█■%@+-.01")) >= len(text):
        return False
    foreign = r"[^\W\d_SAGEFBXOP" + re.escape(wall or "") + "]"
    words = re.findall(r"[^\W\d_][^\W_]+", text)
    count = sum(len(re.findall(foreign, word, re.IGNORECASE)) for word in words)
    letters = sum(letter.isalpha() and letter not in "XxOo" for letter in text)
    return count >= 2 or (count == 1 and 2 * letters >= len(re.sub(r"[\s,;]", "", text)))


def _split_size_line(lines: list[Line]) -> tuple[list[int], list[Line]]:
    """Take a `rows cols` line off the top, unless it is a row of a grid two cells wide."""
    if not (found := lines and _SIZE_LINE.fullmatch(lines[0].text)):
        return [], lines
    size, rest = [int(found[1]), int(found[2])], _without_blank_ends(lines[1:])
    two_wide = not rest or len(re.findall(r"[^\s,;]+", rest[0].text[:99])) == 2
    if max(size) <= 3 and two_wide and (size != [len(rest), 2] or not rest):
        return [], lines
    check_size(*size)
    return size, rest


def _refuse_wall(wall: str | None, kind: str) -> None:
    if wall not in (None, "1"):
        raise MazeError(f"wall={wall} has no meaning for {kind}. Leave it out.")
