"""Stacks that a student builds by hand: a fixed array, linked nodes, or two lists side by side."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ...trace.narration import ENTERS
from ..record.calls import NEVER
from ..record.objects import (
    Edit,
    HeapObject,
    Recorded,
    Timestamp,
    TypeInfo,
    has_shape,
    is_same,
    parts_of,
    shape_of,
)
from .history import ContainerHistory
from .recording import Recording, name_of

MAX_NODE_FIELDS = 5
MAX_UNCHANGED_HEADS = 10  # a head that hardly changes can only be of a list that grows at its tail
MAX_PAIRED = 8  # so many lists of numbers are tried as rows and columns
Series = list[tuple[Timestamp, Any]]  # each value that a variable or a field took


def array_stacks(recording: Recording) -> Iterator[ContainerHistory]:
    """Yield each list of blank slots whose top is a number that the code counts up and down."""
    counters = sorted({name for line in recording.lines for name in line.source.counters})
    for slots in filter(_is_fixed_array, recording.changed):
        for counter in counters:
            if slots.parent:
                tops = _field_series(slots.parent, counter)
            else:
                tops = _variable_series(recording, counter).get(slots.created.call.number, [])
            if history := _array_stack(slots, [top for top in tops if type(top[1]) is int]):
                yield history


def _is_fixed_array(obj: HeapObject) -> bool:
    """Return whether a list starts with blank slots, and only has its slots written."""
    if obj.type_info.shape not in ("list", "array") or len(obj.first) <= 2 or not obj.edits:
        return False
    return obj.first[-1] is obj.first[-2] and all(edit.replaces for edit in obj.edits)


def _array_stack(slots: HeapObject, tops: Series) -> ContainerHistory | None:
    """Return the pushes and pops of an array, or None if these values are not its top."""
    blank, values = slots.first[-1], slots.first[:]
    writes = [edit for edit in slots.edits if not is_same(edit.added[0], blank)]
    if not tops or not writes:
        return None
    # The top is either the index of the newest entry, or the number of entries.
    ahead = max(top for _, top in tops) - max(edit.at for edit in writes)
    if ahead not in (0, 1):
        return None
    history, held, size = ContainerHistory(name_of(slots)), list[int](), 0
    waiting = {0} if values[0] is not blank else set()  # written, and not yet under the top
    events: Series = [*tops, *((edit.timestamp, edit) for edit in writes)]
    for timestamp, event in sorted(events, key=lambda pair: pair[0].step):
        if type(event) is Edit:
            values[event.at] = event.added[0]
            waiting.add(event.at)
        else:
            size = max(0, event + 1 - ahead)
        while len(held) > size:
            history.leave(held.pop(), timestamp)
        while len(held) < size and (len(held) in waiting or len(held) < size - 1 < len(values)):
            waiting.discard(len(held))
            held.append(history.enter(values[len(held)], timestamp))
    return history if 2 * len(history.entries) >= len(writes) else None


def linked_stacks(recording: Recording) -> list[ContainerHistory]:
    """Return each variable or field that gains one node at a time, and loses one at a time."""
    objects = [obj for obj in recording.changed if obj.type_info.shape == "object"]
    heads, relinks = _heads(recording, objects), _relinks(objects)
    # `self.tail` meets the same nodes as `self.head`, but holds each for less time.
    found: dict[Recorded, tuple[int, ContainerHistory]] = {}
    for number, (name, series) in enumerate(heads):
        is_possible = len(series) > 2 or number < MAX_UNCHANGED_HEADS
        if is_possible and (linked := _linked_stack(name, series, relinks)):
            first_node, history = linked
            time = _time_held(history, recording.steps)
            if time > found.get(first_node, (0,))[0]:
                found[first_node] = time, history
    return [history for _, history in found.values()]


def _heads(recording: Recording, objects: list[HeapObject]) -> list[tuple[str, Series]]:
    """Return the name and the values of each field or variable that could hold the first node."""
    heads: list[tuple[str, Series]] = []
    for owner in objects:
        fields = [
            edit.at
            for edit in owner.edits
            if edit.added and _is_node(edit.added[0]) and _type_of(edit.added[0]) != owner.type_info
        ]
        for field in dict.fromkeys(fields):
            heads.append((f"{name_of(owner)}.{field}", _field_series(owner, field)))
    for name in dict.fromkeys(obj.name for obj in recording.held if _is_node(obj)):
        if name and name != "self":
            in_calls = _variable_series(recording, name).values()
            heads += [(name, series) for series in in_calls if len(series) > 2]
    return heads


def _relinks(objects: list[HeapObject]) -> dict[Recorded, Series]:
    """Return each change of a node's link, as (node, new link), by the type of the node."""
    relinks: dict[Recorded, Series] = defaultdict(list)
    for node in objects:
        for edit in node.edits:
            if edit.replaces and node.type_info in (
                _type_of(edit.added[0]),
                _type_of(edit.removed[0]),
            ):
                relinks[node.type_info].append((edit.timestamp, (node, edit.added[0])))
    return relinks


