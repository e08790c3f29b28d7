"""Read the lines around the rows: a title, and the size and ends that online judges give."""

import re

from ..core.maze import OPEN, WALL, Cell, Grid, MazeError, check_size
from .legends import GOALS, STARTS
from .lines import GOAL, START, START_AND_GOAL, TextLine

MAX_TITLE_LENGTH = 500  # a longer line is a row, and would be slow to search
END_NUMBERS = 4  # the row and the column of the start, and of the goal
WALLS = "#*█■%@+1"
SHORTEST_WORD = 3  # fewer letters side by side may be a start and a goal
_RUN_OF_LETTERS = re.compile(r"[^\W\d_][^\W_]+")  # a letter, and then letters or digits
_CODE = re.compile(r"[\[{(]\s*[\[{(\d'\"].*[,\]]|=\s*[\[{(]|[\[{]$|/\*|^\[['\"]")
_PREAMBLE = re.compile(r"sep=.|\w+ *= *r?['\"]{3}\\?")  # Excel's hint, or a string's opening
_NUMBERS = re.compile(r"\s*\d{1,18}(?:(?:[ \t]*[,;x×][ \t]*|[ \t]+)\d{1,18}){0,5}[\s,;]*")


def is_blank(line: TextLine) -> bool:
    """Return whether the line is empty, or is only a spreadsheet's commas or a code fence."""
    return not line.text.strip().strip(",;`\"'\x1a\t ")


def without_blank_ends(lines: list[TextLine]) -> list[TextLine]:
    """Return the lines without the blank ones at the start and at the end."""
    used = [index for index, line in enumerate(lines) if not is_blank(line)]
    return lines[used[0] : used[-1] + 1] if used else []


def without_titles(lines: list[TextLine], wall: str | None) -> list[TextLine]:
    """Return the lines from the first one that is neither blank nor a title."""
    last_row = set(lines[-1].text.strip()) if len(lines) > 1 else set()
    cells = last_row | set((wall or "").upper()) | set(WALLS + "-.0")
    if last_row.isdisjoint(WALLS):
        cells |= set("XOP")  # beside those walls, these letters are likelier to be a word's
    for index, line in enumerate(lines):
        below = lines[min(index + 1, len(lines) - 1)].text.strip()
        if not is_blank(line) and not _is_title(line.text.strip(), below, cells):
            return lines[index:]
    return []


def _is_title(text: str, below: str, cells: set[str]) -> bool:
    """Return whether the line is words, and not a row with a mistake in it."""
    if len(text) > MAX_TITLE_LENGTH or _CODE.search(text) or _has_many_number_cells(text):
        return False
    if _PREAMBLE.fullmatch(text):
        return True
    # A word has mostly different letters, where a stretch of a row repeats a few.
    words = [run for run in _RUN_OF_LETTERS.findall(text.upper()) if len(set(run)) > len(run) / 2]
    letters = set(filter(str.isalpha, "".join(words)))
    meaningless = letters - set(STARTS + GOALS) - {cell.upper() for cell in cells}
    is_as_wide = len(text) == len(below)
    like_cells = sum(symbol in cells for symbol in text.replace(" ", ""))
    unlike_cells = len(text) - like_cells
    if len(meaningless) >= 2:  # more than a typing mistake would explain
        return not is_as_wide or like_cells < unlike_cells
    has_word = bool(meaningless) or len(letters) >= SHORTEST_WORD
    is_written_as_words = text.istitle() or (like_cells == 0 and " " in text)
    return has_word and like_cells <= unlike_cells and (is_written_as_words or not is_as_wide)


def _has_many_number_cells(text: str) -> bool:
    """Return whether about half of its fields are 0 or 1. The title "Maze 1" has only one."""
    fields = re.split(r"[\s,;]+", text.strip(",;"))
    number_cells = fields.count("0") + fields.count("1")
    return number_cells > 1 and number_cells >= len(fields) // 2


