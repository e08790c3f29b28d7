"""A graph of a program: its nodes and edges at each step, whatever form it is kept in."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from math import inf
from typing import Any

from ..record.calls import NEVER
from ..record.objects import HeapObject, parts_of, shape_of
from .evaluation import item_of
from .text import to_text

Edges = dict[Any, dict[Any, Any]]  # from each node to its neighbors, each with a weight or None
MAX_NODES = 60
LONGEST_NAME = 12  # characters


class Graph(ABC):
    """`name` is what the program calls it."""

    name: str
    is_linked = False

    @abstractmethod
    def edges_at(self, step: int) -> Edges:
        """Return its edges at a step. Every node is a key."""

    @property
    @abstractmethod
    def objects(self) -> list[HeapObject]:
        """The recorded objects that it is made of."""

    def label(self, node: Any, step: int) -> str:
        """Return what is written in a vertex."""
        return node if type(node) is str else to_text(node, step, LONGEST_NAME)

    @cached_property
    def fillers(self) -> set[Any]:
        """The values that stand for a missing neighbor."""
        return {None}

    def children(self, node: Any) -> list[Any]:
        """Return a node's neighbors in order, with None for a gap between them."""
        return [other for other in self.all_edges[node] if other != node]

    def is_kept_in(self, value: Any, step: int) -> bool:
        """Return whether a picture of this recorded value is one of the graph."""
        return value is self.objects[0]

    def value(self, node: Any) -> Any:
        """Return the program's own value for a node."""
        return node

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which it changes."""
        made = {obj.born.step for obj in self.objects}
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
        """Does some edge go one way only, or have another weight on the way back?"""
        edges = self.all_edges
        return any(edges[b].get(a, inf) != weight for a in edges for b, weight in edges[a].items())


class Adjacency(Graph):
    """A dict or list with a row for each node. A row holds nodes, or edges with one at `place`."""

    def __init__(self, name: str, table: HeapObject, place: int | None = None) -> None:
        self.name, self.table, self._place = name, table, place

    @cached_property
    def objects(self) -> list[HeapObject]:
        added = [row for edit in self.table.edits for row in edit.added]
        rows = [*parts_of(self.table, 0), *added]
        return [self.table, *(row for row in rows if type(row) is HeapObject)]

    def edges_at(self, step: int) -> Edges:
        rows = self.table.at(step) if self.table.born.step <= step else []
        pairs = rows.items() if type(rows) is dict else enumerate(rows)
        edges = {node: self._neighbors(node, row, step) for node, row in pairs}
        edges = {node: _without(row, self.fillers) for node, row in edges.items()}
        return edges | {other: {} for row in edges.values() for other in row if other not in edges}

    def children(self, node: Any) -> list[Any]:
        row, present = item_of(self.table, node, NEVER), super().children(node)
        slots = [None if item in self.fillers else item for item in parts_of(row, NEVER)]
        if [slot for slot in slots if slot is not None] == present:
            return slots
        return sorted(present, key=repr) if shape_of(row) == "set" else present

    @cached_property
    def fillers(self) -> set[Any]:
        """None, and a value like the -1 in `(-1, -1)`, which has no row and is twice in one."""
        table, found = self.table.items, {None}
        keys = table if type(table) is dict else range(len(table))
        for row in parts_of(self.table, NEVER):
            counts = Counter(parts_of(row, NEVER) if shape_of(row) != "dict" else ())
            found |= {item for item, count in counts.items() if count > 1 and item not in keys}
        return found

    def _neighbors(self, node: Any, row: Any, step: int) -> dict[Any, Any]:
        if shape_of(row) == "dict":
            return {other: _weight(value, step) for other, value in row.at(step).items()}
        items = members_of(row, step)
        if self._place is None:
            return dict.fromkeys(items)
        found = {}
        for parts in (list(parts_of(item, step)) for item in items):
            if len(parts) > self._place:
                other = parts.pop(self._place)
                rest = (
                    parts[1:] if len(parts) == 2 and parts[0] == node else parts
                )  # (from, to, weight)
                found[other] = _weight(rest[0], step) if len(rest) == 1 else None
        return found


class Matrix(Adjacency):
    """A square table. `no_edge` has the values that the code takes for a missing edge."""

    def __init__(self, name: str, table: HeapObject, no_edge: Collection[Any] = (0,)) -> None:
        super().__init__(name, table)
        self._no_edge = {None, inf, *no_edge}

    def edges_at(self, step: int) -> Edges:
        rows = self.table.at(step) if self.table.born.step <= step else []
        edges = {
            node: {
                other: weight
                for other, weight in enumerate(parts_of(row, step)[: len(rows)])
                if weight not in self._no_edge and (weight or other != node)
            }
            for node, row in enumerate(rows)
        }
        has_weights = any(weight != 1 for row in edges.values() for weight in row.values())
        return edges if has_weights else {node: dict.fromkeys(row) for node, row in edges.items()}


class Linked(Graph):
    """Objects of one class that hold each other, directly or in a list, a set or a dict."""

    is_linked = True

    def __init__(self, name: str, nodes: list[HeapObject]) -> None:
        self.name, self._type_info = name, nodes[0].type_info
        self.nodes = sorted(nodes, key=lambda node: node.born.step)

    @cached_property
    def objects(self) -> list[HeapObject]:
        parts = [
            part for node in self.nodes for part in node.items.values() if type(part) is HeapObject
        ]
        return [*self.nodes, *(part for part in parts if part.type_info.shape != "object")]

    def links(self, node: HeapObject, step: int) -> dict[Any, Any]:
        """Return the nodes that one holds, each with its weight or None."""
        pairs: list[Any] = []  # each of what may be a node, and what may be its weight
        for part in parts_of(node, step):
            if shape_of(part) == "dict":
                pairs += [
                    *part.at(step).items(),
                    *((value, None) for value in parts_of(part, step)),
                ]
                continue
            for item in members_of(part, step) if shape_of(part) in ("list", "set") else [part]:
                first, second = [*parts_of(item, step), None, None][:2]
                pairs.append((item, None) if self._is_node(item) else (first, second))
        return {other: _weight(weight, step) for other, weight in pairs if self._is_node(other)}

    def _is_node(self, value: Any) -> bool:
        return type(value) is HeapObject and value.type_info == self._type_info

    def edges_at(self, step: int) -> Edges:
        made = dict.fromkeys(node for node in self.nodes if node.born.step <= step)
        return {a: {b: w for b, w in self.links(a, step).items() if b in made} for a in made}

    def is_kept_in(self, value: Any, step: int) -> bool:
        if self._is_node(value):
            return True
        is_whole = type(value) is HeapObject and len(value.items) == len(self.nodes)
        return is_whole and self._is_node(next(iter(parts_of(value, step)), None))

    def label(self, node: Any, step: int) -> str:
        return super().label(self.value(node), step)

    def value(self, node: Any) -> Any:
        return self._keys[node]

    @cached_property
    def _keys(self) -> dict[HeapObject, Any]:
        """Each node's field that is unique and never changes, or else its key, or else a number."""
        for field in self.nodes[0].items:
            keys = [node.items.get(field) for node in self.nodes]
            edits = (edit for node in self.nodes for edit in node.edits if edit.at == field)
            if _are_keys(keys) and not any(edit.removed for edit in edits):
                return dict(zip(self.nodes, keys))
        keys = [node.key for node in self.nodes]
        is_in_one_table = len({node.parent for node in self.nodes}) == 1 and _are_keys(keys)
        return dict(zip(self.nodes, keys if is_in_one_table else range(len(keys))))


def _are_keys(values: list[Any]) -> bool:
    are_plain = all(type(value) in (int, float, str, tuple) for value in values)
    return are_plain and len(set(values)) == len(values)


def _without(row: dict[Any, Any], keys: set[Any]) -> dict[Any, Any]:
    return {key: value for key, value in row.items() if key not in keys}


def members_of(row: Any, step: int) -> Any:
    """Return the items of a recorded sequence or set, or the keys of a dict."""
    return row.at(step) if shape_of(row) in ("set", "dict") else parts_of(row, step)


def _weight(value: Any, step: int) -> Any:
    if shape_of(value) == "dict":  # as NetworkX keeps it
        value = value.at(step).get("weight")
    return value if type(value) in (int, float) else None
