"""The attributes that a program keeps for each cell or vertex, such as `visited` or a distance."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from itertools import starmap
from typing import Any, NamedTuple

from ..record.calls import NEVER
from ..record.objects import UNSET, HeapObject, Recorded, is_same, keyed_items, parts_of, step_of
from .board import Board, cells_of
from .candidates import Candidate
from .cells import PLAIN, SAMPLE, Decoder, GridInfo, best_decoder
from .grids import starts_blank
from .history import ContainerHistory
from .recording import Recording, held_at, name_of

MAX_TRIED = 6  # sets and dicts
Slot = tuple[Any, Recorded]  # a row or another HeapObject, and an index or a key in it
Mark = tuple[Recorded, Slot]  # the value of an attribute, and where the program keeps it


class NodeAttribute(NamedTuple):
    """An attribute. `at(step)` maps each cell or vertex that has it to its value and slot."""

    name: str
    objects: list[HeapObject]
    at: Callable[[int], dict[Any, Mark]]
    is_boolean: bool  # if so, a color is enough to show it

    @property
    def steps(self) -> list[int]:
        """The steps at which it changes."""
        edits = [edit.timestamp.step for obj in self.objects for edit in obj.edits]
        return edits + [obj.created.step for obj in self.objects]


def cell_attribute(
    recording: Recording, others: list[Board], grid: GridInfo, search: Candidate | None
) -> NodeAttribute | None:
    """Return a grid of the board's shape that starts blank, or else a set or a dict of cells."""
    expanded = set()  # the cells that the search has continued from, apart from the start
    if search:
        for below, last_out in search.history.sources(SAMPLE):
            if source := below if search.is_route else last_out:
                expanded.add(search.cells[source])
    for other in others:
        is_filled = other.writes and expanded <= {write.cell for write in other.writes}
        if other.shape == grid.shape and is_filled and starts_blank(other):
            return _from_grid(other)
    keyed = [obj for obj in recording.changed if obj.type_info.shape in ("set", "dict")]
    by_name = sorted(_by_name(keyed), key=lambda item: item[1][0].type_info.shape != "set")
    for name, objects in by_name[:MAX_TRIED]:
        if decoder := _decoder_for(_additions(name, objects[0]), grid, search):
            return _from_collections(name, objects, decoder)
    return None


def vertex_attributes(
    recording: Recording, vertices: Collection[Recorded], taken: set[HeapObject]
) -> list[NodeAttribute]:
    """Return the fields that change in vertex objects, and the collections filled by vertex."""
    objects = [vertex for vertex in vertices if type(vertex) is HeapObject]
    edits = [edit for obj in objects for edit in obj.edits if edit.replaces]
    fields = [_from_field(name, objects) for name in sorted({edit.at for edit in edits})]
    fitting = []
    for obj in recording.changed:
        if obj not in taken and obj.type_info.shape != "object":
            keys = _keys_of(obj, len(vertices))
            if keys and all(type(key) is not bool and key in vertices for key in keys):
                fitting.append(obj)
    return fields + [_from_collections(name, objects) for name, objects in _by_name(fitting)]


def _by_name(objects: list[HeapObject]) -> Iterator[tuple[str, list[HeapObject]]]:
    """Return the objects in groups that have the same name and are used in the same way."""
    groups = defaultdict(list)
    for obj in sorted(objects, key=lambda obj: obj.created.step):
        if not obj.is_truncated and (name := name_of(obj)):
            groups[name, obj.type_info.shape, _is_indexed(obj)].append(obj)
    return ((name, group) for (name, _, _), group in groups.items())


def _from_grid(grid: Board) -> NodeAttribute:
    """Return the attribute that a grid holds. A cell has it if its value has changed."""

    @lru_cache(maxsize=1024)
    def marks_in(row: int, holder: Recorded, since: int) -> dict[Recorded, Mark]:
        """Return the cells of a row that are not blank. The row last changed at step `since`."""
        blanks = (grid.made_at(since) or [])[row]
        return {
            (row, col): (value, (holder, col))
            for col, (value, blank) in enumerate(zip(cells_of(holder, since), blanks))
            if not is_same(value, blank)
        }

    def at(step: int) -> dict[Recorded, Mark]:
        found: dict[Recorded, Mark] = {}
        if grid.made_at(step):
            for row, holder in enumerate(parts_of(grid.grid_at(step), step)):
                found.update(marks_in(row, holder, grid.last_change(row, step)))
        return found

    values = {write.value for write in grid.writes} - {(grid.made_at(NEVER) or [[None]])[0][0]}
    return NodeAttribute(grid.name, list(grid.objects()), at, len(values) <= 1)


