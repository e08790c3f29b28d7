"""A program's graph: its nodes and edges at each step, in any of the usual representations."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from math import inf

from ..record.calls import NEVER
from ..record.objects import HeapObject, Recorded, has_shape, keyed_items, parts_of
from .evaluation import item_of
from .text import to_text

Edges = dict[
    Recorded, dict[Recorded, Recorded]
]  # from each node to its neighbors, each with a weight or None
MAX_NODES = 60
LONGEST_NAME = 12  # characters


class RecordedGraph(ABC):
    """A graph in a recording. `name` is what the program calls it."""

    name: str
    is_linked = False

    @abstractmethod
    def edges_at(self, step: int) -> Edges:
        """Return its edges at a step. Every node is a key."""

    @property
    @abstractmethod
    def objects(self) -> list[HeapObject]:
        """The recorded objects that it is made of."""

    def label(self, node: Recorded, step: int) -> str:
        """Return what is written in a vertex."""
        return node if type(node) is str else to_text(node, step, LONGEST_NAME)

    @cached_property
    def placeholders(self) -> set[Recorded]:
        """The values that stand for a missing neighbor."""
        return {None}

    def children(self, node: Recorded) -> list[Recorded]:
        """Return a node's neighbors in order, with None for a gap between them."""
        return [other for other in self.all_edges[node] if other != node]

    def is_kept_in(self, value: Recorded, step: int) -> bool:
        """Return whether a picture of this recorded value is one of the graph."""
        return value is self.objects[0]

    def value(self, node: Recorded) -> Recorded:
        """Return the program's own value for a node."""
        return node

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which it changes."""
        made = {obj.created.step for obj in self.objects}
        return sorted(made.union(edit.timestamp.step for obj in self.objects for edit in obj.edits))

    @cached_property
    def all_edges(self) -> Edges:
        """Every edge that it has at its end, or at some steps through the run."""
        found: Edges = {}
        for step in [NEVER, *self.steps[:: len(self.steps) // 40 + 1]]:
            for node, neighbors in self.edges_at(step).items():
                found[node] = neighbors | found.get(node, {})
        return found

    @cached_property
    def is_directed(self) -> bool:
        """Whether some edge goes one way only, or has another weight on the way back."""
        edges = self.all_edges
        for node, neighbors in edges.items():
            if any(edges[other].get(node, inf) != weight for other, weight in neighbors.items()):
                return True
        return False


class AdjacencyList(RecordedGraph):
    """A dict or list with a row for each node. A row holds nodes, or edges.

    An edge is a tuple such as `(neighbor, weight)`. `place` is the index of the neighbor in it.
    """

    def __init__(self, name: str, table: HeapObject, place: int | None = None) -> None:
        self.name, self.table, self._place = name, table, place

    @cached_property
    def objects(self) -> list[HeapObject]:
        added = [row for edit in self.table.edits for row in edit.added]
        rows = [*parts_of(self.table, 0), *added]
        return [self.table, *(row for row in rows if type(row) is HeapObject)]

    def edges_at(self, step: int) -> Edges:
        rows = self.table.at(step) if self.table.created.step <= step else []
        edges = {node: self._neighbors(node, row, step) for node, row in keyed_items(rows)}
        for neighbors in list(edges.values()):
            for placeholder in self.placeholders:
                neighbors.pop(placeholder, None)
            for other in neighbors:
                edges.setdefault(other, {})  # a neighbor may have no row of its own
        return edges

    def children(self, node: Recorded) -> list[Recorded]:
        row, present = item_of(self.table, node, NEVER), super().children(node)
        slots = [None if item in self.placeholders else item for item in parts_of(row, NEVER)]
        if [slot for slot in slots if slot is not None] == present:
            return slots
        return sorted(present, key=repr) if has_shape(row, "set") else present

    @cached_property
    def placeholders(self) -> set[Recorded]:
        """The values that mean "no neighbor": None, and one like the -1 in `(-1, -1)`.

        Such a value has no row of its own, and appears twice in one row.
        """
        table = self.table.items
        found: set[Recorded] = {None}
        keys = table if type(table) is dict else range(len(table))
        for row in parts_of(self.table, NEVER):
            counts = Counter(parts_of(row, NEVER) if not has_shape(row, "dict") else ())
            found |= {item for item, count in counts.items() if count > 1 and item not in keys}
        return found

    def _neighbors(self, node: Recorded, row: Recorded, step: int) -> dict[Recorded, Recorded]:
        """Return the neighbors in a node's row, each with its weight or None."""
        if has_shape(row, "dict"):
            return {other: _weight(value, step) for other, value in row.at(step).items()}
        items = members_of(row, step)
        if self._place is None:
            return dict.fromkeys(items)
        found = {}
        for parts in (list(parts_of(item, step)) for item in items):
            if len(parts) > self._place:
                other = parts.pop(self._place)
                if len(parts) == 2 and parts[0] == node:  # the edge is (from, to, weight)
                    del parts[0]
                found[other] = _weight(parts[0], step) if len(parts) == 1 else None
        return found


