"""Decide how a program's board looks: as a maze, a chessboard, a Sudoku, or plain values."""

from collections import Counter
from enum import Enum
from itertools import chain
from typing import Any, Literal, NamedTuple

from ...core.maze import Cell
from ..interpret.board import Board, Rows, has_cell, lookup_in
from ..interpret.text import to_text
from ..interpret.trace import ProgramTrace
from ..record.calls import NEVER
from ..record.objects import HeapObject

SURE_WALLS = {"#", "█", "■"}
WALLS = SURE_WALLS | {"0", "1", "True", "False", "-1", "WALL", *"XxWw*+|-%@▓"}
NO_MARKS = {"0", "1", "#"}  # these are wall or open, however rare
BLANKS = {"0", ".", " ", "", "None", "False", "-1", "_", "-", "inf"}
SUDOKU_BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4)}
MAZE_SHARE = 0.8  # of a maze's cells, at least this many are wall or open
SMALLEST_CHESSBOARD = 4
SAMPLED_CELLS, SAMPLED_STEPS, SAMPLED_READS = 300_000, 30, 500


class Appearance(NamedTuple):
    """How to draw a board. Values are held as their text."""

    kind: Literal["maze", "rooms", "chess", "sudoku", "plain"]
    shape: tuple[int, int]  # the largest that the board ever is
    values: list[str]  # all that it ever holds, the commonest at the start first
    blank: str | None  # the value that is drawn as an empty cell
    walls: frozenset[str] = frozenset()
    queen: str | None = None


def text_of(value: Any) -> str:
    """A cell's value as it is drawn."""
    if type(value) is str:
        return value
    if isinstance(value, Enum):
        return value._name_
    if type(value) is float and value.is_integer():
        value = int(value)
    return value.type_info.name if type(value) is HeapObject else to_text(value, 0, 20)


def appearance_of(trace: ProgramTrace, board: Board) -> Appearance:
    """Go by the values that the board holds, and by what the search does when it reads them."""
    samples = _samples(trace, board)
    rows = max(len(sample) for sample in samples)
    cols = max(len(row) for sample in samples for row in sample)
    shape = rows, max(cols, 1)
    made = _count(board.made_at(board.writes[0].step - 1) or board.given) if board.writes else None
    at_start = _count(board.given)
    seen = sum(map(_count, samples), at_start)
    written = dict.fromkeys(write.value for write in board.writes)
    values = list(dict.fromkeys([*seen, *map(text_of, written)]))
    values.sort(key=lambda value: -at_start[value])
    blank = next((value for value, _ in seen.most_common() if value in BLANKS), None)
    pieces = [value for value in values if value != blank]
    starts_uniform = len(made or at_start) == 1 and at_start.total() - max(at_start.values()) <= 2

    if trace.walls:  # the board itself only says which rooms have been reached
        outside = {text_of(write.value) for write in board.writes}
        return Appearance("rooms", shape, values, None, frozenset(outside))
    moves_by_cells = any(any(one.cells) for one in trace.frontiers)
    if _is_chessboard(shape, samples, pieces) and not moves_by_cells:
        if pieces[0] in ("Q", "q") or "queen" in "".join(trace.source).lower():
            return Appearance("chess", shape, values, blank, queen=pieces[0])
        if starts_uniform:
            return Appearance("chess", shape, values, blank)
    if _has_sudoku_digits(shape, pieces) and _has_no_repeat(board, blank):
        return Appearance("sudoku", shape, values, blank)
    # A generator's board starts as one value, so only its end shows what is wall.
    ground = board.last if starts_uniform else board.given
    walls = _walls(trace, board, ground, values[0] if starts_uniform else None)
    others = [value for value, _ in _count(ground).most_common() if value not in walls]
    if walls and others and _share(ground, {others[0], *walls}) >= MAZE_SHARE:
        dug = text_of(board.writes[0].value) if starts_uniform and board.writes else None
        is_dug = dug is not None and dug not in walls and dug in BLANKS
        return Appearance("maze", shape, values, dug if is_dug else others[0], walls)
    return Appearance("plain", shape, values, blank if starts_uniform else None)


def _samples(trace: ProgramTrace, board: Board) -> list[Rows]:
    """The board at some of its sizes, at steps spread through the run, and at the end."""
    count = max(1, min(SAMPLED_STEPS, SAMPLED_CELLS // (board.shape[0] * board.shape[1]) // 2))
    spread: list[Any] = [trace.jumps["change"], board.shape_changes]
    steps = [int(step) for steps in spread for step in steps[:: len(steps) // count + 1]]
    return [board.last, *(rows for step in steps if (rows := board.at(step)))]


def _count(rows: Rows) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, times in Counter(chain(*rows)).items():
        counts[text_of(value)] += times
    return counts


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


def _has_no_repeat(board: Board, blank: str | None) -> bool:
    rows = [[text for text in map(text_of, row) if text != blank] for row in board.given]
    return any(rows) and all(len(set(row)) == len(row) for row in rows)


def _walls(trace: ProgramTrace, board: Board, ground: Rows, solid: str | None) -> frozenset[str]:
    """A wall is a value that the code reads, and that its search never goes on from."""

    def values_at(cells: list[Cell | None]) -> set[str]:
        inside = (cell for cell in cells if cell and has_cell(ground, cell))
        return {text_of(ground[row][col]) for row, col in inside}

    counts = _count(ground)
    end = NEVER if solid else board.end_of_first()
    entered: list[Cell | None] = []
    stood_on: list[Cell | None] = []
    for frontier in trace.frontiers:
        count = min(SAMPLED_READS, int(frontier.entered.searchsorted(end)))
        sources = frontier.history.sources(count)
        entered += frontier.cells[:count]
        parents = {below if frontier.is_route else out for below, out in sources}
        stood_on += [frontier.cells[entry] for entry in parents if entry is not None]
    refused = {solid} if solid else values_at(_cells_read(trace, board, end))
    if not any(entered):
        refused = set()
    # A symbol that stands only once marks a start or a goal.
    common = {value for value in counts if counts[value] > 1 or value in NO_MARKS}
    walls = (refused & common & WALLS) - values_at(stood_on)
    if walls >= common:  # the search ended at once, so go by what it let in
        walls -= values_at(entered)
    if walls or not SURE_WALLS.isdisjoint(common):
        walls |= (common & {*SURE_WALLS, *"+-|"}) - (values_at(stood_on) - SURE_WALLS)
    return frozenset(walls)


def _cells_read(trace: ProgramTrace, board: Board, end: int) -> list[Cell | None]:
    cells: list[Cell | None] = []
    recording = trace.recording
    for site in (site for site in recording.lookups if site.kind == "read"):
        for step, event in recording.sample(site, SAMPLED_READS):
            lookup = lookup_in(event, step) if step < end else None
            if lookup and lookup.col is not None and lookup.grid is board.grid_at(step):
                cells.append((lookup.row, lookup.col))
    return cells
