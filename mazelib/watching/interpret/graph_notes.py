"""What a program notes about each node of its graph: visited, a color, a distance."""

from collections import defaultdict
from typing import Any

from ..record.calls import NEVER
from ..record.things import UNSET, Thing, is_same, parts_of
from .frontier import Frontier
from .graph import Graph
from .graph_search import ENOUGH
from .recording import Recording, held_at, name_of


class Note:
    """What one set, list or dict says about nodes. Of several of one name, the newest counts."""

    def __init__(self, name: str, things: list[Thing], is_indexed: bool) -> None:
        self.name, self._is_indexed = name, is_indexed
        self._holders = sorted(((one.born.step, one) for one in things), key=lambda one: one[0])
        self.steps = [step for step, _ in self._holders]
        self.steps += [edit.moment.step for thing in things for edit in thing.edits]
        values = {value for thing in things for edit in thing.edits for value in edit.added}
        is_members = not is_indexed and things[0].form.shape != "dict"
        self.is_yes_or_no = is_members or values <= {1} or _are_bools(values)

    def at(self, step: int) -> dict[Any, Any]:
        """Each node that is noted: with True if it is only a member. A blank start is left out."""
        thing = held_at(self._holders, step)
        if thing is None:
            return {}
        if thing.form.shape != "dict" and not self._is_indexed:
            return dict.fromkeys(thing.at(step), True)
        first = set(parts_of(thing, 0))
        blank = first.pop() if len(first) == 1 and len(thing.first) > 1 else UNSET
        items = thing.at(step)
        pairs = enumerate(items) if self._is_indexed else items.items()
        return {node: value for node, value in pairs if not is_same(value, blank)}


class FieldNote:
    """A field that the program changes in linked nodes, such as `node.visited`."""

    def __init__(self, name: str, nodes: set[Thing]) -> None:
        self.name = name
        edits = [(node, edit) for node in nodes for edit in node.edits if edit.at == name]
        self._writes = [(node, edit) for node, edit in edits if edit.replaces]
        self.steps = [edit.moment.step for _, edit in self._writes]
        self.is_yes_or_no = _are_bools({edit.added[0] for _, edit in self._writes})

    def at(self, step: int) -> dict[Any, Any]:
        """The field of each node in which it has changed."""
        changed = {node for node, edit in self._writes if edit.moment.step <= step}
        return {node: node.at(step).get(self.name) for node in changed}


def find_notes(
    recording: Recording, graphs: list[Graph], frontiers: list[Frontier]
) -> list[Note | FieldNote]:
    """The fields that change in linked nodes, and the collections that are filled by node."""
    nodes = {node for graph in graphs for node in graph.all_edges}
    notes: list[Note | FieldNote] = []
    if graphs[0].is_linked:
        edits = [edit for node in nodes for edit in node.edits if edit.replaces]
        fields = {edit.at for edit in edits if Thing not in map(type, edit.added + edit.removed)}
        notes += [FieldNote(name, nodes) for name in sorted(fields)]

    shown = {thing for graph in graphs for thing in graph.things}
    shown.update(thing for frontier in frontiers for thing in frontier.history.things)
    by_name: dict[tuple[str, bool], list[Thing]] = defaultdict(list)
    for thing in recording.changed:
        if thing in shown or thing.form.shape == "object" or not name_of(thing):
            continue
        keys = _keys_of(thing, len(graphs[0].all_edges))
        if keys and sum(key in nodes for key in keys) >= ENOUGH * len(keys):
            by_name[name_of(thing), _is_indexed(thing)].append(thing)
    return notes + [Note(name, things, indexed) for (name, indexed), things in by_name.items()]


def _is_indexed(thing: Thing) -> bool:
    """Is it a list such as `dist`, whose slots are written, and not one such as `order`?"""
    return type(thing.items) is list and all(edit.replaces for edit in thing.edits)


def _keys_of(thing: Thing, size: int) -> list[Any]:
    """What its changes are about, if it could be a note on a graph of this size."""
    if _is_indexed(thing):
        return [edit.at for edit in thing.edits] if len(thing.items) >= size else []
    if type(thing.items) is list:
        return [item for edit in thing.edits for item in edit.added]
    has_rows = Thing in map(type, parts_of(thing, NEVER)[:3])
    return [] if has_rows else [edit.at for edit in thing.edits]


def _are_bools(values: set[Any]) -> bool:
    return all(type(value) is bool for value in values)