def split_numbers(lines: list[TextLine]) -> tuple[list[int], list[int], list[TextLine]]:
    """Return the size, the ends and the rows. The ends are lines of numbers unlike a row."""
    if not lines or not _NUMBERS.fullmatch(lines[0].text):
        return [], [], lines
    numbers, rest = _integers(lines[0]), without_blank_ends(lines[1:])
    # The line that is most surely a row is the longest, and if possible has more than numbers.
    row = max(rest or lines, key=lambda line: (not _NUMBERS.fullmatch(line.text), len(line.text)))
    layout = _layout(row)
    if not _is_size_line(lines[0], layout, len(rest)):
        return [], [], lines
    if len(numbers) > 1:
        check_size(*numbers[:2])
    extra = [line for line in rest if _NUMBERS.fullmatch(line.text) and _layout(line) != layout]
    more = [number for line in extra for number in _integers(line)]
    if len(numbers + more) <= 2 + END_NUMBERS and len(more) % 2 == 0:  # or they are bad rows
        numbers += more
        rest = without_blank_ends([line for line in rest if line not in extra])
    sides = 2 - len(numbers) % 2  # the ends are pairs, so an odd count has only the rows
    return numbers[:sides], numbers[sides:], rest


def _is_size_line(line: TextLine, row_layout: list[int], rows_below: int) -> bool:
    """Return whether these numbers are `rows`, `rows cols`, or those two and the ends."""
    numbers = _integers(line)
    are_cells = max(numbers) <= WALL or 0 in numbers[:2] or "1111" in line.text  # a packed wall
    if are_cells or len(numbers) not in (1, 2, 2 + END_NUMBERS):
        return False
    is_too_large_for_cells = len(numbers) == 2 and max(numbers) > GOAL
    return _layout(line) != row_layout or numbers == [rows_below, 2] or is_too_large_for_cells


def _integers(line: TextLine) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", line.text)]


def _layout(line: TextLine) -> list[int]:
    """Return what rows have in common: the number of fields, or the length of the only field."""
    fields = re.split(r" *[,;\t] *| +", line.text.strip(" \t,;"))
    return [len(fields)] if len(fields) > 1 else [1, len(fields[0])]


def check_size_line(shape: tuple[int, ...], size: list[int], may_count_rooms: bool = False) -> None:
    """Refuse a size that the maze does not have. The size of wall art may count rooms."""
    rows, cols = shape
    allowed = [[rows], [rows, cols], [cols, rows]]
    if may_count_rooms:
        allowed += [[side // 2 for side in sides] for sides in allowed]
    if size not in allowed:
        raise MazeError(
            f"The size line says {' by '.join(map(str, size))}, but the maze under it is {rows} "
            f"by {cols}. Is a row missing? If not, correct or remove the size line."
        )


def mark_ends(grid: Grid, size: list[int], ends: list[int]) -> None:
    """Mark the start and any goal, counting from 0 or from 1, whichever gives open cells."""
    rows, cols = grid.shape

    def is_open(cell: Cell) -> bool:
        row, col = cell
        return 0 <= row < rows and 0 <= col < cols and grid[cell] == OPEN

    as_written = list(zip(ends[::2], ends[1::2]))
    choices = [as_written, [(row - 1, col - 1) for row, col in as_written]]
    possible = [cells for cells in choices if all(map(is_open, cells))]
    if len(possible) != 1 or size[0] != rows or grid.max() >= START:
        from_0, from_1 = (", goal=".join(map(str, cells)) for cells in choices)
        raise MazeError(
            "It is unclear which open cells the lines of numbers mean. If they are row and "
            f"column counted from 0, add start={from_0}. If they count from 1, add start={from_1}."
        )
    for cell, mark in zip(possible[0], (START, GOAL)):
        grid[cell] = mark if grid[cell] == OPEN else START_AND_GOAL
