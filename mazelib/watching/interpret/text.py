"""Write a recorded value as Python would. A long one is cut between whole items or fields."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from itertools import islice
from typing import Any

from ..record.calls import NEVER
from ..record.contents import CLASS, MAZE
from ..record.objects import (
    GAP,
    HeapObject,
    Items,
    Recorded,
    Summary,
    has_shape,
    is_gap,
    step_of,
)

LONGEST = 200
LAST_ITEMS = 3  # the end of a long collection is kept, because its newest items are there
SHORTEST_FIELD = 12  # characters
MAX_CACHED = 5000
SIMPLE_TYPES = {type(None), bool, float, str, int}
NO_TAGS: Mapping[HeapObject, str] = {}


def to_text(
    value: Recorded, step: int, limit: int = LONGEST, tags: Mapping[HeapObject, str] = NO_TAGS
) -> str:
    """Return a value at a step as text, in about `limit` characters at most.

    A HeapObject that is in `tags` has its tag before it.

    >>> to_text((1000, 2000, 3000, 4000, 5000, 6000), 0, limit=26)
    '(1000, …, 5000, 6000)'
    """
    if (whole := _simple_text(value)) is not None:
        return whole if len(whole) <= limit else _cut_simple(value, whole, limit)
    return _Writer(step, tags).cut(value, limit)


def _simple_text(value: Recorded) -> str | None:
    """Return the text of a number, a string or a flat tuple of those, and otherwise None."""
    if SIMPLE_TYPES.issuperset(map(type, value if type(value) is tuple else [value])):
        with suppress(ValueError):  # Python refuses to write a very long number
            return repr(value)
    return None


@lru_cache(maxsize=4096)
def _cut_simple(value: Recorded, whole: str, limit: int) -> str:
    """Return a simple value's shortened text. In the cache, `whole` tells (1,) from (True,)."""
    return _Writer(0, NO_TAGS).cut(value, limit)


class TextCache:
    """Remembers each object's text until the object, or one inside it, changes."""

    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[str, range]] = {}

    def text(
        self,
        value: Recorded,
        step: int,
        limit: int = LONGEST,
        tags: Mapping[HeapObject, str] = NO_TAGS,
    ) -> tuple[str, range]:
        """Return what `to_text` does, and the steps through which that stays the same."""
        if type(value) is not HeapObject:
            return to_text(value, step, limit, tags), range(NEVER)
        key = value, limit, *tags.items()
        if key not in self._known or step not in self._known[key][1]:
            if len(self._known) > MAX_CACHED:
                self._known.clear()
            writer, first, end = _Writer(step, tags), 0, NEVER
            text = writer.cut(value, limit)
            for obj in writer.objects_read:
                done = bisect_right(obj.edits, step, key=step_of)
                if done:
                    first = max(first, step_of(obj.edits[done - 1]))
                if done < len(obj.edits):
                    end = min(end, step_of(obj.edits[done]))
            self._known[key] = text, range(first, end)
        return self._known[key]


def shorten(text: str, limit: int) -> str:
    """Cut the middle out of a string that has more than `limit` characters.

    >>> shorten("abcdefghij", 6)
    'abc…ij'
    """
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def in_words(parts: Iterable[str]) -> str:
    """Return the parts as a list in a sentence.

    >>> in_words(["a", "b", "c"])
    'a, b and c'
    """
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


@lru_cache(maxsize=4096)
def as_written(text: str) -> str:
    """Return an expression as the program writes it.

    >>> as_written("self._Trail__cells")
    'self.__cells'
    """
    return re.sub(r"(^|\.)_[^\W_]\w*?__(?=\w)", r"\1__", text)


def is_definition(value: Recorded) -> bool:
    """Return whether a value is a function, a module, or a class with no data of its own."""
    if type(value) is HeapObject:
        return value.type_info is CLASS and not value.items
    return type(value) is Summary and value.text.startswith(("<function", "<module", "<class"))


