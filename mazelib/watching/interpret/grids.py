"""Find a program's grids. Its board is the grid whose cells the code reads most."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain
from typing import TypeGuard

from ..record.calls import NEVER
from ..record.contents import MAX_CELLS
from ..record.objects import SEQUENCES, HeapObject, Recorded, Summary, parts_of, shape_of
from ..record.sites import ProbeEvent
from .board import Board, Rows, as_grid, is_row, lookup_in, rows_of
from .recording import Bindings, Recording, name_of

MAX_FIRST_MARKS = 2  # a start and a goal may be marked before the search begins
MAX_GRIDS = 8  # no more than these become a Board


@dataclass
class _Use:
    """How the code uses the grids that one name holds."""

    grids: dict[Recorded, int] = field(
        default_factory=dict
    )  # each with the first step that names it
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
    found: list[tuple[tuple[int, ...], Board]] = []
    by_grid: Counter[Recorded] = Counter()
    for use in uses.values():
        by_grid.update(dict.fromkeys(use.grids, round(use.lookups / len(use.grids))))
    taken: set[Recorded] = set()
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
    recording: Recording, name: str, grids: list[Recorded] | None = None, first_read: int = NEVER
) -> Board | None:
    """Return the board that a name holds. `grids` are some that the code is known to have used."""
    bindings = [(step, as_grid(value)) for step, value in recording.bindings_of(name)]
    if grids and not any(grid is grids[0] for _, grid in bindings):
        bindings = [(grids[0].created.step if type(grids[0]) is HeapObject else 0, grids[0])]
    return board_of(name, bindings, first_read)


def board_of(name: str, bindings: Bindings, first_read: int = NEVER) -> Board | None:
    """Return a Board of those values in `bindings` that are grids, or None if none is."""
    bindings = [(step, as_grid(value)) for step, value in bindings]
    bindings = [(step, grid) for step, grid in bindings if _has_rows(grid, step)]
    if not bindings:
        return None
    step, grid = bindings[0]
    if type(grid) is HeapObject:  # it may have had another name before
        bindings[0] = min(step, grid.created.step), grid
    board = Board(name, bindings, bindings[0][0] if first_read == NEVER else first_read)
    return board if 0 < board.shape[0] * board.shape[1] <= MAX_CELLS else None


def starts_blank(board: Board) -> bool:
    """Return whether a board was made with one value, and was nearly so when first read."""
    made = board.made_at(board.writes[0].step - 1) if board.writes else board.given
    return (
        _count_exceptional_cells(made or []) == 0
        and _count_exceptional_cells(board.given) <= MAX_FIRST_MARKS
    )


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
            if name := _grid_name(event, lookup.grid, step):
                use = uses.setdefault(name, _Use())
                use.grids.setdefault(lookup.grid, step)
                if not site.has_fixed_index:
                    use.lookups += len(indexes) / len(sample)
                if not lookup.is_store:
                    use.first_read = min(use.first_read, step)
    # An object may do the indexing itself. Then writes are the only sign of a board.
    return uses or _written_grids(recording)


def _grid_name(event: ProbeEvent, grid: Recorded, step: int) -> str:
    """Return the name of the grid in which an event looks, or "" if the lookup does not count."""
    if grid is not event.values[0]:  # the code looks in one row, as in `row[col]`
        return name_of(grid) if _is_wide(grid, step) else ""
    if event.site.text:
        return event.site.text
    return name_of(grid) if type(grid) is HeapObject else ""


def _written_grids(recording: Recording) -> dict[str, _Use]:
    """Return the grids whose cells are written, by name."""
    uses: dict[str, _Use] = {}
    for row in recording.changed:
        is_written = row.edits and all(edit.replaces for edit in row.edits)
        if is_written and row.parent and _is_wide(row.parent, NEVER) and name_of(row.parent):
            uses.setdefault(name_of(row.parent), _Use({row.parent: row.created.step}))
    return uses


def _is_wide(grid: Recorded, step: int) -> TypeGuard[HeapObject]:
    """Return whether a list has several rows and keeps them, unlike a list of paths."""
    return type(grid) is HeapObject and len(parts_of(grid, step)) > 2 and not grid.edits


def _has_rows(grid: Recorded, step: int) -> bool:
    if shape_of(grid) not in SEQUENCES:
        return False
    return any(rows and is_row(rows[0]) for rows in (parts_of(grid, step), parts_of(grid, NEVER)))


def _is_like_a_board(rows: Rows) -> bool:
    """Return whether these are strings, or rows of plain values that are equally long."""
    if not rows or not all(rows) or not all(map(_is_cell_value, rows[0])):
        return False
    return len(set(map(len, rows))) == 1 or type(rows[0][0]) is str


def _is_cell_value(value: Recorded) -> bool:
    return isinstance(value, Enum) or type(value) not in (HeapObject, tuple)


def _holds_flags(board: Board) -> bool:
    """Return whether a grid starts as all None or all False."""
    first_value = next(chain(*board.given), None)
    return (first_value is None or first_value is False) and starts_blank(board)


def _count_exceptional_cells(rows: Rows) -> int:
    """Return how many cells do not have the commonest value."""
    counts = Counter(chain(*rows))
    return counts.total() - max(counts.values(), default=0)


def _large_array(recording: Recording) -> str:
    """Return the name of an array that was too large to copy, and whose cells the code names."""
    for site in recording.lookups:
        if len(site.indexes) == 2 and site.text:
            for _, value in recording.bindings_of(site.text)[:1]:
                if type(value) is not Summary:
                    continue
                if value.text.startswith("<array") and value.size > MAX_CELLS:
                    return site.text
    return ""
