"""Decide whether a board is a maze, a chessboard or a Sudoku. Every recorded use must agree."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from ...core.maze import Cell
from ...core.measures import manhattan
from ..record.calls import NEVER
from ..record.objects import Recorded
from .board import Board, Rows, has_cell, is_our_maze
from .frontier import Frontier
from .pictures import Meaning
from .recording import Recording

SUDOKU_BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4)}
SMALLEST_CHESSBOARD, MAX_OPENINGS, MAX_WALL_VALUES = 4, 2, 3
SAMPLED_ENTRIES, SAMPLED_READS = 2000, 500


class BoardMeaning(NamedTuple):
    """How a board is shown. With no `kind`, it is a plain table."""

    kind: Meaning | None = None
    blank: Recorded = None  # the value of an empty cell, which is not written in it
    walls: frozenset[Recorded] = frozenset()
    is_searched: bool = False  # whether a stack, a queue or the calls hold its cells


def meaning_of(recording: Recording, board: Board, frontiers: list[Frontier]) -> BoardMeaning:
    """Return what the values of a board, and the program's use of them, prove it to be."""
    searches = [frontier for frontier in frontiers if any(frontier.cells)]
    if is_our_maze(getattr(board.bindings[0][1], "parent", None)):
        found: BoardMeaning | None = BoardMeaning("maze", 0, frozenset({1}))
    else:
        found = _as_sudoku(board) or _as_chessboard(board, searches) or as_dug_maze(board)
        for search in searches:
            found = found or _as_maze(recording, board, search)
    return (found or BoardMeaning())._replace(is_searched=bool(searches))