def _time_held(history: ContainerHistory, steps: int) -> int:
    """Return the total number of steps that the entries spend in a container."""
    time = 0
    for change, _, timestamp in history.changes:
        if change == ENTERS:
            time -= timestamp.step
        else:
            time += timestamp.step
    return time + steps * (len(history.entries) - history.pops)


def _linked_stack(
    name: str, heads: Series, relinks: dict[Recorded, Series]
) -> tuple[Recorded, ContainerHistory] | None:
    """Return the first node and the history of a linked stack, or None if it is not one."""
    first = next((node for _, node in heads if node is not None), None)
    history, seen, deepest = ContainerHistory(name), set(), 0
    held: deque[tuple[Recorded, int]] = deque()  # (node, entry), from the head on

    def enter(node: Recorded, timestamp: Timestamp) -> tuple[Recorded, int]:
        seen.add(id(node))
        return node, history.enter(_payload(node, timestamp.step), timestamp)

    for timestamp, event, is_head in _in_order(heads, relinks[_type_of(first)]):
        nodes = [held[index][0] if index < len(held) else None for index in (0, 1)]
        if not is_head:
            node, link = event
            if held and node is held[-1][0] and link is not None and id(link) not in seen:
                held.append(enter(link, timestamp))
            elif len(held) > 1 and node is held[-2][0] and link is None:
                history.leave(held.pop()[1], timestamp)
        elif event is nodes[0]:
            continue
        elif event is nodes[1]:
            history.leave(held.popleft()[1], timestamp)
        elif _is_node(event) and id(event) not in seen and _next(event, timestamp.step) is nodes[0]:
            held.appendleft(enter(event, timestamp))
        else:
            return None  # it only moves among nodes
        deepest = max(deepest, len(held))
    return (first, history) if deepest > 1 else None


def _in_order(heads: Series, relinks: Series) -> list[tuple[Timestamp, Any, bool]]:
    """Return both series merged by step. The flag is True for a change of the head."""
    events = [(*pair, True) for pair in heads] + [(*pair, False) for pair in relinks]
    return sorted(events, key=lambda triple: triple[0].step)


def paired_lists(histories: list[ContainerHistory]) -> Iterator[ContainerHistory]:
    """Yield each list of rows and list of columns that always grow and shrink together."""
    popped = [history for history in histories if history.pops]
    numbers = [history for history in popped if set(map(type, history.entries)) == {int}]
    numbers.sort(key=lambda history: history.steps[0])
    for rows, cols in combinations(numbers[:MAX_PAIRED], 2):
        if all(change[:2] == other[:2] for change, other in zip(rows.changes, cols.changes)):
            history = ContainerHistory(f"{rows.name} and {cols.name}")
            for (change, entry, timestamp), other in zip(rows.changes, cols.changes):
                later = max(timestamp, other.timestamp, key=lambda time: time.step)
                if change == ENTERS:
                    history.generation = rows.generations[entry]
                    history.enter((rows.entries[entry], cols.entries[entry]), later)
                else:
                    history.leave(entry, later)
            history.objects = rows.objects + cols.objects
            yield history


def _type_of(value: Recorded) -> TypeInfo | None:
    return value.type_info if type(value) is HeapObject else None


def _is_node(value: Recorded) -> bool:
    """Return whether it is an object with a few fields, or a tuple that ends with a link."""
    parts = parts_of(value, NEVER)
    if has_shape(value, "object"):
        return 2 <= len(parts) <= MAX_NODE_FIELDS
    return shape_of(value) == "tuple" and len(parts) == 2 and _is_tuple_link(parts[1])


def _is_tuple_link(value: Recorded) -> bool:
    while type(value) is tuple and len(value) == 2:
        value = value[1]
    return value is None or (type(value) is HeapObject and value.type_info.shape == "tuple")


def _is_link(node: Recorded, part: Recorded) -> bool:
    return _type_of(part) is not None and _type_of(part) == _type_of(node)


def _next(node: Recorded, step: int) -> Recorded:
    """Return the node that a node links to, or None."""
    parts = parts_of(node, step)
    if shape_of(node) == "tuple":
        return parts[-1]
    return next((part for part in parts if _is_link(node, part)), None)


def _payload(node: Recorded, step: int) -> Recorded:
    """Return what a node holds beside its links."""
    link = _next(node, step)
    parts = [part for part in parts_of(node, step) if part is not None and part is not link]
    parts = [part for part in parts if not _is_link(node, part)]
    return parts[0] if len(parts) == 1 else tuple(parts)


def _field_series(owner: HeapObject, field: str) -> Series:
    """Return each value that an object's field takes."""
    if owner.type_info.shape != "object":
        return []
    series = [(owner.created, owner.first[field])] if field in owner.first else []
    for edit in owner.edits:
        if edit.at == field and edit.added:
            series.append((edit.timestamp, edit.added[0]))
    return series


def _variable_series(recording: Recording, name: str) -> dict[int, Series]:
    """Return the values of each variable with this name, by the number of its call."""
    series: dict[int, Series] = defaultdict(list)
    for step, call, value in recording.changes_of(name):
        series[call.number].append((recording.timestamp(step, call), value))
    return series
