"""Find whatever might be a stack among a function's variables, by its shape and never its name."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import permutations
from typing import Any

from ...maze import Cell
from .entries import attributes, is_whole, parts

Getter = Callable[[], Any]  # gives what a variable, or a stack, holds right now


def containers(
    names: Mapping[str, Any],
    get: Callable[[str], Any],
    start: Cell | None,
    holders: tuple[type, ...] = (),
) -> Iterator[tuple[str, Getter]]:
    """Each candidate among `names` or inside their objects, with a way to see it as a list."""
    lists = {name: value for name, value in names.items() if isinstance(value, list | deque)}
    for name, value in lists.items():
        if len(value) <= 8:
            yield name, partial(get, name)
        if len(value) > 3 and value[-1] is value[-2] and not isinstance(value[-1], bool):
            used = value[0] is not value[-1]
            for top, number in names.items():
                if is_whole(number) and number - used in (-1, 0):
                    empty = number - used
                    yield f"{name}.{top}.{empty}", _slots(value, partial(get, top), empty)
    singles = [name for name, value in lists.items() if len(value) == 1 and is_whole(value[0])]
    for rows, cols in permutations(singles, 2):
        if (lists[rows][0], lists[cols][0]) == (start or (1, 1)):
            yield f"{rows}.{cols}", _pairs(lists[rows], lists[cols])

    for name, value in names.items():
        if holders and type(value) not in holders and _is_last_node(value):
            yield name, _chain(partial(get, name), type(value))
        if len(holders) < 2 and (inside := dict(attributes(value))):
            get_part = partial(_get_part, get, name)
            for part, getter in containers(inside, get_part, start, (*holders, type(value))):
                yield f"{name}.{part}", getter


def _get_part(get: Callable[[str], Any], name: str, part: str) -> Any:
    return getattr(get(name), part, None)


def _is_last_node(value: Any) -> bool:
    """Is it a value beside a link that leads nowhere?"""
    inside = list(value if type(value) is tuple else attributes(value).values())
    return 2 <= len(inside) <= 4 and any(part is None for part in inside)


def _chain(get_head: Getter, kind: type) -> Getter:
    """A linked list, as a list of its nodes with the head last."""
    nodes: list[Any] = []
    index: dict[int, int] = {}

    def look() -> list[Any]:
        node, new = get_head(), {}
        while type(node) is kind and id(node) not in index and id(node) not in new:
            new[id(node)] = node
            links = [node[-1]] if isinstance(node, tuple) else parts(node).values()
            node = next((link for link in links if type(link) is kind), None)
        while len(nodes) > index.get(id(node), -1) + 1:
            del index[id(nodes.pop())]
        for node in reversed(new.values()):
            index[id(node)] = len(nodes)
            nodes.append(node)
        return nodes

    return look


def _slots(slots: Any, get_top: Getter, empty: int) -> Getter:
    """A list of fixed size with an index for its top, as the slots in use."""
    used: list[Any] = []
    stale = {}  # a slot may be written one line after the index has moved up to it
    blank = slots[-1]

    def look() -> list[Any]:
        size = min(top - empty, len(slots)) if is_whole(top := get_top()) else len(used)
        while len(used) > max(size, 0):
            stale[len(used) - 1] = used[-1]
            used.pop()
        while len(used) < size and (entry := slots[len(used)]) is not blank:
            if stale.pop(len(used), blank) is entry:
                break
            used.append(entry)
        return used

    return look


def _pairs(rows: Any, cols: Any) -> Getter:
    """One list of rows and one of columns, as a list of cells."""
    cells: deque[tuple[Any, Any]] = deque()

    def look() -> deque[tuple[Any, Any]]:
        while len(rows) == len(cols) < len(cells):
            cells.popleft() if rows and cells[0] != (rows[0], cols[0]) else cells.pop()
        while len(rows) == len(cols) > len(cells):
            cells.append((rows[len(cells)], cols[len(cells)]))
        return cells

    return look
