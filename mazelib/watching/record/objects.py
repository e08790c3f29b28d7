"""The recording's own copy of a program's values, with every change to them.

A recorded value is one of three kinds. A number, a short text or a short tuple of those is kept as
it is. A list, set, dict, array or object becomes a HeapObject. Anything else becomes a Summary.
"""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from .calls import Call, Function
from .lines import Line

Shape = Literal["list", "tuple", "array", "set", "dict", "object"]
Items = Any  # a list for the first three shapes, and a dict for the others
SEQUENCES = ("list", "tuple", "array")
EDITS_BETWEEN_COPIES = 256  # at least: a whole copy now and then keeps every step quick to reach


class Summary(NamedTuple):
    """A value that is known only by a few words, such as a function or a very long text."""

    text: str
    size: int = 0


GAP = "…"  # the text of the Summary that stands for the items which a long HeapObject leaves out
UNSET = Summary("<nothing>")


class TypeInfo(NamedTuple):
    """What the objects of one class have in common."""

    name: str
    shape: Shape
    fields: tuple[str, ...] = ()  # of a named tuple
    adds_keys: bool = False  # whether a lookup may add a key, as in a defaultdict
    is_ordinary: bool = False  # whether its fields are just what its `__dict__` holds


class Timestamp(NamedTuple):
    """The first step at which a change shows, and the call and the line that made it."""

    step: int
    call: Call
    line: Line


class Edit(NamedTuple):
    """Some items left a HeapObject, and some entered, at an index or a key."""

    timestamp: Timestamp
    at: Any
    removed: tuple[Any, ...]
    added: tuple[Any, ...]
    # The new (index, item) of each item that a sort or a heap moved, or (index, key) in a dict.
    moves: tuple[tuple[int, Any], ...] = ()

    @property
    def replaces(self) -> bool:
        """Does it only put one item in the place of another?"""
        return len(self.removed) == len(self.added) == 1 and not self.moves

    def apply(self, items: Items) -> None:
        """Make the change."""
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


class HeapObject:
    """One of the program's objects. Two variables that hold one list hold one HeapObject."""

    __slots__ = (
        *("type_info", "identity", "born", "items", "edits", "refcount", "is_cut"),
        *("name", "function", "parent", "key", "rebuilt_from", "_copies", "_latest"),
    )

    def __init__(self, type_info: TypeInfo, identity: Any, born: Timestamp) -> None:
        self.type_info, self.identity, self.born = type_info, identity, born
        self.items: Items = [] if type_info.shape in SEQUENCES else {}  # as they are now
        self.edits: list[Edit] = []
        self.refcount = 0  # the variables and the objects that hold it now
        self.is_cut = False  # whether it was ever too long to follow
        self.name = ""  # of the first variable that held it
        self.function: Function | None = None  # that this variable belongs to
        self.parent: HeapObject | None = None  # the HeapObject in which it was first met, at `key`
        self.key: Any = None
        self.rebuilt_from: HeapObject | None = None  # as by `stack = stack[:-1]`
        self._copies: list[tuple[int, Items]] | None = None  # each after so many edits
        self._latest: tuple[tuple[int, Items], ...] = ()  # the last few that `at` made

    @property
    def first(self) -> Items:
        """Its items as they were when it was first met."""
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
        """Its items at a step. Do not change them."""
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

    def edits_at(self, step: int) -> list[Edit]:
        """The edits that first show at a step."""
        return self.edits_between(step - 1, step)

    def edits_between(self, first: int, last: int) -> list[Edit]:
        """The edits that first show after step `first`, up to step `last`."""
        start, end = (bisect_right(self.edits, step, key=step_of) for step in (first, last))
        return self.edits[start:end]


def step_of(edit: Edit) -> int:
    """The first step at which an edit shows."""
    return edit.timestamp.step


def is_same(first: Any, second: Any) -> bool:
    """Return whether two recorded values are the same. 1 and True are not, but nan and nan are."""
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    return first == second or (first != first and second != second)


def is_gap(value: Any) -> bool:
    """Does this recorded value stand for items that were left out?"""
    return type(value) is Summary and value.text == GAP


def shape_of(value: Any) -> Shape | None:
    """The shape of a recorded value that has parts."""
    if type(value) is HeapObject:
        return value.type_info.shape
    return "tuple" if type(value) is tuple else None


def ever_held(obj: HeapObject) -> Iterator[Any]:
    """Yield each item or field value that an object holds at any time."""
    yield from obj.first.values() if isinstance(obj.first, dict) else obj.first
    for edit in obj.edits:
        yield from edit.added


def parts_of(value: Any, step: int) -> Any:
    """The items of a recorded sequence, or the values of a dict or an object, in order."""
    if type(value) is not HeapObject:
        return value if type(value) is tuple else ()
    if value.type_info.shape == "set":
        return ()
    items = value.at(step)
    return items if type(items) is list else list(items.values())