def _as_sudoku(board: Board) -> BoardMeaning | None:
    """Return a Sudoku if it has digits and one blank value, and no given digit is repeated."""
    side, given = board.shape[0], board.given
    if side not in SUDOKU_BOXES or list(map(len, given)) != [side] * side:
        return None
    values = {*chain(*given), *(write.value for write in board.writes)}
    digits = {value for value in values if str(value) in map(str, range(1, side + 1))}
    if len(values - digits) != 1 or len(digits) < side - 1 or not board.writes:
        return None
    height, width = SUDOKU_BOXES[side]
    places = []  # each given digit with its row, with its column and with its box
    for row, col in product(range(side), repeat=2):
        if given[row][col] in digits:
            groups = ("row", row), ("column", col), (row // height, col // width)
            places += [(given[row][col], group) for group in groups]
    has_givens = len({value for value, _ in places}) > 1
    is_valid = has_givens and len(set(places)) == len(places)
    return BoardMeaning("sudoku", (values - digits).pop()) if is_valid else None


def _as_chessboard(board: Board, searches: list[Frontier]) -> BoardMeaning | None:
    """Return a chessboard if pieces are put down and taken back, at most one for each row."""
    side, blank = board.shape[0], _only_value(board)
    pieces = {write.value for write in board.writes} - blank
    if board.shape != (side, side) or side < SMALLEST_CHESSBOARD or len(pieces) != 1 or not blank:
        return None
    placed: set[Cell] = set()
    for _, cell, value in board.writes:
        if value in pieces:
            placed.add(cell)
        else:
            placed.discard(cell)
        if len(placed) > side:
            return None
    is_taken_back = any(write.value in blank for write in board.writes)
    moves = [move for search in searches for move in _moves(search)]
    is_a_walk = moves and all(manhattan(start, end) <= 1 for start, end in moves)
    return BoardMeaning("chessboard", blank.pop()) if is_taken_back and not is_a_walk else None


def as_dug_maze(board: Board) -> BoardMeaning | None:
    """Return a maze if rooms and doors are dug into a solid board, but never a wall's corner."""
    solid = _only_value(board)
    written = Counter(write.value for write in board.writes if write.value not in solid)
    if not solid or not written:
        return None
    opened = next(iter(written))
    dug = {write.cell for write in board.writes if write.value == opened}
    # Rooms and the two kinds of door have three of the four parities. Corners have the fourth.
    has_corners = len({(row % 2, col % 2) for row, col in dug}) == 3
    joined = [(row, col) for row, col in dug if {(row - 1, col), (row, col - 1)} & dug]
    is_dug = has_corners and len(dug) > 4 and 2 * len(joined) > len(dug)
    return BoardMeaning("maze", opened, frozenset(solid)) if is_dug else None


def _as_maze(recording: Recording, board: Board, search: Frontier) -> BoardMeaning | None:
    """Return a maze if there is a wall: a value that the search reads and never goes on from."""
    begun = max(int(search.entered[0]), board.first_read)
    end = next((step for step, _ in board.bindings if step > begun), NEVER)
    ground, sources = board.given_at(begun) or [[]], dict(_sources(search, end))
    counts = Counter(chain(*ground))
    is_by_levels = not search.history.pops and not search.is_route
    if not is_by_levels and _counts_islands(board, search):
        return None
    entered = [cell for entry in sources if (cell := search.cells[entry])]
    read = _values_at(ground, _read_near(recording, board, entered, end))
    expanded = entered if is_by_levels else [start for start, _ in _moves(search, end)]
    floors = _values_at(ground, expanded)
    later_reads = board.first_reads(recording, SAMPLED_READS, since=int(search.entered[0]))
    floors |= _values_at(ground, _read_then_entered(search, later_reads, end))
    # A search may test a cell before it enters, or only afterwards.
    refused = read - _values_at(ground, entered)
    walls = refused or read - floors
    repeated = {value for value, count in counts.items() if count > 1}  # not a start or a goal
    if len(counts) > 2:
        walls = walls & repeated
    if len(walls) > 1:  # a maze that is drawn with +, - and | has those all around it
        walls = _with_border(walls, ground, floors, repeated)
    has_costs = len(floors & repeated) > 1
    if has_costs and not refused:
        return None
    return _maze_with(walls, floors & repeated, counts)


def _read_near(recording: Recording, board: Board, entered: list[Cell], end: int) -> list[Cell]:
    """Return the cells that were read before the step `end`, at or next to an entered cell."""
    near = {(row + a, col + b) for row, col in entered for a in (-1, 0, 1) for b in (-1, 0, 1)}
    reads = board.first_reads(recording, SAMPLED_READS)
    return [cell for (_, cell), step in reads.items() if cell in near and step < end]


def _with_border(
    walls: set[Recorded], ground: Rows, floors: set[Recorded], repeated: set[Recorded]
) -> set[Recorded]:
    """Return the walls and the border's repeated values, or an empty set if it is open."""
    border = [*ground[0], *ground[-1]]
    for row in filter(None, ground[1:-1]):
        border += row[0], row[-1]
    is_closed = sum(value in floors for value in border) <= MAX_OPENINGS
    return walls | (repeated & set(border)) - floors if is_closed else set()


def _maze_with(
    walls: set[Recorded], floors: set[Recorded], counts: Counter[Recorded]
) -> BoardMeaning | None:
    """Return a maze with these walls, or None if the counts of the values do not fit a maze."""
    others = [value for value, _ in counts.most_common() if value not in walls]
    if not others or not 0 < len(walls) <= MAX_WALL_VALUES:
        return None
    # In a word search, most values are neither walked on nor refused.
    if len(others) > 3 and 4 * sum(counts[value] for value in others[1:]) > counts.total():
        return None
    blank = next((value for value in others if value in floors), others[0])
    return BoardMeaning("maze", blank, frozenset(walls))


def _read_then_entered(
    search: Frontier, reads: dict[tuple[Recorded, Cell], int], end: int
) -> list[Cell]:
    """Return the cells that were entered right after they were read. They cannot be walls."""
    in_order = sorted((step, cell) for (_, cell), step in reads.items())
    found, seen = [], set()
    for entry, _ in _sources(search, end):
        cell, done = search.cells[entry], bisect_left(in_order, (search.entered[entry],))
        if cell and cell not in seen and done and in_order[done - 1][1] == cell:
            found.append(cell)
        seen.add(cell)
    return found


def _counts_islands(board: Board, search: Frontier) -> bool:
    """Return whether the search starts again and again in one grid, each time at another cell."""
    roots = [entry for entry, source in _sources(search, NEVER) if source is None]
    starts = {(board.grid_at(int(search.entered[entry])), search.cells[entry]) for entry in roots}
    has_several = len(starts) > len({grid for grid, _ in starts})
    return has_several and (search.is_calls or search.history.is_recreated)


def _only_value(board: Board) -> set[Recorded]:
    """Return a set with the value that a board was filled with, or an empty set."""
    if not board.writes:
        return set()
    values = set(chain(*board.made_at(board.writes[0].step - 1) or []))
    return values if len(values) == 1 else set()


def _sources(search: Frontier, end: int) -> Iterator[tuple[int, int | None]]:
    """Yield each entry before the step `end`, with the entry that it came from, or None."""
    count = min(SAMPLED_ENTRIES, int(search.entered.searchsorted(end)))
    for entry, (below, last_out) in enumerate(search.history.sources(count)):
        yield entry, below if search.is_route else last_out


def _moves(search: Frontier, end: int = NEVER) -> Iterator[tuple[Cell, Cell]]:
    """Yield the cell that each entry came from, and the entry's own cell."""
    for entry, source in _sources(search, end):
        start = None if source is None else search.cells[source]
        cell = search.cells[entry]
        if start and cell:
            yield start, cell


def _values_at(rows: Rows, cells: list[Cell]) -> set[Recorded]:
    return {rows[row][col] for row, col in cells if has_cell(rows, (row, col))}
