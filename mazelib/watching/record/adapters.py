"""Adapters: each shows one way of building a stack as a plain sequence of its entries."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from .lines import attribute, is_whole
from .snapshots import attributes

MAX_FIRST_ENTRIES = 500  # a list that is longer when we first see it is data, and no stack
MAX_NESTING = 2  # `self.stack.items` is looked at, but nothing deeper
MAX_NODE_FIELDS = 5
Getter = Callable[[], Any]  # gives what a variable or an attribute holds right now


class Adapter:
    """One thing that may be the stack."""

    name: str
    is_pointer = False  # is it only a variable that moves along the nodes of a linked list?

    def entries(self) -> Any:
        """Its entries as they are now."""
        raise NotImplementedError

    def is_same(self, other: "Adapter") -> bool:
        """Are these two names for one container?"""
        return False

    def key(self) -> Hashable:
        """What tells it from the other adapters of its function."""
        return self.name, type(self).__name__


class ListAdapter(Adapter):
    """A list or a deque."""

    def __init__(self, name: str, get: Getter) -> None:
        self.name, self._get = name, get

    def entries(self) -> Any:
        return self._get()

    def is_same(self, other: Adapter) -> bool:
        return isinstance(other, ListAdapter) and self.entries() is other.entries()


class ArrayAdapter(Adapter):
    """A list of blank slots, with an index for its top."""

    def __init__(self, name: str, slots: Any, get_top: Getter, top_when_empty: int) -> None:
        self.name, self._slots = name, slots
        self._get_top, self._top_when_empty = get_top, top_when_empty
        self._used: list[Any] = []
        self._blank = slots[-1]
        self._stale: dict[int, Any] = {}  # what was left in each slot when it was popped

    def entries(self) -> list[Any]:
        used, top = self._used, self._get_top()
        size = min(top - self._top_when_empty, len(self._slots)) if is_whole(top) else len(used)
        while len(used) > max(size, 0):
            self._stale[len(used) - 1] = used[-1]
            used.pop()
        while len(used) < size:
            entry = self._slots[len(used)]
            if self._stale.pop(len(used), self._blank) is entry or entry is self._blank:
                break  # the index has moved first, and the slot is written by the next line
            used.append(entry)
        return used

    def key(self) -> Hashable:
        return self.name, self._top_when_empty


class LinkedListAdapter(Adapter):
    """The nodes from the head on. It may grow and shrink at either end."""

    def __init__(self, name: str, get_head: Getter) -> None:
        self.name, self.is_pointer = name, "." not in name
        self._get_head, self._kind = get_head, type(get_head())
        self._nodes: deque[Any] = deque()
        self._ids: set[int] = set()
        self._link = ""  # the attribute that leads to the next node

    def entries(self) -> deque[Any]:
        self._update_head()
        self._update_tail()
        return self._nodes

    def is_same(self, other: Adapter) -> bool:
        """`pile.top` is `self.top` in its own methods."""
        if not isinstance(other, LinkedListAdapter):
            return False
        mine, theirs = self.entries(), other.entries()
        has_same_head = bool(mine and theirs) and mine[0] is theirs[0]
        return has_same_head and self.name.split(".")[-1] == other.name.split(".")[-1]

    def _update_head(self) -> None:
        node, new = self._get_head(), {}
        while self._is_new(node) and id(node) not in new:
            new[id(node)] = node
            node = self._next(node)
        while self._nodes and self._nodes[0] is not node:
            self._ids.remove(id(self._nodes.popleft()))
        self._nodes.extendleft(reversed(new.values()))
        self._ids.update(new)

    def _update_tail(self) -> None:
        nodes = self._nodes
        while len(nodes) > 1 and self._next(nodes[-2]) is not nodes[-1]:
            self._ids.remove(id(nodes.pop()))
        while nodes and self._is_new(node := self._next(nodes[-1])):
            nodes.append(node)
            self._ids.add(id(node))

    def _is_new(self, node: Any) -> bool:
        return type(node) is self._kind and id(node) not in self._ids

    def _next(self, node: Any) -> Any:
        if type(node) is tuple:
            return node[-1] if node else None
        parts = attributes(node)
        if not self._link:
            self._link = next((key for key in parts if type(parts[key]) is self._kind), "")
        return parts.get(self._link)


class TwoListsAdapter(Adapter):
    """One list of rows and one of columns."""

    def __init__(self, name: str, rows: Any, cols: Any) -> None:
        self.name, self._rows, self._cols = name, rows, cols
        self._cells: deque[tuple[Any, Any]] = deque()

    def entries(self) -> deque[tuple[Any, Any]]:
        rows, cols, cells = self._rows, self._cols, self._cells
        while len(rows) == len(cols) < len(cells):
            if rows and (cells[0][0] is not rows[0] or cells[0][1] is not cols[0]):
                cells.popleft()
            else:
                cells.pop()
        while len(rows) == len(cols) > len(cells):
            cells.append((rows[len(cells)], cols[len(cells)]))
        return cells


def with_attributes(name: str, get: Getter, holders: tuple[type, ...] = ()) -> dict[str, Getter]:
    """A variable, and the attributes of its object and of the objects in that."""
    value, found = get(), {name: get}
    if type(value) in holders:  # such as a node's parent
        return {}
    if len(holders) < MAX_NESTING:
        for part in list(attributes(value)):
            get_part = partial(_attribute_of, get, part)
            found |= with_attributes(f"{name}.{part}", get_part, (*holders, type(value)))
    return found


def _attribute_of(get: Getter, name: str) -> Any:
    return attribute(get(), name)


def find_adapters(getters: dict[str, Getter], counters: set[str]) -> Iterator[Adapter]:
    """An adapter for each of these variables and attributes that has the shape of a stack."""
    single_numbers = {}  # the lists that hold one whole number
    for name, get in getters.items():
        value = get()
        if isinstance(value, list | deque):
            if len(value) <= MAX_FIRST_ENTRIES and not _is_table(value):
                yield ListAdapter(name, get)
            for top in getters:
                owner, _, counter = top.rpartition(".")
                if owner == name.rpartition(".")[0] and counter in counters:
                    yield from _as_array(name, value, getters[top])
            if len(value) == 1 and is_whole(value[0]):
                single_numbers[name] = value
        elif _is_last_node(value):
            yield LinkedListAdapter(name, get)
    for rows, cols in combinations(single_numbers, 2):
        yield TwoListsAdapter(f"{rows} and {cols}", single_numbers[rows], single_numbers[cols])


def _is_table(value: Sequence[Any]) -> bool:
    return len(value) > 2 and isinstance(value[0], list | str) and len(value[0]) > 2


def _is_last_node(value: Any) -> bool:
    """Is it a value beside a link that leads nowhere?"""
    parts = value if type(value) is tuple else list(attributes(value).values())
    return 2 <= len(parts) <= MAX_NODE_FIELDS and any(part is None for part in parts)


def _as_array(name: str, slots: Any, get_top: Getter) -> Iterator[Adapter]:
    if len(slots) > 2 and slots[-1] is slots[-2] and is_whole(get_top()):
        used = 0 if slots[0] is slots[-1] else 1
        top_when_empty = get_top() - used
        if top_when_empty in (-1, 0):
            yield ArrayAdapter(name, slots, get_top, top_when_empty)
