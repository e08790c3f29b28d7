"""A graph of a program: its nodes and edges at each step, whatever form it is kept in."""

from abc import ABC, abstractmethod
from functools import cached_property
from math import inf
from typing import Any

from ..record.calls import NEVER
from ..record.objects import HeapObject, parts_of, shape_of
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
        """Its edges at a step. Every node is a key."""

    @property
    @abstractmethod
    def objects(self) -> list[HeapObject]:
        """The recorded objects that it is made of."""

    def label(self, node: Any, step: int) -> str:
        """What is written in a node."""
        return node if type(node) is str else to_text(node, step, LONGEST_NAME)

    def is_last_link(self, node: Any) -> bool:
        """Does it hold a node only in a later field, as in `right` with no `left`?"""
        return False

    def value(self, node: Any) -> Any:
        """The program's own value for a node."""
        return node

    @cached_property
    def steps(self) -> list[int]:
        """The steps at which it changes."""
        made = {obj.born.step for obj in self.objects}
        return sorted(made.union(edit.timestamp.step for one in self.objects for edit in one.edits))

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
    """A dict or list with a row for each node. A row holds nodes, or pairs with one at `place`."""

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
        edges = {node: self._neighbors(row, step) for node, row in pairs}
        if type(rows) is list and self._counts_from_one:
            edges.pop(0, None)
        return edges | {one: {} for row in edges.values() for one in row if one not in edges}

    @cached_property
    def _counts_from_one(self) -> bool:
        rows = [self._neighbors(row, NEVER) for row in self.table.items]
        return bool(rows) and not rows[0] and not any(0 in row for row in rows)

    def _neighbors(self, row: Any, step: int) -> dict[Any, Any]:
        if shape_of(row) == "dict":
            return {node: _weight(value, step) for node, value in row.at(step).items()}
        items = members_of(row, step)
        if self._place is None:
            return dict.fromkeys(items)
        pairs = [pair for item in items if len(pair := parts_of(item, step)) == 2]
        return {pair[self._place]: _weight(pair[1 - self._place], step) for pair in pairs}


class Matrix(Adjacency):
    """A square table, with 0, None or infinity where there is no edge."""

    def _neighbors(self, row: Any, step: int) -> dict[Any, Any]:
        values = enumerate(parts_of(row, step))
        edges = {node: value for node, value in values if value not in (0, None, inf)}
        return edges if self._has_weights else dict.fromkeys(edges)

    @cached_property
    def _has_weights(self) -> bool:
        return any(not {0, 1}.issuperset(parts_of(row, NEVER)) for row in self.table.items)


class Linked(Graph):
    """Objects of one class that hold each other, directly or in a list, a set or a dict."""

    is_linked = True

    def __init__(self, name: str, roots: list[HeapObject]) -> None:
        self.name, self._form = name, roots[0].type_info
        self.nodes = list(dict.fromkeys(roots))
        known = set(self.nodes)
        for node in self.nodes:  # it grows as it is gone through
            if len(self.nodes) > MAX_NODES:
                break
            for step in [node.born.step, *(edit.timestamp.step for edit in node.edits[:20]), NEVER]:
                new = [one for one in self.links(node, step) if one not in known]
                known.update(new)
                self.nodes += new
        self.nodes.sort(key=lambda node: node.born.step)

    @cached_property
    def objects(self) -> list[HeapObject]:
        parts = [
            part for node in self.nodes for part in node.items.values() if type(part) is HeapObject
        ]
        return [*self.nodes, *(part for part in parts if part.type_info.shape != "object")]

    def links(self, node: HeapObject, step: int) -> dict[Any, Any]:
        """The nodes that one holds, each with its weight or None."""
        pairs: list[Any] = []  # each of what may be a node, and what may be its weight
        for part in parts_of(node, step):
            if shape_of(part) == "dict":
                pairs += [*part.at(step).items(), *((one, None) for one in parts_of(part, step))]
                continue
            for item in members_of(part, step) if shape_of(part) in ("list", "set") else [part]:
                first, second = [*parts_of(item, step), None, None][:2]
                pairs.append((item, None) if self._is_node(item) else (first, second))
        return {one: _weight(weight, step) for one, weight in pairs if self._is_node(one)}

    def _is_node(self, value: Any) -> bool:
        return type(value) is HeapObject and value.type_info == self._form

    def edges_at(self, step: int) -> Edges:
        made = dict.fromkeys(node for node in self.nodes if node.born.step <= step)
        return {a: {b: w for b, w in self.links(a, step).items() if b in made} for a in made}

    def is_last_link(self, node: Any) -> bool:
        links = [part for part in parts_of(node, NEVER) if part is None or type(part) is HeapObject]
        return len(links) > 1 and links[0] is None

    def label(self, node: Any, step: int) -> str:
        key = _key_of(node, step)
        return "" if key is None else super().label(key, step)

    def value(self, node: Any) -> Any:
        """The recording keeps no object, so a node goes by its key. Twins get a number too."""
        twins = [one for one in self.nodes if _key_of(one, NEVER) == _key_of(node, NEVER)]
        key = _key_of(node, NEVER)
        return key if len(twins) == 1 else (key, twins.index(node))


def members_of(row: Any, step: int) -> Any:
    """The items of a recorded sequence or set, or the keys of a dict."""
    return row.at(step) if shape_of(row) in ("set", "dict") else parts_of(row, step)


def _key_of(node: HeapObject, step: int) -> Any:
    plain = (part for part in parts_of(node, step) if type(part) in (int, float, str, tuple))
    return next(plain, None)


def _weight(value: Any, step: int) -> Any:
    if shape_of(value) == "dict":  # as NetworkX keeps it
        value = value.at(step).get("weight")
    return value if type(value) in (int, float) else None
