"""Convert text or bytes to a Maze: detect the format, call its reader, and choose the ends."""

import re

import numpy as np

from ..core.maze import MAX_SIDE, WALL, Grid, Maze, MazeError, check_side
from .boxes import BOXES, boxes_to_plain
from .characters import DOTS, align_first_row, read_characters, read_moving_ai
from .decoding import decode
from .headers import check_size_line, mark_ends, split_numbers, without_blank_ends, without_titles
from .legends import Legend, is_all_round, read_symbols
from .lines import GOAL, START, START_AND_GOAL, Hints, TextLine, numbered
from .rooms import PYAMAZE_HEADER, art_top, read_art, read_pyamaze
from .tables import read_table, unquote_rows, unwrap_code, unwrap_column

MAX_BYTES = 128 * 2**20
_NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook, a Word file or a zip. Save the sheet as CSV",
    (b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*", b"BM"): (
        "a photograph or another kind of image. Only a PNG in flat colors can be read"
    ),
    (b"%PDF",): "a PDF. Copy the maze into a text file",
    (b"{\\rtf",): "rich text (RTF). Save it as plain text",
}
_PUNCTUATION = set(",;[]{}()'\"`")
_EMOJI_STYLE = "\ufe0f"  # an invisible character that follows many emoji
HEAD_LENGTH, HEAD_LINES = 500, 5  # a format's header begins within so many characters or lines
LINES_PER_ROW = 3  # at most: some programs put empty lines between the rows
_SAVED = Legend("a saved maze", ".0", "#1", "S", "G", "&")
_SAVED_FORM = re.compile(r"(?=[^S&]*+[S&])(?=[^G&]*+[G&])(?:[#.SG&\n]++|(?:[01SG&][,\n])++)")
_PACKED = re.compile(r".{0,27}(?<![\d.+])\d{3}")  # early, since a heading later counts to 100


