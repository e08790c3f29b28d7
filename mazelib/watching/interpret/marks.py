"""What a program notes about cells beside its board: a second grid, a set or a dict of cells."""

from collections import defaultdict
from typing import Any, Protocol

from ...core.maze import Cell
from ..record.things import Thing, is_same, parts_of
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

    def __init__(self, name: str, things: list[Thing], decoder: Decoder) -> None:
        self.name, self._decoder = name, decoder
        self._holders = [(thing.born.step, thing) for thing in things]
        self.steps = [step for step, _ in self._holders]
        self.steps += [edit.moment.step for thing in things for edit in thing.edits]
        values = set(things[-1].items.values())
        self.has_values = len(values) > 2 and all(type(one) in (int, float) for one in values)

    def at(self, step: int) -> dict[Cell, Any]:
        thing = held_at(self._holders, step)
        items = thing.at(step).items() if thing else ()
        cells = ((self._decoder.cell(key, step, 1), value) for key, value in items)
        return {cell: value for cell, value in cells if cell and value is not False}


def find_marks(
    recording: Recording, others: list[Board], grid: GridFacts, stack: Candidate | None
) -> Marks | None:
    """A grid of the board's shape that starts blank and is written to, or else a set of cells."""
    for other in others:
        if other.shape == grid.shape and other.writes and starts_blank(other):
            return GridMarks(other)
    by_name: dict[str, list[Thing]] = defaultdict(list)
    for thing in recording.changed:
        if thing.form.shape in ("set", "dict") and not thing.is_cut and name_of(thing):
            by_name[name_of(thing)].append(thing)
    in_order = sorted(by_name.items(), key=lambda item: item[1][0].form.shape != "set")
    for name, things in in_order[:MAX_SETS]:
        things.sort(key=lambda thing: thing.born.step)
        if decoder := _decoder_for(_additions(name, things[0]), grid, stack):
            return SetMarks(name, things, decoder)
    return None


def _additions(name: str, thing: Thing) -> ContainerHistory:
    history = ContainerHistory(name)
    for key in list(thing.first)[:SAMPLE]:
        history.enter(key, thing.born)
    for edit in thing.edits[:SAMPLE]:
        if not edit.removed:
            history.enter(edit.at, edit.moment)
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
