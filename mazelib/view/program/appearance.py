"""Decide how a program's board looks: as a maze, a chessboard, a Sudoku, or plain values."""

import re
from collections import Counter
from enum import Enum
from itertools import chain
from typing import Any, Literal, NamedTuple

from ...trace.program.boards import BoardHistory, Rows
from ...trace.program.trace import ProgramTrace

SURE_WALLS = {"#", "█", "■"}
WALLS = SURE_WALLS | {"0", "1", "True", "False", "-1", *"XxWw*+|-%@▓"}
NO_MARKS = {"0", "1", "#"}  # these are wall or open, however rare
BLANKS = {"0", ".", " ", "", "None", "False", "-1", "_", "-", "inf"}
SUDOKU_BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4)}
MAZE_SHARE = 0.8  # of a maze's cells, at least this many are wall or open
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
    changes = trace.jumps["change"]
    steps = [*board.shape_changes[:SAMPLED_STEPS], *changes[:: len(changes) // SAMPLED_STEPS + 1]]
    samples = [rows for step in [*steps, len(trace) - 1] if (rows := board.at(step))] or [[[""]]]
    shape = max(map(len, samples)), max(1, *(len(row) for rows in samples for row in rows))
    start = _count(board.first)
    seen = start + sum(map(_count, samples), Counter())
    values = list(dict.fromkeys([*start, *seen, *(text_of(one.value) for one in board.writes)]))
    values.sort(key=lambda value: -start[value])
    blank = next((value for value, _ in seen.most_common() if value in BLANKS), None)

    pieces = [value for value in values if value != blank]
    if shape[0] == shape[1] > 3 and len(pieces) == 1 and _is_one_to_a_row(samples, pieces[0]):
        is_named = pieces[0] in ("Q", "q") or re.search("queen", "".join(trace.source), re.I)
        if is_named or len(start) == 1:
            return Appearance("chess", shape, values, blank, queen=pieces[0] if is_named else None)
    digits = {str(digit) for digit in range(1, shape[0] + 1)}
    is_square = shape[0] == shape[1] and shape[0] in SUDOKU_BOXES
    if is_square and len(pieces) > 2 and digits >= set(pieces) and _has_no_repeat(board, blank):
        return Appearance("sudoku", shape, values, blank)
    # A generator's board starts as one value, so only its end shows what is wall.
    ground = board.first if len(start) > 1 else board.rows
    open_value, walls = _open_and_walls(trace, ground)
    counts = _count(ground)
    wall_or_open = sum(counts[value] for value in {open_value, *walls})
    if walls and wall_or_open >= MAZE_SHARE * counts.total():
        return Appearance("maze", shape, values, open_value, walls)
    return Appearance("plain", shape, values, blank if len(start) == 1 else None)


def _count(rows: Rows) -> Counter[str]:
    return Counter(map(text_of, chain(*rows)))


def _is_one_to_a_row(samples: list[Rows], piece: str) -> bool:
    return all(_count(rows)[piece] <= len(rows) for rows in samples)


def _has_no_repeat(board: BoardHistory, blank: str | None) -> bool:
    rows = [[text for text in map(text_of, row) if text != blank] for row in board.first]
    return any(rows) and all(len(set(row)) == len(row) for row in rows)


def _open_and_walls(trace: ProgramTrace, rows: Rows) -> tuple[str, frozenset[str]]:
    """The open value is the one that the search goes on from. With no search, go by the border."""
    counts = _count(rows)
    cells = trace.frontier.cells if trace.frontier else []
    if trace.tree and len(trace.tree.parents) == len(cells):  # it may push a wall, and then test it
        cells = [cells[0], *(cells[parent] for parent in set(trace.tree.parents) if parent >= 0)]
    stood_on = Counter(
        text_of(rows[cell[0]][cell[1]])
        for cell in cells
        if cell and 0 <= cell[0] < len(rows) and 0 <= cell[1] < len(rows[cell[0]])
    )
    # A symbol that stands only once marks a start or a goal.
    common = [value for value, times in counts.most_common() if times > 1 or value in NO_MARKS]
    open_values = sorted(set(common) - SURE_WALLS, key=lambda v: (stood_on[v], counts[v]))
    if not stood_on and SURE_WALLS.isdisjoint(common):
        border = _count([rows[0], rows[-1], *(row[:1] + row[-1:] for row in rows[1:-1])])
        wall, times = max(border.items(), key=lambda item: item[1], default=("", 0))
        is_walled = wall in ("0", "1") and len(rows) > 2 and times >= border.total() - 2
        open_values = [value for value in open_values if value != wall] if is_walled else []
    if not open_values:
        return "", frozenset()
    return open_values[-1], frozenset(WALLS.intersection(common) - {open_values[-1]})