def parse(
    text: str | bytes | memoryview,
    *,
    start: object = None,
    goal: object = None,
    wall: object = None,
    encoding: str | None = None,
) -> Maze:
    """Read a maze from text or a file's bytes. `start`, `goal` and `wall` override what it says.

    Bytes are UTF-8, unless they begin with a byte order mark or you name their `encoding`.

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
    if wall is not None:
        wall = str(wall).removesuffix(_EMOJI_STYLE)
        if len(wall) != 1 or not wall.isprintable():
            raise MazeError(f"wall={wall} must be one symbol, such as wall=0 or wall='%'.")
    hints = Hints(start, goal, wall)
    if isinstance(text, str):
        grid = _read_text(text, hints)
    elif (data := bytes(text)).startswith(b"\x89PNG"):
        from .picture import read_png

        grid = read_png(data, hints)
    else:
        refuse_binary(data)
        grid = _read_text(decode(data, encoding), hints)

    starts = np.argwhere((grid == START) | (grid == START_AND_GOAL))
    if start is None and len(starts):
        start, *others = map(tuple, starts[:2].tolist())
        if others:
            raise MazeError(
                f"The maze marks {len(starts):,} starts, the first two at {start}, {others[0]}. "
                f"Keep one, or choose with start={start}."
            )
    if goal is None:  # without a start, Maze refuses the goals, and one is enough to show
        goals = np.argwhere((grid == GOAL) | (grid == START_AND_GOAL))
        if start is None:
            goals = goals[:1]
        goal = list(map(tuple, goals.tolist())) or None
    return Maze(grid == WALL, start, goal)


def check_length(length: int) -> None:
    """Refuse a file past the limit. Call it before reading the file."""
    if length > MAX_BYTES:
        raise MazeError(f"This is too large to read. The limit is {MAX_BYTES >> 20} MB.")


def refuse_binary(data: bytes) -> None:
    """Raise an error that names the kind of file, if it is a common kind that is not text."""
    for signatures, what in _NOT_TEXT.items():
        if data.startswith(signatures):
            raise MazeError(f"This is {what}.")


def _read_text(text: str, hints: Hints) -> Grid:
    """Return the grid of a text in any format."""
    if hints.wall is None and _SAVED_FORM.fullmatch(text):
        rows = text.replace(",", "").removesuffix("\n").split("\n", MAX_SIDE)
        if len(set(map(len, rows))) == 1:
            return read_symbols(numbered(rows), _SAVED, hints)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\xa0", " ").replace(_EMOJI_STYLE, "")
    if hints.wall in _PUNCTUATION:  # or it would be read as CSV or code
        text, hints = text.replace(str(hints.wall), "▓"), hints._replace(wall="▓")
    if header := PYAMAZE_HEADER.search(text, 0, HEAD_LENGTH):
        _refuse_wall(hints.wall, "a pyamaze file")
        return read_pyamaze(text, header)
    lines = _lines(text)
    for index, line in enumerate(lines[:HEAD_LINES]):
        if re.match(r"\s*type\s+octile", line.text, re.IGNORECASE):
            return read_moving_ai(lines[index:], hints)
    return _read_rows(text, lines, hints)


def _read_rows(text: str, lines: list[TextLine], hints: Hints) -> Grid:
    """Return the grid of a text that has no header of a known format."""
    lines = unquote_rows(unwrap_code(without_titles(lines, hints.wall)))
    size, ends, lines = split_numbers(lines)
    lines = unwrap_column(lines)
    if not without_blank_ends(lines):
        raise MazeError(
            "There is no maze here. Write rows such as #S..G#, or use load(path) for a file."
        )
    is_table = _is_table(lines)
    if not is_table:
        lines = align_first_row(lines)
    if len(BOXES.keys() & set(lines[0].text + lines[-1].text)) > 1 and hints.wall is None:
        lines = boxes_to_plain(lines)

    if top := art_top(lines):
        _refuse_wall(hints.wall, "wall art")
        grid = read_art(lines, len(top[1]), hints)
    elif is_table:
        has_empty_row = re.search(r"^[,;\t]+$", text, re.MULTILINE) is not None
        grid = read_table(lines, hints, has_empty_row)
    else:
        grid = read_characters(lines, hints, size)
        spaces = re.search(rf"\A\n* {{{grid.shape[1]}}}\n|\n {{{grid.shape[1]}}}\n*\Z", text)
        if spaces and "." not in text and not is_all_round(grid == WALL):
            raise MazeError(f"The line of spaces at the edge may be open cells, or blank. {DOTS}")
    if size:
        check_size_line(grid.shape, size, may_count_rooms=top is not None and not ends)
    are_ends_given = hints.has_ends if len(ends) > 2 else hints.start is not None
    if ends and not are_ends_given:
        mark_ends(grid, size, ends)
    return grid


def _is_table(lines: list[TextLine]) -> bool:
    """Return whether there are delimiters, or else numbers that stand apart."""
    first = lines[0].text.strip()
    if re.search("[,;\t]|^['\"]", first):
        return True
    text = "".join(line.text for line in lines)
    digits, walls = sum(map(text.count, "0123")), sum(map(text.count, "#*Xx█■%@+"))
    return digits > walls and not _PACKED.match(first)


def _lines(text: str) -> list[TextLine]:
    """Return the numbered lines, without blank ones around the maze or between all its rows."""
    line_breaks = text.rstrip().count("\n")
    check_side(line_breaks // LINES_PER_ROW, "lines")
    pieces = text.split("\n", line_breaks + 1)[: line_breaks + 1]
    lines = without_blank_ends(numbered(pieces))
    if len(lines) > 3 and not any(line.text for line in lines[1::2]):
        return lines[::2]
    return lines


def _refuse_wall(wall: str | None, kind: str) -> None:
    if wall not in (None, "1"):
        raise MazeError(f"wall={wall} has no meaning for {kind}. Leave it out.")
