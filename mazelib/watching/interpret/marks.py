"""What a program notes about cells beside its board: a second grid, a set or a dict of cells."""

from collections import defaultdict
from typing import Any, Protocol

from ...core.maze import Cell
from ..record.objects import HeapObject, is_same, parts_of
from .board import Board
from .candidates import Candidate
from .cells import DECODED_SHARE, PLAIN, SAMPLE, Decoder, GridFacts, best_decoder
from .grids import starts_blank
from .history import ContainerHistory
from .recording import Recording, held_at, name_of

MAX_SETS = 6  # that are tried


class Marks(Protocol):
    """Cells that are marked, each with a value."""

    name: str
    steps: list[int]  # at which they change
    has_values: bool  # such as distances, but not True and False

    def at(self, step: int) -> dict[Cell, Any]:
        """The marks at a step."""


class GridMarks:
    """The cells of a grid that no longer hold the value that they were given."""

    def __init__(self, grid: Board) -> None:
        self.grid, self.name = grid, grid.name
        self.steps = grid.shape_changes + [write.step for write in grid.writes]
        self.has_values = len({write.value for write in grid.writes}) > 2

    def at(self, step: int) -> dict[Cell, Any]:
        rows = zip(self.grid.at(step) or [], self.grid.made_at(step) or [])
        return {
            (row, col): value
            for row, (values, first) in enumerate(rows)
            if values != first
            for col, (value, blank) in enumerate(zip(values, first))
            if not is_same(value, blank)
        }


class SetMarks:
    """The cells in a set, or the keys of a dict. Of several of one name, the newest counts."""

    def __init__(self, name: str, objects: list[HeapObject], decoder: Decoder) -> None:
        self.name, self._decoder = name, decoder
        self._bindings = [(obj.born.step, obj) for obj in objects]
        self.steps = [step for step, _ in self._bindings]
        self.steps += [edit.timestamp.step for obj in objects for edit in obj.edits]
        values = set(objects[-1].items.values())
        self.has_values = len(values) > 2 and all(type(one) in (int, float) for one in values)

    def at(self, step: int) -> dict[Cell, Any]:
        obj = held_at(self._bindings, step)
        items = obj.at(step).items() if obj else ()
        cells = ((self._decoder.cell(key, step, 1), value) for key, value in items)
        return {cell: value for cell, value in cells if cell and value is not False}


def find_marks(
    recording: Recording, others: list[Board], grid: GridFacts, stack: Candidate | None
) -> Marks | None:
    """A grid of the board's shape that starts blank and is written to, or else a set of cells."""
    for other in others:
        if other.shape == grid.shape and other.writes and starts_blank(other):
            return GridMarks(other)
    by_name: dict[str, list[HeapObject]] = defaultdict(list)
    for obj in recording.changed:
        if obj.type_info.shape in ("set", "dict") and not obj.is_cut and name_of(obj):
            by_name[name_of(obj)].append(obj)
    in_order = sorted(by_name.items(), key=lambda item: item[1][0].type_info.shape != "set")
    for name, objects in in_order[:MAX_SETS]:
        objects.sort(key=lambda obj: obj.born.step)
        if decoder := _decoder_for(_additions(name, objects[0]), grid, stack):
            return SetMarks(name, objects, decoder)
    return None


def _additions(name: str, obj: HeapObject) -> ContainerHistory:
    history = ContainerHistory(name)
    for key in list(obj.first)[:SAMPLE]:
        history.enter(key, obj.born)
    for edit in obj.edits[:SAMPLE]:
        if not edit.removed:
            history.enter(edit.at, edit.timestamp)
    return history


def _decoder_for(
    added: ContainerHistory, grid: GridFacts, stack: Candidate | None
) -> Decoder | None:
    """Its keys count as the stack's entries do, if they are the same cells."""
    keys = list(zip(added.entries, added.steps))
    if not keys or any(len(parts_of(key, step)) != 2 for key, step in keys):
        return None
    if stack and stack.decoder:
        decoder, known = Decoder(stack.decoder.coordinates or PLAIN), set(stack.cells)
        if sum(decoder.cell(*key, 1) in known for key in keys) >= DECODED_SHARE * len(keys):
            return decoder
    best = best_decoder(added, grid)
    return best[0] if best else None
