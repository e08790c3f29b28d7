"""Decide how a program's board looks: as a maze, a chessboard, a Sudoku, or plain values."""

from collections import Counter
from enum import Enum
from itertools import chain
from typing import Any, Literal, NamedTuple

from ...trace.tree import NO_NODE
from ..interpret.trace import ProgramTrace
from ..record.boards import BoardHistory, Rows

SURE_WALLS = {"#", "█", "■"}
WALLS = SURE_WALLS | {"0", "1", "True", "False", "-1", *"XxWw*+|-%@▓"}
NO_MARKS = {"0", "1", "#"}  # these are wall or open, however rare
BLANKS = {"0", ".", " ", "", "None", "False", "-1", "_", "-", "inf"}
SUDOKU_BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4)}
MAZE_SHARE = 0.8  # of a maze's cells, at least this many are wall or open
SMALLEST_CHESSBOARD = 4
SAMPLED_STEPS = 30


class Appearance(NamedTuple):
    """How to draw a board. Values are held as their text."""

    kind: Literal["maze", "chess", "sudoku", "plain"]
    shape: tuple[int, int]  # the largest that the board ever is
    values: list[str]  # all that it ever holds, the commonest at the start first
    blank: str | None  # the value that is drawn as an empty cell
    walls: frozenset[str] = frozenset()
    queen: str | None = None


def text_of(value: Any) -> str:
    """A cell's value as it is drawn."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def appearance_of(trace: ProgramTrace, board: BoardHistory) -> Appearance:
    """Go by the values that the board holds, and by those that the search stands on."""
    samples = _samples(trace, board)
    rows = max(len(sample) for sample in samples)
    cols = max(len(row) for sample in samples for row in sample)
    shape = rows, max(cols, 1)
    at_start = _count(board.first)
    seen = sum(map(_count, samples), at_start)
    values = list(dict.fromkeys([*seen, *(text_of(write.value) for write in board.writes)]))
    values.sort(key=lambda value: -at_start[value])
    blank = next((value for value, _ in seen.most_common() if value in BLANKS), None)
    pieces = [value for value in values if value != blank]
    starts_uniform = len(at_start) == 1

    if _is_chessboard(shape, samples, pieces):
        if pieces[0] in ("Q", "q") or "queen" in "".join(trace.source).lower():
            return Appearance("chess", shape, values, blank, queen=pieces[0])
        if starts_uniform:
            return Appearance("chess", shape, values, blank)
    if _has_sudoku_digits(shape, pieces) and _has_no_repeat(board, blank):
        return Appearance("sudoku", shape, values, blank)
    # A generator's board starts as one value, so only its end shows what is wall.
    ground = board.first if len(at_start) > 1 else board.rows
    open_value, walls = _open_and_walls(trace, ground)
    if walls and _share(ground, {open_value, *walls}) >= MAZE_SHARE:
        return Appearance("maze", shape, values, open_value, walls)
    return Appearance("plain", shape, values, blank if starts_uniform else None)


def _samples(trace: ProgramTrace, board: BoardHistory) -> list[Rows]:
    """The board at each of its first sizes, at steps spread through the run, and at the end."""
    changes = trace.jumps["change"]
    steps = [*board.shape_changes[:SAMPLED_STEPS], *changes[:: len(changes) // SAMPLED_STEPS + 1]]
    samples = [board.at(step) for step in [*steps, len(trace) - 1]]
    return [rows for rows in samples if rows] or [[[""]]]


def _count(rows: Rows) -> Counter[str]:
    return Counter(map(text_of, chain(*rows)))


def _share(rows: Rows, values: set[str]) -> float:
    counts = _count(rows)
    return sum(counts[value] for value in values) / counts.total()


def _is_chessboard(shape: tuple[int, int], samples: list[Rows], pieces: list[str]) -> bool:
    """Is it square, with one kind of piece, and never more of them than rows?"""
    if shape[0] != shape[1] or shape[0] < SMALLEST_CHESSBOARD or len(pieces) != 1:
        return False
    return all(_count(rows)[pieces[0]] <= len(rows) for rows in samples)


def _has_sudoku_digits(shape: tuple[int, int], pieces: list[str]) -> bool:
    if shape[0] != shape[1] or shape[0] not in SUDOKU_BOXES:
        return False
    digits = {str(digit) for digit in range(1, shape[0] + 1)}
    return len(pieces) > 2 and digits.issuperset(pieces)  # with only two, it may be a maze


def _has_no_repeat(board: BoardHistory, blank: str | None) -> bool:
    rows = [[text for text in map(text_of, row) if text != blank] for row in board.first]
    return any(rows) and all(len(set(row)) == len(row) for row in rows)


def _open_and_walls(trace: ProgramTrace, rows: Rows) -> tuple[str, frozenset[str]]:
    """The open value is the one that the search goes on from. With no search, go by the border."""
    counts, stood_on = _count(rows), _values_stood_on(trace, rows)
    # A symbol that stands only once marks a start or a goal.
    common = [value for value in sorted(counts) if counts[value] > 1 or value in NO_MARKS]
    may_be_open = [value for value in common if value not in SURE_WALLS]
    if not stood_on and SURE_WALLS.isdisjoint(common):
        wall = _outer_wall(rows)
        may_be_open = [value for value in may_be_open if value != wall] if wall else []
    if not may_be_open:
        return "", frozenset()
    open_value = max(may_be_open, key=lambda value: (stood_on[value], counts[value]))
    return open_value, frozenset(WALLS.intersection(common) - {open_value})


def _values_stood_on(trace: ProgramTrace, rows: Rows) -> Counter[str]:
    """The values of the cells that the search went on from, since it may push a wall to test it."""
    cells = trace.frontier.cells if trace.frontier else []
    if trace.tree and len(trace.tree.parents) == len(cells):
        parents = set(trace.tree.parents) - {NO_NODE}
        cells = [cells[0], *(cells[parent] for parent in parents)]
    values: Counter[str] = Counter()
    for row, col in filter(None, cells):
        if 0 <= row < len(rows) and 0 <= col < len(rows[row]):
            values[text_of(rows[row][col])] += 1
    return values


def _outer_wall(rows: Rows) -> str | None:
    """The 0 or 1 that runs all round the edge, but for an entrance and an exit."""
    border = _count([rows[0], rows[-1], *(row[:1] + row[-1:] for row in rows[1:-1])])
    for value in ("0", "1"):
        if len(rows) > 2 and border[value] >= max(1, border.total() - 2):
            return value
    return None
