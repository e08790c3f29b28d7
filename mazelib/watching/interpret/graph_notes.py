"""What a program notes about each node of its graph: visited, a color, a distance."""

from collections import defaultdict
from typing import Any

from ..record.calls import NEVER
from ..record.objects import UNSET, HeapObject, is_same, parts_of
from .frontier import Frontier
from .graph import Graph
from .graph_search import ENOUGH
from .recording import Recording, held_at, name_of


class Note:
    """What one set, list or dict says about nodes. Of several of one name, the newest counts."""

    def __init__(self, name: str, objects: list[HeapObject], is_indexed: bool) -> None:
        self.name, self._is_indexed = name, is_indexed
        self._bindings = sorted(((one.born.step, one) for one in objects), key=lambda one: one[0])
        self.steps = [step for step, _ in self._bindings]
        self.steps += [edit.timestamp.step for obj in objects for edit in obj.edits]
        values = {value for obj in objects for edit in obj.edits for value in edit.added}
        is_members = not is_indexed and objects[0].type_info.shape != "dict"
        self.is_yes_or_no = is_members or values <= {1} or _are_bools(values)

    def at(self, step: int) -> dict[Any, Any]:
        """Each node that is noted: with True if it is only a member. A blank start is left out."""
        obj = held_at(self._bindings, step)
        if obj is None:
            return {}
        if obj.type_info.shape != "dict" and not self._is_indexed:
            return dict.fromkeys(obj.at(step), True)
        first = set(parts_of(obj, 0))
        blank = first.pop() if len(first) == 1 and len(obj.first) > 1 else UNSET
        items = obj.at(step)
        pairs = enumerate(items) if self._is_indexed else items.items()
        return {node: value for node, value in pairs if not is_same(value, blank)}


class FieldNote:
    """A field that the program changes in linked nodes, such as `node.visited`."""

    def __init__(self, name: str, nodes: set[HeapObject]) -> None:
        self.name = name
        edits = [(node, edit) for node in nodes for edit in node.edits if edit.at == name]
        self._writes = [(node, edit) for node, edit in edits if edit.replaces]
        self.steps = [edit.timestamp.step for _, edit in self._writes]
        self.is_yes_or_no = _are_bools({edit.added[0] for _, edit in self._writes})

    def at(self, step: int) -> dict[Any, Any]:
        """The field of each node in which it has changed."""
        changed = {node for node, edit in self._writes if edit.timestamp.step <= step}
        return {node: node.at(step).get(self.name) for node in changed}


def find_notes(
    recording: Recording, graphs: list[Graph], frontiers: list[Frontier]
) -> list[Note | FieldNote]:
    """The fields that change in linked nodes, and the collections that are filled by node."""
    nodes = {node for graph in graphs for node in graph.all_edges}
    notes: list[Note | FieldNote] = []
    if graphs[0].is_linked:
        edits = [edit for node in nodes for edit in node.edits if edit.replaces]
        fields = {
            edit.at for edit in edits if HeapObject not in map(type, edit.added + edit.removed)
        }
        notes += [FieldNote(name, nodes) for name in sorted(fields)]

    shown = {obj for graph in graphs for obj in graph.objects}
    shown.update(obj for frontier in frontiers for obj in frontier.history.objects)
    by_name: dict[tuple[str, bool], list[HeapObject]] = defaultdict(list)
    for obj in recording.changed:
        if obj in shown or obj.type_info.shape == "object" or not name_of(obj):
            continue
        keys = _keys_of(obj, len(graphs[0].all_edges))
        if keys and sum(key in nodes for key in keys) >= ENOUGH * len(keys):
            by_name[name_of(obj), _is_indexed(obj)].append(obj)
    return notes + [Note(name, objects, indexed) for (name, indexed), objects in by_name.items()]


def _is_indexed(obj: HeapObject) -> bool:
    """Is it a list such as `dist`, whose slots are written, and not one such as `order`?"""
    return type(obj.items) is list and all(edit.replaces for edit in obj.edits)


def _keys_of(obj: HeapObject, size: int) -> list[Any]:
    """What its changes are about, if it could be a note on a graph of this size."""
    if _is_indexed(obj):
        return [edit.at for edit in obj.edits] if len(obj.items) >= size else []
    if type(obj.items) is list:
        return [item for edit in obj.edits for item in edit.added]
    has_rows = HeapObject in map(type, parts_of(obj, NEVER)[:3])
    return [] if has_rows else [edit.at for edit in obj.edits]


def _are_bools(values: set[Any]) -> bool:
    return all(type(value) is bool for value in values)
