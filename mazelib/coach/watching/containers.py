"""See each way of building a stack as a plain sequence of its entries."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

from ...trace.program.snapshots import attributes
from .lines import attribute, is_whole

MAX_FIRST_ENTRIES = 500  # a list that is longer when we first see it is data, and no stack
Getter = Callable[[], Any]  # gives what a variable or an attribute holds right now


class View(NamedTuple):
    """One thing that may be the stack. `look` gives its entries as they are now."""

    name: str
    look: Getter
    way: str  # of building a stack: "list", "linked", "two lists", or a kind of fixed array

    def is_same(self, other: "View") -> bool:
        """Are these two names for one container?"""
        if self.way != other.way:
            return False
        mine, theirs = self.look(), other.look()
        if self.way == "linked":  # such as `pile.top`, which is `self.top` in its own methods
            has_same_head = bool(mine and theirs) and mine[0] is theirs[0]
            return has_same_head and self.name.split(".")[-1] == other.name.split(".")[-1]
        return mine is theirs


def with_attributes(name: str, get: Getter, holders: tuple[type, ...] = ()) -> dict[str, Getter]:
    """A variable, and the attributes of its object and of the objects in that."""
    value, found = get(), {name: get}
    if type(value) in holders:  # such as a node's parent
        return {}
    if len(holders) < 2:
        for part in list(attributes(value)):
            get_part = partial(_attribute_of, get, part)
            found |= with_attributes(f"{name}.{part}", get_part, (*holders, type(value)))
    return found


def _attribute_of(get: Getter, name: str) -> Any:
    return attribute(get(), name)


def views(getters: dict[str, Getter], counters: set[str]) -> Iterator[View]:
    """Each candidate among these variables and attributes, by its shape."""
    values = {name: get() for name, get in getters.items()}
    for name, value in values.items():
        if isinstance(value, list | deque):
            if len(value) <= MAX_FIRST_ENTRIES and not _is_table(value):
                yield View(name, getters[name], "list")
            for top in getters:
                is_sibling = top.rpartition(".")[0] == name.rpartition(".")[0]
                if is_sibling and top.rpartition(".")[2] in counters:
                    yield from _fixed_array(name, value, getters[top])
        elif _is_last_node(value):
            yield View(name, _LinkedList(getters[name], type(value)).look, "linked")
    singles = [
        name
        for name, value in values.items()
        if isinstance(value, list | deque) and len(value) == 1 and is_whole(value[0])
    ]
    for rows, cols in permutations(singles, 2):
        if singles.index(rows) < singles.index(cols):
            yield View(
                f"{rows} and {cols}", _TwoLists(values[rows], values[cols]).look, "two lists"
            )


def _is_table(value: Sequence[Any]) -> bool:
    return len(value) > 2 and isinstance(value[0], list | str) and len(value[0]) > 2


def _is_last_node(value: Any) -> bool:
    """Is it a value beside a link that leads nowhere?"""
    parts = value if type(value) is tuple else list(attributes(value).values())
    return 2 <= len(parts) <= 5 and any(part is None for part in parts)


def _fixed_array(name: str, slots: Any, get_top: Getter) -> Iterator[View]:
    """A list of blank slots, with an index for its top."""
    if len(slots) > 2 and slots[-1] is slots[-2] and is_whole(get_top()):
        used = 0 if slots[0] is slots[-1] else 1
        top_when_empty = get_top() - used
        if top_when_empty in (-1, 0):
            look = _FixedArray(slots, get_top, top_when_empty).look
            yield View(name, look, f"array that is empty at {top_when_empty}")


class _FixedArray:
    def __init__(self, slots: Any, get_top: Getter, top_when_empty: int) -> None:
        self._slots, self._get_top, self._top_when_empty = slots, get_top, top_when_empty
        self._used: list[Any] = []
        self._blank = slots[-1]
        self._stale: dict[int, Any] = {}  # what was left in each slot when it was popped

    def look(self) -> list[Any]:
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


class _LinkedList:
    """The nodes from the head on. It may grow and shrink at either end."""

    def __init__(self, get_head: Getter, kind: type) -> None:
        self._get_head, self._kind = get_head, kind
        self._nodes: deque[Any] = deque()
        self._ids: set[int] = set()
        self._link: Any = None  # the attribute, or a tuple's index, that leads to the next node

    def look(self) -> deque[Any]:
        nodes, ids = self._nodes, self._ids
        node, new = self._get_head(), {}
        while type(node) is self._kind and id(node) not in ids and id(node) not in new:
            new[id(node)] = node
            node = self._next(node)
        while nodes and nodes[0] is not node:
            ids.remove(id(nodes.popleft()))
        nodes.extendleft(reversed(new.values()))
        ids.update(new)
        while len(nodes) > 1 and self._next(nodes[-2]) is not nodes[-1]:
            ids.remove(id(nodes.pop()))
        while nodes and type(node := self._next(nodes[-1])) is self._kind and id(node) not in ids:
            nodes.append(node)
            ids.add(id(node))
        return nodes

    def _next(self, node: Any) -> Any:
        if type(node) is tuple:
            return node[-1] if node else None
        parts = attributes(node)
        if self._link is None:
            self._link = next((key for key in parts if type(parts[key]) is self._kind), None)
        return parts.get(self._link)


class _TwoLists:
    """One list of rows and one of columns."""

    def __init__(self, rows: Any, cols: Any) -> None:
        self._rows, self._cols = rows, cols
        self._cells: deque[tuple[Any, Any]] = deque()

    def look(self) -> deque[tuple[Any, Any]]:
        rows, cols, cells = self._rows, self._cols, self._cells
        while len(rows) == len(cols) < len(cells):
            if rows and (cells[0][0] is not rows[0] or cells[0][1] is not cols[0]):
                cells.popleft()
            else:
                cells.pop()
        while len(rows) == len(cols) > len(cells):
            cells.append((rows[len(cells)], cols[len(cells)]))
        return cells
