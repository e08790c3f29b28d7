"""Which of a program's grids is its board? The one whose cells the code reads."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain
from typing import Any

from ..record.calls import NEVER
from ..record.contents import MAX_CELLS
from ..record.objects import SEQUENCES, HeapObject, Summary, parts_of, shape_of
from .board import Board, Rows, as_grid, is_row, lookup_in, rows_of
from .recording import Bindings, Recording, name_of

MAX_FIRST_MARKS = 2  # a start and a goal may be marked before the search begins
MAX_GRIDS = 8  # that are followed through the run


@dataclass
class _Use:
    """How the code uses the grids that one name holds."""

    grids: dict[Any, int] = field(default_factory=dict)  # each with the first step that names it
    lookups: float = 0
    first_read: int = NEVER


@dataclass
class Grids:
    """The grids of a run, the likeliest board first."""

    boards: list[Board]
    too_large: str = ""  # the name of one that would have been the board


def find_grids(recording: Recording) -> Grids:
    """Return every grid whose cells the code names. One that starts blank is last."""
    uses, too_large = _uses(recording), _large_array(recording)
    found: list[tuple[Any, Board]] = []
    by_grid: Counter[Any] = Counter()
    for use in uses.values():
        by_grid.update(dict.fromkeys(use.grids, round(use.lookups / len(use.grids))))
    taken: set[Any] = set()
    for name, use in sorted(uses.items(), key=lambda item: -item[1].lookups)[: 3 * MAX_GRIDS]:
        grid, step = next(iter(use.grids.items()))
        if taken.issuperset(use.grids) or len(found) == MAX_GRIDS:
            continue
        rows = rows_of(grid, step) or []
        if sum(map(len, rows)) > MAX_CELLS:
            too_large = name
        elif _is_like_a_board(rows) or _is_like_a_board(rows_of(grid, NEVER) or []):
            taken.update(use.grids)
            board = named_board(recording, name, list(use.grids), use.first_read)
            if board and (use.first_read < NEVER or min(board.shape) > 1):
                is_read, lookups = use.first_read < NEVER, sum(by_grid[used] for used in use.grids)
                rank = not starts_blank(board), not _holds_flags(board), is_read, lookups
                found.append((rank, board))
    found.sort(key=lambda pair: pair[0], reverse=True)
    return Grids([board for _, board in found], too_large)


def named_board(
    recording: Recording, name: str, grids: list[Any] | None = None, first_read: int = NEVER
) -> Board | None:
    """Return the board that a name holds. `grids` are some that the code is known to have used."""
    bindings = [(step, as_grid(value)) for step, value in recording.follow(name)]
    if grids and not any(grid is grids[0] for _, grid in bindings):
        bindings = [(grids[0].born.step if type(grids[0]) is HeapObject else 0, grids[0])]
    return board_of(name, bindings, first_read)


def board_of(name: str, bindings: Bindings, first_read: int = NEVER) -> Board | None:
    """Return the board of those of these values that are grids, if any are."""
    bindings = [(step, grid) for step, value in bindings if _has_rows(grid := as_grid(value), step)]
    if not bindings:
        return None
    step, grid = bindings[0]
    if type(grid) is HeapObject:  # it may have had another name before
        bindings[0] = min(step, grid.born.step), grid
    board = Board(name, bindings, bindings[0][0] if first_read == NEVER else first_read)
    return board if 0 < board.shape[0] * board.shape[1] <= MAX_CELLS else None


def starts_blank(board: Board) -> bool:
    """Return whether a board was made with one value, and was nearly so when first read."""
    made = board.made_at(board.writes[0].step - 1) if board.writes else board.given
    return _odd_cells(made or []) == 0 and _odd_cells(board.given) <= MAX_FIRST_MARKS


def _uses(recording: Recording) -> dict[str, _Use]:
    """Return how the code uses the grids of each name."""
    uses: dict[str, _Use] = {}
    for site, indexes in recording.lookups.items():
        if site.has_fixed_index and site.kind == "read":  # as in `moves[i][0]`
            continue
        sample = list(recording.sample(site))
        for step, event in sample:
            lookup = lookup_in(event, step)
            if not lookup or shape_of(lookup.grid) not in SEQUENCES:
                continue
            is_named = site.text and lookup.grid is event.values[0]
            name = (
                site.text if is_named else type(lookup.grid) is HeapObject and name_of(lookup.grid)
            )
            is_bare_row = lookup.grid is not event.values[0] and not _is_wide(lookup.grid, step)
            if name and not is_bare_row:
                use = uses.setdefault(name, _Use())
                use.grids.setdefault(lookup.grid, step)
                use.lookups += 0 if site.has_fixed_index else len(indexes) / len(sample)
                if not lookup.is_store:
                    use.first_read = min(use.first_read, step)
    # An object may do the indexing itself. Then writes are the only sign of a board.
    return uses or _written_grids(recording)


def _written_grids(recording: Recording) -> dict[str, _Use]:
    """Return the grids whose cells are written, by name."""
    uses: dict[str, _Use] = {}
    for row in recording.changed:
        is_written = row.edits and all(edit.replaces for edit in row.edits)
        if is_written and row.parent and _is_wide(row.parent, NEVER) and name_of(row.parent):
            uses.setdefault(name_of(row.parent), _Use({row.parent: row.born.step}))
    return uses


def _is_wide(grid: Any, step: int) -> bool:
    """Return whether a list has several rows and keeps them, unlike a list of paths."""
    rows = parts_of(grid, step)
    return len(rows) > 2 and not grid.edits if type(grid) is HeapObject else False


def _has_rows(grid: Any, step: int) -> bool:
    if shape_of(grid) not in SEQUENCES:
        return False
    return any(rows and is_row(rows[0]) for rows in (parts_of(grid, step), parts_of(grid, NEVER)))


def _is_like_a_board(rows: Rows) -> bool:
    """Return whether these are strings, or rows of plain values that are equally long."""
    if not rows or not all(rows) or not all(map(_is_cell_value, rows[0])):
        return False
    return len(set(map(len, rows))) == 1 or type(rows[0][0]) is str


def _is_cell_value(value: Any) -> bool:
    return isinstance(value, Enum) or type(value) not in (HeapObject, tuple)


def _holds_flags(board: Board) -> bool:
    """Return whether a grid starts as all None or all False."""
    first_value = next(chain(*board.given), None)
    return (first_value is None or first_value is False) and starts_blank(board)


def _odd_cells(rows: Rows) -> int:
    counts = Counter(chain(*rows))
    return counts.total() - max(counts.values(), default=0)


def _large_array(recording: Recording) -> str:
    """Return the name of an array that was too large to copy, and whose cells the code names."""
    for site in recording.lookups:
        if len(site.indexes) == 2 and site.text:
            for _, value in recording.follow(site.text)[:1]:
                is_array = type(value) is Summary and value.text.startswith("<array")
                if is_array and value.size > MAX_CELLS:
                    return site.text
    return ""