class _Writer:
    """Writes recorded values as they were at one step."""

    def __init__(self, step: int, tags: Mapping[HeapObject, str]) -> None:
        self._step, self._tags = step, tags
        self.objects_read: dict[HeapObject, Items] = {}  # each with its items
        self._open: list[Recorded] = []  # those that are being written: a list may hold itself

    def whole(self, value: Recorded, room: int) -> str | None:
        """Return a value's whole text, or None if it needs more room."""
        if type(value) is tuple and (text := _simple_text(value)):
            return text if len(text) <= room else None
        if not self._has_parts(value):
            text = self._atom(value)
            return text if len(text) <= room else None
        opening, closing = self._brackets(value)
        room -= len(opening) + len(closing)
        if any(value is outer for outer in self._open):
            return f"{opening}{GAP}{closing}" if room > 0 else None
        self._open.append(value)
        parts = self._as_many_as_fit(value, self._items(value), room)
        self._open.pop()
        is_all = len(parts) == len(self._items(value)) and room >= 0
        return f"{opening}{', '.join(parts)}{closing}" if is_all else None

    def cut(self, value: Recorded, room: int) -> str:
        """Return a value's whole text if it fits, and otherwise its first and last parts."""
        if text := self.whole(value, room):
            return text
        if not self._has_parts(value):
            return shorten(self._atom(value), max(room, 8))
        opening, closing = self._brackets(value)
        if any(value is outer for outer in self._open):
            return f"{opening}{GAP}{closing}"
        room -= len(opening) + len(closing) + len(", …")
        self._open.append(value)
        has_fields = has_shape(value, "object") or (
            type(value) is HeapObject and value.type_info.fields
        )
        parts = self._fields(value, room) if has_fields else self._ends(value, room)
        self._open.pop()
        return f"{opening}{', '.join(parts)}{closing}"

    def _ends(self, value: Recorded, room: int) -> list[str]:
        """Return the texts of the first and the last items that fit, with a gap between them."""
        items = self._items(value)
        newest = islice(reversed(items), max(0, min(LAST_ITEMS, len(items) - 1)))
        last = self._as_many_as_fit(value, newest, max(room // 2, min(room, 10)))[::-1]
        room -= len(", ".join([*last, ""]))
        first = self._as_many_as_fit(value, islice(items, len(items) - len(last)), room)
        if not first and items and room >= SHORTEST_FIELD:
            label, item = self._labelled(value, next(iter(items)), 0)
            first = [label + self.cut(item, room - len(label))]
        parts = [*first, GAP, *last] if len(first) + len(last) < len(items) else first + last
        return [part for at, part in enumerate(parts) if part != GAP or parts[at - 1 : at] != [GAP]]

    def _fields(self, value: Recorded, room: int) -> list[str]:
        """Return the texts of an object's fields, which share the room."""
        items = self._items(value)
        parts: list[str] = []
        for index, key in enumerate(items):
            label, item = self._labelled(value, key, index)
            share = max(room // (len(items) - index), SHORTEST_FIELD) - len(label)
            text = label + self.cut(item, share)
            if len(text) > (room + len(", …") if index == len(items) - 1 else room):
                return [*parts, GAP]
            parts.append(text)
            room -= len(text) + len(", ")
        return parts

    def _as_many_as_fit(self, value: Recorded, keys: Iterable[Recorded], room: int) -> list[str]:
        """Return the whole texts of the items at these keys, until the room is used up."""
        parts = []
        for index, key in enumerate(keys):
            label, item = self._labelled(value, key, index)
            text = self.whole(item, room - len(label)) if room > len(label) else None
            if text is None:
                break
            parts.append(label + text)
            room -= len(parts[-1]) + len(", ")
        return parts

    def _labelled(self, value: Any, key: Any, index: int) -> tuple[str, Recorded]:
        """Return an item's label and the item. For a sequence or a set, `key` is the item."""
        if type(value) is tuple or is_gap(key):
            return "", key
        if value.type_info.shape == "dict":
            return f"{self.cut(key, 30)}: ", self._items(value)[key]
        if value.type_info.shape == "object":
            return "" if key == "_items" else f"{as_written(key)}=", self._items(value)[key]
        fields = value.type_info.fields
        return f"{fields[index]}=" if index < len(fields) else "", key

    def _items(self, value: Any) -> Items:
        if type(value) is tuple:
            return value
        if value not in self.objects_read:
            self.objects_read[value] = value.at(self._step)
        return self.objects_read[value]

    def _has_parts(self, value: Recorded) -> bool:
        return type(value) is tuple or (type(value) is HeapObject and value.type_info is not MAZE)

    def _brackets(self, value: Any) -> tuple[str, str]:
        """Return the text before and the text after a value's items."""
        if type(value) is tuple or value.type_info.name == "tuple":
            return "(", ",)" if len(self._items(value)) == 1 else ")"
        tag, (name, shape, *_) = self._tags.get(value, ""), value.type_info
        if value.type_info is CLASS:
            return f"<class {value.name}{': ' if self._items(value) else ''}", ">"
        if name == "deque":
            return f"{tag}deque([", "])"
        if shape in ("list", "array"):
            return f"{tag}[", "]"
        if shape == "dict" or (shape == "set" and self._items(value)):
            return tag + "{", "}"
        return f"{tag}{name}(", ")"

    def _atom(self, value: Recorded) -> str:
        """Return the text of a value that is written without any items."""
        if type(value) is Summary:
            return value.text
        if type(value) is HeapObject:
            return f"Maze(start={value.items.get('start')}, goal={value.items.get('goal')})"
        if isinstance(value, Enum):
            return f"{type(value).__name__}.{value._name_}"
        if type(value) is int and value.bit_length() > 10_000:  # Python refuses to write it
            return "<a very long number>"
        return repr(value)
