"""The recording's own copy of a program's values, with every change to them.

A recorded value is one of three kinds. A number, a short string or a short tuple of those is kept
as it is. A list, set, dict, array or object becomes a HeapObject. Anything else becomes a Summary.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeAlias, TypeGuard, final

from .calls import Call, Function
from .lines import Line

ObjectShape = Literal["list", "tuple", "array", "set", "dict", "object"]
Recorded: TypeAlias = object  # a value in the recording, as opposed to the program's live value
Items = Any  # a list for the first three shapes, and a dict for the others
SEQUENCES = ("list", "tuple", "array")
EDITS_BETWEEN_COPIES = 256  # a full copy after at least so many edits makes `at` quick


@final
class Summary(NamedTuple):
    """A short description in place of a value, such as a function or a very long string."""

    text: str
    size: int = 0


GAP = "…"  # the text of the Summary that replaces the middle of a truncated HeapObject
UNSET = Summary("<nothing>")


class TypeInfo(NamedTuple):
    """What the objects of one class have in common."""

    name: str
    shape: ObjectShape
    fields: tuple[str, ...] = ()  # of a named tuple
    adds_keys: bool = False  # whether a lookup may add a key, as in a defaultdict
    is_ordinary: bool = False  # whether its fields are just what its `__dict__` holds
    # The class's own properties and hooks, such as `__len__`. A recording cannot evaluate these.
    overrides: frozenset[str] = frozenset()


class Timestamp(NamedTuple):
    """The first step at which a change shows, and the call and the line that made it."""

    step: int
    call: Call
    line: Line


class Edit(NamedTuple):
    """One change to a HeapObject: the items removed and added at an index or a key."""

    timestamp: Timestamp
    at: Any  # an index in a list, or a recorded key
    removed: tuple[Recorded, ...]
    added: tuple[Recorded, ...]
    # The new (index, item) of each item that a sort or a heap moved, or (index, key) in a dict.
    moves: tuple[tuple[int, Recorded], ...] = ()

    @property
    def replaces(self) -> bool:
        """Whether it only replaces one item with another."""
        return len(self.removed) == len(self.added) == 1 and not self.moves

    def apply(self, items: Items) -> None:
        """Make this change to a list or a dict of items."""
        if type(items) is list:
            items[self.at : self.at + len(self.removed)] = self.added
            for index, item in self.moves:
                items[index] = item
        elif self.moves:
            for _, key in self.moves:  # they are the last keys, in their new order
                items[key] = items.pop(key)
        elif self.added:
            items[self.at] = self.added[0]
        else:
            del items[self.at]


@final
class HeapObject:
    """One of the program's objects. Two variables that hold one list hold one HeapObject."""

    __slots__ = (
        *("type_info", "identity", "created", "items", "edits", "refcount", "is_truncated"),
        *("name", "function", "parent", "key", "rebuilt_from", "_copies", "_latest"),
    )

    def __init__(self, type_info: TypeInfo, identity: Recorded, created: Timestamp) -> None:
        self.type_info, self.identity, self.created = type_info, identity, created
        self.items: Items = [] if type_info.shape in SEQUENCES else {}  # as they are now
        self.edits: list[Edit] = []
        self.refcount = 0  # how many variables and objects hold it now
        self.is_truncated = False  # whether it was ever too long to record in full
        self.name = ""  # of the first variable that held it
        self.function: Function | None = None  # that this variable belongs to
        self.parent: HeapObject | None = None  # the first HeapObject that held it, at `key`
        self.key: Recorded = None
        self.rebuilt_from: HeapObject | None = None  # as by `stack = stack[:-1]`
        self._copies: list[tuple[int, Items]] | None = None  # each after so many edits
        self._latest: tuple[tuple[int, Items], ...] = ()  # the last few that `at` made

    @property
    def first(self) -> Items:
        """Its items when it was first recorded."""
        return self._copies[0][1] if self._copies else self.items

    def change(self, edit: Edit) -> None:
        """Make an edit, and remember it."""
        if self._copies is None:
            self._copies = [(0, self.items.copy())]
        elif len(self.edits) - self._copies[-1][0] > max(EDITS_BETWEEN_COPIES, len(self.items)):
            self._copies.append((len(self.edits), self.items.copy()))
        self.edits.append(edit)
        edit.apply(self.items)

    def at(self, step: int) -> Items:
        """Return its items at a step. Do not change them."""
        if not self._copies or not self.edits or self.edits[-1].timestamp.step <= step:
            return self.items
        wanted = bisect_right(self.edits, step, key=step_of)
        done, items = self._copies[bisect_right(self._copies, wanted, key=itemgetter(0)) - 1]
        for latest in self._latest:
            if done < latest[0] <= wanted:
                done, items = latest
        if done < wanted:
            items = items.copy()
            for edit in self.edits[done:wanted]:
                edit.apply(items)
            self._latest = *self._latest[-2:], (wanted, items)
        return items

    def last_edit(self, step: int) -> Edit | None:
        """Return the last edit that shows by a step, or None if there has been none."""
        done = bisect_right(self.edits, step, key=step_of)
        return self.edits[done - 1] if done else None

    def edits_at(self, step: int) -> list[Edit]:
        """Return the edits that first show at a step."""
        return self.edits_between(step - 1, step)

    def edits_between(self, first: int, last: int) -> list[Edit]:
        """Return the edits that first show after step `first`, up to step `last`."""
        start, end = (bisect_right(self.edits, step, key=step_of) for step in (first, last))
        return self.edits[start:end]


