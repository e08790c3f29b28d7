"""Find the edits that bring a HeapObject's items up to date with the live object."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count
from operator import is_not

from .objects import Edit, Recorded, Timestamp, is_same

ItemAt = Callable[[int], Recorded]  # gives the live list's item at an index, as a recorded value


def list_edit(
    now: Timestamp, old: list[Recorded], size: int, item_at: ItemAt, method: str, key: Recorded
) -> Edit | None:
    """Return the edit that a known method made, without reading the whole list, or else None."""
    grown = size - len(old)
    index = key if type(key) is int and -len(old) <= key < len(old) else None
    if grown > 0 and method in ("append", "extend", "appendleft", "extendleft", "insert"):
        at = 0 if method.endswith("left") else len(old)
        if method == "insert" and type(key) is int:
            at = slice(key).indices(len(old))[1]
        return Edit(now, at, (), tuple(map(item_at, range(at, at + grown))))
    if grown == -1 and method in ("pop", "popleft"):
        if index is None:
            index = -1
        at = 0 if method == "popleft" else index % len(old)
        return Edit(now, at, (old[at],), ())
    if method in ("store", "delete") and index is not None and grown in (0, -1):
        at = index % len(old)
        return Edit(now, at, (old[at],), () if grown else (item_at(at),))
    if grown == 1 and method == "heappush":
        return _heap_push(now, old, item_at)
    if grown == -1 and method == "heappop":
        return _heap_pop(now, old, item_at)
    return None


def _heap_push(now: Timestamp, old: list[Recorded], item_at: ItemAt) -> Edit:
    """Return the edit of a `heappush`. The new item moves up, and each parent moves down."""
    index = len(old)
    moves = [(index, item_at(index))]
    while index and is_same(moves[-1][1], old[(index - 1) // 2]):
        index = (index - 1) // 2
        moves.append((index, item_at(index)))
    return Edit(now, len(old), (), (moves[-1][1],), tuple(moves))


def _heap_pop(now: Timestamp, old: list[Recorded], item_at: ItemAt) -> Edit:
    """Return the edit of a `heappop`. Children move up, and of two equal ones the right does."""
    size, index, moves = len(old) - 1, 0, []
    while index < size:
        item = item_at(index)
        moves.append((index, item))
        children = [child for child in (2 * index + 2, 2 * index + 1) if child < size]
        index = next((child for child in children if is_same(old[child], item)), size)
    return Edit(now, size, (old[0],), (), tuple(moves))


def list_edits(now: Timestamp, old: list[Recorded], new: list[Recorded]) -> list[Edit]:
    """Return the edits that turn one list of recorded values into another."""
    differing = list(_differing(old, new))
    if len(old) == len(new):
        if len(differing) > 1 and not _without(old, new):
            return [_rearrangement(now, old, new)]
        return [Edit(now, index, (old[index],), (new[index],)) for index in differing]
    shorter = min(len(old), len(new))
    first = differing[0] if differing else shorter
    if next(_differing(old[::-1], new[::-1]), shorter) < shorter - first:
        return [_rearrangement(now, old, new)]
    kept = shorter - first  # at the end
    return [Edit(now, first, (*old[first : len(old) - kept],), (*new[first : len(new) - kept],))]


def _differing(old: list[Recorded], new: list[Recorded]) -> Iterator[int]:
    """Yield each index at which two lists differ."""
    candidates = compress(count(), map(is_not, old, new))  # at the speed of C
    return (index for index in candidates if not is_same(old[index], new[index]))


def _rearrangement(now: Timestamp, old: list[Recorded], new: list[Recorded]) -> Edit:
    """Return one edit in which the items of both lists only move, as they do in a sort."""
    removed, added = _without(old, new), _without(new, old)
    at = len(old) - len(removed)
    moves = [(index, new[index]) for index in _differing([*old[:at], *added], new)]
    return Edit(now, at, removed, added, tuple(moves))


def _without(items: list[Recorded], others: list[Recorded]) -> tuple[Recorded, ...]:
    """Return the items that remain after removing one for each of the others."""
    unmatched, left = Counter(others), []
    for item in items:
        unmatched[item] -= 1
        if unmatched[item] < 0:
            left.append(item)
    return tuple(left)


def reordering(now: Timestamp, items: dict[Recorded, Recorded], keys: list[Recorded]) -> list[Edit]:
    """Return the edit that puts a dict's keys in this order, as after `move_to_end`, if any."""
    old = iter(items)
    kept = next((index for index, key in enumerate(keys) if key not in old), len(keys))
    if kept == len(keys):
        return []
    value = items[keys[kept]]
    return [Edit(now, keys[kept], (value,), (value,), tuple(enumerate(keys))[kept:])]


def key_edits(
    now: Timestamp,
    old: dict[Recorded, Recorded],
    new: dict[Recorded, Recorded],
    keys: Iterable[Recorded],
) -> list[Edit]:
    """Return the edits between two dicts of recorded values, at these keys."""
    edits = []
    for key in keys:
        removed = (old[key],) if key in old else ()
        added = (new[key],) if key in new else ()
        if len(removed) != len(added) or (added and not is_same(old[key], new[key])):
            edits.append(Edit(now, key, removed, added))
    return edits