def _from_collections(
    name: str, objects: list[HeapObject], decoder: Decoder | None = None
) -> NodeAttribute:
    """Return the attribute that some collections with one name hold. The newest counts."""
    bindings = [(obj.created.step, obj) for obj in objects]
    has_values = objects[0].type_info.shape == "dict" or _is_indexed(objects[0])
    is_boolean = not has_values or _holds_booleans(objects)

    @lru_cache(maxsize=None, typed=True)
    def mark_of(obj: HeapObject, key: Recorded, value: Recorded) -> tuple[Recorded, Mark] | None:
        """Return the cell or vertex of one item with its mark, or None for a flag that is false."""
        if has_values and is_boolean and not value:
            return None
        node = value if type(obj.items) is list and not has_values else key
        if decoder:
            node = decoder.cell(key, NEVER, 1)  # a key cannot change, so any step will do
        return node, (value if has_values else True, (obj, key))

    @lru_cache(maxsize=1)
    def marks_in(obj: HeapObject, since: int) -> dict[Recorded, Mark]:
        """Return what an object holds. It last changed at step `since`."""
        return dict(filter(None, starmap(partial(mark_of, obj), keyed_items(obj.at(since)))))

    def at(step: int) -> dict[Recorded, Mark]:
        obj = held_at(bindings, step)
        if not obj:
            return {}
        edit = obj.last_edit(step)
        return marks_in(obj, step_of(edit) if edit else -1)

    return NodeAttribute(name, objects, at, is_boolean)


def _holds_booleans(objects: list[HeapObject]) -> bool:
    """Return whether these dicts or lists get only flags, of which only the first may start set."""
    values = {value for obj in objects for edit in obj.edits for value in edit.added}
    are_ones = values == {1} and _is_indexed(objects[0])
    are_flags = are_ones or all(type(value) is bool for value in values)
    return are_flags and not any(parts_of(objects[0], 0)[1:])


def _from_field(name: str, nodes: list[HeapObject]) -> NodeAttribute:
    """Return the attribute that one field of the node objects holds."""

    def at(step: int) -> dict[Recorded, Mark]:
        values = {node: node.at(step).get(name, UNSET) for node in nodes}
        return {
            node: (value, (node, name))
            for node, value in values.items()
            if value is not UNSET and value is not None and (value or not is_boolean)
        }

    added = [edit.added for node in nodes for edit in node.edits if edit.at == name]
    is_boolean = all(type(value) is bool for values in added for value in values)
    return NodeAttribute(name, nodes, at, is_boolean)


def is_appended_to(obj: HeapObject) -> bool:
    """Return whether an object is a list that grows."""
    return type(obj.items) is list and not _is_indexed(obj)


def _is_indexed(obj: HeapObject) -> bool:
    """Return whether it is a list like `dist`, whose slots are written, and not like `order`."""
    return type(obj.items) is list and all(edit.replaces for edit in obj.edits)


def _keys_of(obj: HeapObject, vertices: int) -> list[Recorded]:
    """Return the keys, indexes or items that change in a collection, which may be vertices."""
    if _is_indexed(obj):
        return [edit.at for edit in obj.edits] if len(obj.items) >= vertices else []
    if type(obj.items) is list:
        return [item for edit in obj.edits for item in edit.added]
    has_rows = HeapObject in map(type, parts_of(obj, NEVER)[:3])
    return [] if has_rows else [edit.at for edit in obj.edits]


def _additions(name: str, obj: HeapObject) -> ContainerHistory:
    """Return the first keys that are added to a set or a dict, as if they were pushed."""
    history = ContainerHistory(name)
    for key in list(obj.first)[:SAMPLE]:
        history.enter(key, obj.created)
    for edit in obj.edits[:SAMPLE]:
        if not edit.removed:
            history.enter(edit.at, edit.timestamp)
    return history


def _decoder_for(
    added: ContainerHistory, grid: GridInfo, search: Candidate | None
) -> Decoder | None:
    """Return how to read the keys as cells: as the search's entries, if they are the same cells."""
    keys = added.sample()
    if not keys or any(len(parts_of(key, step)) != 2 for key, step in keys):
        return None
    if search and search.decoder:
        decoder, known = Decoder(search.decoder.coordinates or PLAIN), set(search.cells)
        if known.issuperset(decoder.cells(keys[:-1], 1)):
            return decoder
    best = best_decoder(added, grid)
    return best[0] if best else None