class Rewrite(NamedTuple):
    """An assignment that gave an item or a field the value that it already had. It is no Edit."""

    timestamp: Timestamp
    obj: HeapObject
    at: Any  # an index in a list, or a recorded key
    edits_before: int  # how many edits the object had by then


def step_of(edit: Edit) -> int:
    """Return the first step at which an edit shows."""
    return edit.timestamp.step


def is_same(first: Recorded, second: Recorded) -> bool:
    """Return whether two recorded values are the same. 1 and True are not, but nan and nan are."""
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    return first == second or (first != first and second != second)


def is_gap(value: Recorded) -> bool:
    """Return whether a recorded value stands for items that were left out."""
    return type(value) is Summary and value.text == GAP


def shape_of(value: Recorded) -> ObjectShape | None:
    """Return the shape of a recorded value, or None if it has no parts."""
    if type(value) is HeapObject:
        return value.type_info.shape
    return "tuple" if type(value) is tuple else None


def has_shape(value: Recorded, *shapes: ObjectShape) -> TypeGuard[HeapObject]:
    """Return whether a recorded value is a HeapObject with one of these shapes."""
    return type(value) is HeapObject and value.type_info.shape in shapes


def is_overridden(value: Recorded, name: str) -> bool:
    """Return whether a recorded value's class has its own code for a hook or an attribute."""
    return type(value) is HeapObject and name in value.type_info.overrides


def keyed_items(items: Items) -> Iterable[tuple[Recorded, Recorded]]:
    """Return the (key, value) pairs of a dict of items, or the (index, item) pairs of a list."""
    return items.items() if type(items) is dict else enumerate(items)


def ever_held(obj: HeapObject) -> Iterator[Recorded]:
    """Yield each item or field value that an object holds at any time."""
    yield from obj.first.values() if isinstance(obj.first, dict) else obj.first
    for edit in obj.edits:
        yield from edit.added


def parts_of(value: Recorded, step: int) -> Sequence[Recorded]:
    """Return the items of a recorded sequence, or the values of a dict or an object."""
    if type(value) is not HeapObject:
        return value if type(value) is tuple else ()
    if value.type_info.shape == "set":
        return ()
    items = value.at(step)
    return items if type(items) is list else list(items.values())
