"""What a program notes about each cell or vertex, such as `visited`, a color or a distance."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from ..record.calls import NEVER
from ..record.objects import UNSET, HeapObject, is_same, parts_of
from .board import Board
from .candidates import Candidate
from .cells import PLAIN, SAMPLE, Decoder, GridFacts, best_decoder
from .grids import starts_blank
from .history import ContainerHistory
from .recording import Recording, held_at, name_of

MAX_TRIED = 6  # sets and dicts
Place = tuple[HeapObject, Any]  # an object, and an index or a key in it


class Note(NamedTuple):
    """`at(step)` gives each cell or vertex that has a note, with its value and its place."""

    name: str
    objects: list[HeapObject]
    at: Callable[[int], dict[Any, tuple[Any, Place]]]
    is_yes_or_no: bool  # then a color shows all that there is to know

    @property
    def steps(self) -> list[int]:
        """The steps at which it changes."""
        edits = [edit.timestamp.step for obj in self.objects for edit in obj.edits]
        return edits + [obj.born.step for obj in self.objects]


def note_on_cells(
    recording: Recording, others: list[Board], grid: GridFacts, search: Candidate | None
) -> Note | None:
    """Return a grid of the board's shape that starts blank, or else a set or a dict of cells."""
    sources = search.history.sources(SAMPLE) if search else []
    entries = {below if search and search.is_route else last_out for below, last_out in sources}
    left = {search.cells[entry] for entry in entries if entry and search}  # apart from the start
    for other in others:
        is_filled = other.writes and left <= {write.cell for write in other.writes}
        if other.shape == grid.shape and is_filled and starts_blank(other):
            return _grid_note(other)
    keyed = [obj for obj in recording.changed if obj.type_info.shape in ("set", "dict")]
    by_name = sorted(_by_name(keyed), key=lambda item: item[1][0].type_info.shape != "set")
    for name, objects in by_name[:MAX_TRIED]:
        if decoder := _decoder_for(_additions(name, objects[0]), grid, search):
            return _collection_note(name, objects, decoder)
    return None


def notes_on_vertices(
    recording: Recording, vertices: Collection[Any], taken: set[HeapObject]
) -> list[Note]:
    """Return the fields that change in vertex objects, and the collections filled by vertex."""
    objects = [vertex for vertex in vertices if type(vertex) is HeapObject]
    edits = [edit for obj in objects for edit in obj.edits if edit.replaces]
    notes = [_field_note(name, objects) for name in sorted({edit.at for edit in edits})]
    fitting = []
    for obj in recording.changed:
        if obj not in taken and obj.type_info.shape != "object":
            keys = _keys_of(obj, len(vertices))
            if keys and all(type(key) is not bool and key in vertices for key in keys):
                fitting.append(obj)
    return notes + [_collection_note(name, objects) for name, objects in _by_name(fitting)]


def _by_name(objects: list[HeapObject]) -> Iterator[tuple[str, list[HeapObject]]]:
    groups = defaultdict(list)
    for obj in sorted(objects, key=lambda obj: obj.born.step):
        if not obj.is_cut and (name := name_of(obj)):
            groups[name, obj.type_info.shape, _is_indexed(obj)].append(obj)
    return ((name, group) for (name, _, _), group in groups.items())


def _grid_note(grid: Board) -> Note:
    def at(step: int) -> dict[Any, tuple[Any, Place]]:
        rows = zip(
            parts_of(grid.grid_at(step), step), grid.at(step) or [], grid.made_at(step) or []
        )
        return {
            (row, col): (value, (holder, col))
            for row, (holder, values, blanks) in enumerate(rows)
            if values != blanks
            for col, (value, blank) in enumerate(zip(values, blanks))
            if not is_same(value, blank)
        }

    values = {write.value for write in grid.writes} - {(grid.made_at(NEVER) or [[None]])[0][0]}
    return Note(grid.name, list(grid.objects()), at, len(values) <= 1)


def _collection_note(name: str, objects: list[HeapObject], decoder: Decoder | None = None) -> Note:
    """Return the note for some collections with one name, of which the newest counts."""
    bindings = [(obj.born.step, obj) for obj in objects]
    has_values = objects[0].type_info.shape == "dict" or _is_indexed(objects[0])
    is_yes_or_no = not has_values or _holds_yes_or_no(objects)

    def at(step: int) -> dict[Any, tuple[Any, Place]]:
        obj, found = held_at(bindings, step), {}
        items = obj.at(step) if obj else {}
        for key, value in items.items() if type(items) is dict else enumerate(items):
            subject = value if type(items) is list and not has_values else key
            if decoder:
                subject = decoder.cell(key, step, 1)
            if not has_values or not is_yes_or_no or value:
                found[subject] = value if has_values else True, (obj, key)
        return found

    return Note(name, objects, at, is_yes_or_no)


def _holds_yes_or_no(objects: list[HeapObject]) -> bool:
    """Return whether these dicts or lists only get flags, and start with none set but the first."""
    values = {value for obj in objects for edit in obj.edits for value in edit.added}
    are_ones = values == {1} and _is_indexed(objects[0])
    are_flags = are_ones or all(type(value) is bool for value in values)
    return are_flags and not any(parts_of(objects[0], 0)[1:])


def _field_note(name: str, nodes: list[HeapObject]) -> Note:
    def at(step: int) -> dict[Any, tuple[Any, Place]]:
        values = {node: node.at(step).get(name, UNSET) for node in nodes}
        return {
            node: (value, (node, name))
            for node, value in values.items()
            if value is not UNSET and value is not None and (value or not is_yes_or_no)
        }

    added = [edit.added for node in nodes for edit in node.edits if edit.at == name]
    is_yes_or_no = all(type(value) is bool for values in added for value in values)
    return Note(name, nodes, at, is_yes_or_no)


def is_appended_to(obj: HeapObject) -> bool:
    """Return whether an object is a list that grows."""
    return type(obj.items) is list and not _is_indexed(obj)


def _is_indexed(obj: HeapObject) -> bool:
    """Return whether it is a list like `dist`, whose slots are written, and not like `order`."""
    return type(obj.items) is list and all(edit.replaces for edit in obj.edits)


def _keys_of(obj: HeapObject, vertices: int) -> list[Any]:
    """Return what a collection's changes are about, if it could be a note on so many vertices."""
    if _is_indexed(obj):
        return [edit.at for edit in obj.edits] if len(obj.items) >= vertices else []
    if type(obj.items) is list:
        return [item for edit in obj.edits for item in edit.added]
    has_rows = HeapObject in map(type, parts_of(obj, NEVER)[:3])
    return [] if has_rows else [edit.at for edit in obj.edits]


def _additions(name: str, obj: HeapObject) -> ContainerHistory:
    history = ContainerHistory(name)
    for key in list(obj.first)[:SAMPLE]:
        history.enter(key, obj.born)
    for edit in obj.edits[:SAMPLE]:
        if not edit.removed:
            history.enter(edit.at, edit.timestamp)
    return history


def _decoder_for(
    added: ContainerHistory, grid: GridFacts, search: Candidate | None
) -> Decoder | None:
    """Return how to read the keys as cells: as the search's entries, if they are the same cells."""
    keys = list(zip(added.entries, added.steps))
    if not keys or any(len(parts_of(key, step)) != 2 for key, step in keys):
        return None
    if search and search.decoder:
        decoder, known = Decoder(search.decoder.coordinates or PLAIN), set(search.cells)
        if all(decoder.cell(*key, 1) in known for key in keys[:-1]):
            return decoder
    best = best_decoder(added, grid)
    return best[0] if best else None