class AdjacencyMatrix(AdjacencyList):
    """A square table. `no_edge` has the values that the code takes for a missing edge."""

    def __init__(self, name: str, table: HeapObject, no_edge: Collection[Recorded] = (0,)) -> None:
        super().__init__(name, table)
        self._no_edge = {None, inf, *no_edge}

    def edges_at(self, step: int) -> Edges:
        rows = self.table.at(step) if self.table.created.step <= step else []
        edges: Edges = {}
        for node, row in enumerate(rows):
            edges[node] = {
                other: weight
                for other, weight in enumerate(parts_of(row, step)[: len(rows)])
                if weight not in self._no_edge and (weight or other != node)
            }
        has_weights = any(weight != 1 for row in edges.values() for weight in row.values())
        return edges if has_weights else {node: dict.fromkeys(row) for node, row in edges.items()}


class LinkedGraph(RecordedGraph):
    """Objects of one class that hold each other, directly or in a list, a set or a dict."""

    is_linked = True

    def __init__(self, name: str, nodes: list[HeapObject]) -> None:
        self.name, self._type_info = name, nodes[0].type_info
        self.nodes = sorted(nodes, key=lambda node: node.created.step)

    @cached_property
    def objects(self) -> list[HeapObject]:
        found = self.nodes[:]
        for node in self.nodes:
            parts = [part for part in node.items.values() if type(part) is HeapObject]
            found += [part for part in parts if part.type_info.shape != "object"]
        return found

    def links(self, node: HeapObject, step: int) -> dict[Recorded, Recorded]:
        """Return the nodes that one holds, each with its weight or None."""
        pairs: list[tuple[Recorded, Recorded]] = []  # a possible node and its possible weight
        for part in parts_of(node, step):
            if has_shape(part, "dict"):
                pairs += part.at(step).items()
                pairs += [(value, None) for value in parts_of(part, step)]
                continue
            items = members_of(part, step) if has_shape(part, "list", "set") else [part]
            for item in items:
                first, second = [*parts_of(item, step), None, None][:2]
                pairs.append((item, None) if self._is_node(item) else (first, second))
        return {other: _weight(weight, step) for other, weight in pairs if self._is_node(other)}

    def _is_node(self, value: Recorded) -> bool:
        return type(value) is HeapObject and value.type_info == self._type_info

    def edges_at(self, step: int) -> Edges:
        made = dict.fromkeys(node for node in self.nodes if node.created.step <= step)
        edges: Edges = {}
        for node in made:
            links = self.links(node, step)
            edges[node] = {other: weight for other, weight in links.items() if other in made}
        return edges

    def is_kept_in(self, value: Recorded, step: int) -> bool:
        if self._is_node(value):
            return True
        is_whole = type(value) is HeapObject and len(value.items) == len(self.nodes)
        return is_whole and self._is_node(next(iter(parts_of(value, step)), None))

    def label(self, node: Recorded, step: int) -> str:
        return super().label(self.value(node), step)

    def value(self, node: Recorded) -> Recorded:
        return self._keys[node]

    @cached_property
    def _keys(self) -> dict[Recorded, Recorded]:
        """The name of each node: a unique field that never changes, or its key, or a number."""
        for field in self.nodes[0].items:
            keys = [node.items.get(field) for node in self.nodes]
            edits = (edit for node in self.nodes for edit in node.edits if edit.at == field)
            if _are_keys(keys) and not any(edit.removed for edit in edits):
                return dict(zip(self.nodes, keys))
        keys = [node.key for node in self.nodes]
        is_in_one_table = len({node.parent for node in self.nodes}) == 1 and _are_keys(keys)
        return dict(zip(self.nodes, keys if is_in_one_table else range(len(keys))))


def _are_keys(values: list[Recorded]) -> bool:
    are_plain = all(type(value) in (int, float, str, tuple) for value in values)
    return are_plain and len(set(values)) == len(values)


def members_of(row: Recorded, step: int) -> Collection[Recorded]:
    """Return the items of a recorded sequence or set, or the keys of a dict."""
    return row.at(step) if has_shape(row, "set", "dict") else parts_of(row, step)


def _weight(value: Recorded, step: int) -> Recorded:
    if has_shape(value, "dict"):  # as NetworkX keeps it
        value = value.at(step).get("weight")
    return value if type(value) in (int, float) else None
