"""Linked objects: which classes make nodes, and how the nodes are linked at a step."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeGuard

from ..record.calls import NEVER
from ..record.objects import HeapObject, Recorded, TypeInfo, has_shape, keyed_items
from .evaluation import items_of

SAMPLED_OBJECTS = 2000


class NodeLink(NamedTuple):
    """A field of a node that holds another node, or None."""

    field: str
    target: HeapObject | None
    holder: HeapObject  # the node itself, or the collection in its field
    key: Recorded  # where the target is in that holder


Links = dict[HeapObject, list[NodeLink]]


class NodeTypes:
    """The classes of linked nodes. A class is one if an object of it holds another."""

    def __init__(self, objects: list[HeapObject]) -> None:
        sample = objects[:: len(objects) // SAMPLED_OBJECTS + 1]
        held: dict[tuple[TypeInfo, str], set[TypeInfo]] = defaultdict(set)
        self._used: set[tuple[TypeInfo, str]] = set()  # the fields that are not always None
        for obj in sample:
            for field, value in _all_values(obj):
                if value is not None:
                    self._used.add((obj.type_info, field))
                for step in (obj.created.step, NEVER):
                    links = _links_in(obj, field, value, step)
                    targets = [link.target for link in links if link.target]
                    held[obj.type_info, field].update(target.type_info for target in targets)
        # A field that holds nodes may also hold leaves of another class, as in an expression tree.
        self.types: set[TypeInfo] = set()
        for (own, _), kinds in held.items():
            if own in kinds:
                self.types |= kinds
        self._link_fields = {place for place, kinds in held.items() if kinds & self.types}
        self.back_fields, self.chains = self._directions([obj for obj in sample if self.has(obj)])

    def has(self, value: Recorded) -> TypeGuard[HeapObject]:
        """Return whether a recorded value is a node."""
        return type(value) is HeapObject and value.type_info in self.types

    def is_link_field(self, node: HeapObject, field: str) -> bool:
        """Return whether a field holds nodes in any object of this node's class."""
        return (node.type_info, field) in self._link_fields

    def links(self, node: HeapObject, step: int) -> list[NodeLink]:
        """Return a node's links in the order of its fields, with those that are None."""
        links = []
        for field, value in node.at(step).items():
            if self.is_link_field(node, field) or (node.type_info, field) not in self._used:
                found = _links_in(node, field, value, step)
                links += [link for link in found if link.target is None or self.has(link.target)]
        return links

    def _directions(self, nodes: list[HeapObject]) -> tuple[set[str], set[TypeInfo]]:
        """Return the fields that lead up a tree, and the classes whose nodes form a chain."""
        inverses: dict[str, set[str]] = defaultdict(set)
        one_way: Counter[str] = Counter()
        slots: dict[TypeInfo, set[str]] = defaultdict(set)
        for node in nodes:
            for link in self.links(node, NEVER):
                slot = link.field if link.holder is node else f"{link.field}[]"
                slots[node.type_info].add(slot)
                if link.target and link.target is not node:
                    backs = [back for back in self.links(link.target, NEVER) if back.target is node]
                    one_way[slot] += -1 if backs else 1
                    for back in backs:
                        is_single = back.holder is link.target
                        inverses[slot].add(back.field if is_single else f"{back.field}[]")
        paired = {slot: others for slot, others in inverses.items() if one_way[slot] < 0}
        upward = {slot for slot, others in paired.items() if _leads_up(slot, others)}
        chains = {kind for kind, own in slots.items() if _is_chain(own, paired)}
        return upward, chains

    def reach(self, roots: Iterable[HeapObject], step: int, limit: int) -> Links:
        """Return the roots and the nodes that they lead to, nearest first, up to `limit` nodes."""
        waiting = list(dict.fromkeys(roots))
        found: Links = dict.fromkeys(waiting, [])
        for node in waiting:  # the list grows as the loop goes through it
            found[node] = self.links(node, step)
            for link in found[node]:
                if link.target and link.target not in found and len(found) < limit:
                    found[link.target] = []
                    waiting.append(link.target)
        return found


def _leads_up(slot: str, inverses: set[str]) -> bool:
    """Return whether a field holds a parent: one node that links back by several or by a list."""
    return not slot.endswith("]") and (len(inverses) > 1 or min(inverses).endswith("]"))


def _is_chain(slots: set[str], paired: dict[str, set[str]]) -> bool:
    """Return whether nodes with these link fields form a singly or doubly linked list."""
    is_doubly_linked = len(slots) == 2 and slots <= paired.keys()
    return (len(slots) == 1 or is_doubly_linked) and not any("[" in slot for slot in slots)


def _all_values(obj: HeapObject) -> Iterator[tuple[str, Recorded]]:
    yield from obj.first.items()
    yield from ((edit.at, edit.added[0]) for edit in obj.edits[:50] if edit.added)


def _links_in(node: HeapObject, field: str, value: Recorded, step: int) -> list[NodeLink]:
    """Return the objects that a field holds, directly or in a collection."""
    if value is None or has_shape(value, "object"):
        return [NodeLink(field, value, node, field)]
    if type(value) is not HeapObject:
        return []
    links = []
    for key, item in keyed_items(items_of(value, step) or []):
        if has_shape(item, "object") and type(key) is not HeapObject:
            links.append(NodeLink(field, item, value, key))
        elif has_shape(key, "object"):
            links.append(NodeLink(field, key, value, key))
    return links
