"""Keep a HeapObject for each object that the program's variables can reach, and keep it up to date.

The heap holds no live object: it knows each only by its address. Python gives the address of a
dead object to a new one, so a HeapObject counts its references, and is forgotten when it has none.
"""

from array import array
from collections.abc import Callable, Iterable
from operator import is_
from typing import Any

from numpy import ndarray

from .contents import (
    LONGEST_TUPLE,
    are_plain,
    base_of,
    can_follow,
    contents_of,
    fields_of,
    identity_of,
    is_plain,
    size_of,
    summarize,
    type_info_of,
)
from .differences import key_edits, list_edit, list_edits, reordering
from .objects import SEQUENCES, UNSET, Edit, HeapObject, Summary, Timestamp, TypeInfo, is_same

SMALL = 16  # up to this length, an object is compared whole each time that a variable takes it
LONG = 64  # past this length, copying or comparing it draws on the budget
# The budget keeps the cost in step with the run. Its unit is one number copied.
BUDGET, BUDGET_PER_STEP, OBJECT_COST, ITEM_COST = 8_000_000, 64, 40, 8
KEYED_METHODS = {"store", "delete", "add", "remove", "discard", "pop", "setdefault"}


class Heap:
    """`now` gives the moment for an edit."""

    def __init__(self, now: Callable[[], Timestamp]) -> None:
        self._now = now
        self.known: dict[Any, HeapObject] = {}  # by identity
        self.changed: list[HeapObject] = []  # each that has an edit, or is a rebuilt list
        self.edit_steps = array("i")  # of every edit, in order
        self.edited: list[HeapObject] = []  # and the HeapObject of each
        self.unreferenced: list[HeapObject] = []  # these may have no reference, and may be dead
        self.growth = 0  # the total length of each long string or number that was the longest yet
        self._longest = 0
        self.type_infos: dict[type, TypeInfo | None] = {}
        self.cuts_entries = False  # whether only the ends are kept of a long list in a new entry
        self._spent, self._is_cutting = 0, False

    def record(self, value: Any) -> Any:
        """The recorded value for a live one. A HeapObject that is met again is checked."""
        obj = self.find(value)
        if obj is None:
            return value if is_plain(value) else self._record_new(value)
        if self._looks_current(obj, value):
            return obj
        if obj.refcount == 0 or obj.type_info.shape == "tuple":  # it died, and this is another
            del self.known[obj.identity]
            return self._record_new(value)
        self.update(obj, value)
        return obj

    def record_entry(self, value: Any) -> Any:
        """The same, for a new item of a list."""
        self._is_cutting = self.cuts_entries
        try:
            return self.record(value)
        finally:
            self._is_cutting = False

    def record_from_the_start(self, value: Any) -> Any:
        """The same, for a value that was there before the run."""
        now = self._now
        self._now = lambda: now()._replace(step=0)
        try:
            return self._record_item(value)
        finally:
            self._now = now

    def find(self, value: Any) -> HeapObject | None:
        """The HeapObject of a live object, if it has one."""
        kind = type(value)
        obj = self.known.get(identity_of(value) if kind is ndarray else id(value))
        return obj if obj and obj.type_info is self.type_infos.get(kind) else None

    def snapshot(self, value: Any, levels: int = 2) -> Any:
        """The recorded value for one that may be gone at once, and so is not followed."""
        if is_plain(value):
            return value
        if obj := self.find(value):
            return obj
        type_info = self._type_info_of(value)
        if not type_info or not levels or not can_follow(value, type_info):
            return summarize(value)
        obj = HeapObject(type_info, None, self._now())
        contents = contents_of(value, type_info, is_cut=True)
        obj.items = _converted(contents, type_info, lambda item: self.snapshot(item, levels - 1))
        return _as_plain_tuple(obj) or obj

    def replace(self, old: Any, new: Any, name: Any) -> None:
        """Note that a variable or a field of this name holds `new` in place of `old`."""
        if type(new) is HeapObject:
            new.refcount += 1
        if type(old) is not HeapObject:
            return
        self.release(old)
        are_lists = type(new) is HeapObject and new.type_info.shape == old.type_info.shape == "list"
        takes_its_place = are_lists and old.refcount == 0 and new.refcount == 1 and not new.edits
        if takes_its_place and not new.rebuilt_from and self._now().line.may_rebuild(name):
            new.rebuilt_from = old
            self.changed.append(new)

    def release(self, obj: HeapObject) -> None:
        """Note that one reference to an object is gone."""
        obj.refcount -= 1
        if obj.refcount == 0:
            self.unreferenced.append(obj)

    def sweep(self) -> None:
        """Forget each HeapObject that nothing has taken since it was made or let go."""
        while self.unreferenced:
            obj = self.unreferenced.pop()
            if obj.refcount == 0:
                obj.refcount = -1
                if self.known.get(obj.identity) is obj:
                    del self.known[obj.identity]
                for part in _objects_in(obj.items):
                    self.release(part)

    def update(self, obj: HeapObject, value: Any, method: str = "", key: Any = UNSET) -> None:
        """Catch up with an object. `method` and `key` say how it was changed, if that is known."""
        shape = obj.type_info.shape
        if shape == "array" and value.ndim == 2:
            self._update_rows(obj, value, key)
        elif obj.is_cut or not method or not self._follow(obj, value, method, key):
            self._compare(obj, value)

    def update_all(self, values: Iterable[Any], levels: int = 3) -> None:
        """Catch up with these objects and with those inside them, when any may have changed."""
        seen: set[HeapObject] = set()
        for _ in range(levels):
            inner: list[Any] = []
            for value in values:
                obj = None if is_plain(value) else self.find(value)
                if obj and obj not in seen:
                    seen.add(obj)
                    if obj.type_info.shape != "set" or not self._looks_current(obj, value):
                        self.update(obj, value)
                    if obj.type_info.shape not in ("array", "set") and _objects_in(obj.items):
                        contents = contents_of(value, obj.type_info, obj.is_cut)
                        is_list = obj.type_info.shape in SEQUENCES
                        inner += contents if is_list else [item for _, item in contents]
            values = inner

    def _type_info_of(self, value: Any) -> TypeInfo | None:
        kind = type(value)
        if kind not in self.type_infos:
            self.type_infos[kind] = None if kind is Summary else type_info_of(kind)
        return self.type_infos[kind]

    def _can_afford(self, cost: int) -> bool:
        if self._spent + cost > BUDGET + BUDGET_PER_STEP * self._now().step:
            return False
        self._spent += cost
        return True

    def _record_item(self, value: Any) -> Any:
        """As `record`, but a HeapObject that is surely alive is not checked."""
        if obj := self.find(value):
            return obj if obj.refcount else self.record(value)
        return value if is_plain(value) else self._record_new(value)

    def _record_new(self, value: Any) -> Any:
        """Copy an object, and all that it reaches. A long chain needs no recursion."""
        unfilled: list[tuple[HeapObject, Any]] = []
        may_reuse_addresses = bool(self.unreferenced)

        def meet(item: Any) -> Any:
            if is_plain(item):
                return item
            if obj := self.find(item):
                is_filled = obj.born is not now
                if not (may_reuse_addresses and is_filled) or self._looks_current(obj, item):
                    return obj
            type_info = self._type_info_of(item)
            if not type_info or not can_follow(item, type_info):
                return self._summarize(item)
            if item is not value and not self._can_afford(OBJECT_COST):
                return Summary(f"{type_info.name}(…)")
            if type(item) is tuple and len(item) <= LONGEST_TUPLE:
                numbers = tuple(map(summarize, item)) if _has_numpy_numbers(item) else None
                if numbers and is_plain(numbers):
                    return numbers
            obj = self.known[identity_of(item)] = HeapObject(type_info, identity_of(item), now)
            unfilled.append((obj, item))
            return obj

        now = self._now()
        recorded = meet(value)
        while unfilled:
            obj, item = unfilled.pop()
            obj.items = self._items_of(obj, item, meet)
            for key, part in _keyed_objects(obj.items) if obj.items else ():
                self._adopt(obj, key, part)
        if type(recorded) is HeapObject:
            self.unreferenced.append(recorded)
        return recorded

    def _summarize(self, value: Any) -> Any:
        summary = summarize(value)
        if type(value) in (str, bytes, int) and summary.size > self._longest:
            self._longest = summary.size
            self.growth += summary.size
        return summary

    def _items_of(self, obj: HeapObject, value: Any, convert: Callable[[Any], Any]) -> Any:
        """A live object's items as recorded values. What costs too much is cut short for good."""
        type_info = obj.type_info
        if type_info.shape == "object":
            fields = list(fields_of(value, type_info).items())
            return {name: convert(field) for name, field in fields}
        size = size_of(value)
        if size > LONG and not obj.is_cut:
            obj.is_cut = (self._is_cutting and not obj.items) or not self._can_afford(size)
        contents = contents_of(value, type_info, obj.is_cut)
        if type_info.shape in SEQUENCES and are_plain(contents):
            return contents
        if size > LONG and not obj.is_cut and not self._can_afford(size * ITEM_COST):
            obj.is_cut = True
            contents = contents_of(value, type_info, is_cut=True)
        return _converted(contents, type_info, convert)

    def _adopt(self, obj: HeapObject, key: Any, part: HeapObject) -> None:
        if part.refcount == 0 and not part.name and not part.parent:
            part.parent, part.key = obj, key
        part.refcount += 1

    def _looks_current(self, obj: HeapObject, value: Any) -> bool:
        items, type_info = obj.items, obj.type_info
        if obj.is_cut:
            return obj.refcount > 0
        if type_info.shape == "object":
            return self._has_same_fields(items, fields_of(value, type_info))
        if size_of(value) != len(items):
            return False
        if len(items) > SMALL or (type_info.shape == "array" and value.ndim == 2):
            may_be_another = obj.refcount <= 0 and type_info.shape in SEQUENCES
            return not may_be_another or self._has_same_ends(obj, value)
        contents = contents_of(value, type_info)
        if type_info.shape in SEQUENCES:
            return all(map(is_, contents, items)) or all(map(self._stands_for, items, contents))
        return all(self._stands_for(items.get(self.snapshot(k, 1), UNSET), v) for k, v in contents)

    def _has_same_fields(self, items: dict[str, Any], fields: dict[str, Any]) -> bool:
        if len(items) != len(fields):
            return False
        for name, value in fields.items():  # a plain loop, since each call of a method comes here
            recorded = items.get(name, UNSET)
            if recorded is value or (
                type(recorded) is HeapObject and recorded.identity == id(value)
            ):
                continue
            if not self._stands_for(recorded, value):
                return False
        return True

    def _has_same_ends(self, obj: HeapObject, value: Any) -> bool:
        ends = contents_of(value, obj.type_info, is_cut=True)
        return not ends or all(self._stands_for(obj.items[end], ends[end]) for end in (0, -1))

    def _stands_for(self, recorded: Any, value: Any) -> bool:
        if type(recorded) is HeapObject:
            return recorded.identity == identity_of(value)
        return recorded is value or is_same(recorded, self.snapshot(value, 1))

    def _update_rows(self, obj: HeapObject, array: Any, key: Any) -> None:
        row = self.snapshot(key[0] if type(key) is tuple and key else key, 0)
        is_one_row = type(row) is int and -len(array) <= row < len(array)
        for number in [row] if is_one_row else range(len(array)):
            if row_object := self.find(array[number]):
                self._compare(row_object, array[number])

    def _follow(self, obj: HeapObject, value: Any, method: str, key: Any) -> bool:
        """Make the edit that a method is known to make. False if the rest must be compared too."""
        shape = obj.type_info.shape
        if shape == "object":
            return method == "store" and self._follow_field(obj, value, key)
        if shape == "list":
            return self._follow_list(obj, value, method, key)
        return shape in ("set", "dict") and self._follow_keys(obj, value, method, key)

    def _follow_field(self, obj: HeapObject, value: Any, name: Any) -> bool:
        fields, items = fields_of(value, obj.type_info), obj.items
        if type(name) is not str or name not in fields:
            return False
        new = self._record_item(fields[name])
        if name not in items:
            self._apply(obj, [Edit(self._now(), name, (), (new,))])
        elif not is_same(items[name], new):
            self._apply(obj, [Edit(self._now(), name, (items[name],), (new,))])
        return len(fields) == len(items)

    def _follow_list(self, obj: HeapObject, value: Any, method: str, key: Any) -> bool:
        base = base_of(type(value))

        def item_at(index: int) -> Any:
            item = base.__getitem__(value, index)
            return item if is_plain(item) else self.record_entry(item)

        index = key if type(key) is int or key is UNSET else self.snapshot(key, 0)
        edit = list_edit(self._now(), obj.items, base.__len__(value), item_at, method, index)
        if edit and not (edit.replaces and is_same(edit.removed[0], edit.added[0])):
            self._apply(obj, [edit])
        return edit is not None

    def _follow_keys(self, obj: HeapObject, value: Any, method: str, key: Any) -> bool:
        base, shape, size = base_of(type(value)), obj.type_info.shape, size_of(value)
        is_bulk = method in ("update", "extend") and base_of(type(key)) and shape == "set"
        keys = list(base_of(type(key)).__iter__(key)) if is_bulk else [key]
        if all(map(is_plain, keys)) and (is_bulk or method in KEYED_METHODS):
            present = [k for k in keys if base.__contains__(value, k)]
            new = {k: None if shape == "set" else self.record(dict.get(value, k)) for k in present}
        elif size == len(obj.items) + 1 and method in ("add", "store", "setdefault"):
            newest, item = (key, None) if shape == "set" else next(reversed(dict.items(value)))
            keys = [self.record(newest)]
            new = {keys[0]: self.record(item)}
        else:
            return method == "add" and size == len(obj.items)
        self._apply(obj, key_edits(self._now(), obj.items, new, dict.fromkeys(keys)))
        return size == len(obj.items)

    def _compare(self, obj: HeapObject, value: Any) -> None:
        old, new = obj.items, self._items_of(obj, value, self._record_item)
        if obj.type_info.shape in SEQUENCES:
            self._apply(obj, list_edits(self._now(), old, new))
        else:
            self._apply(obj, key_edits(self._now(), old, new, old | new))
            if obj.type_info.shape == "dict":
                self._apply(obj, reordering(self._now(), old, list(new)))

    def _apply(self, obj: HeapObject, edits: list[Edit]) -> None:
        if edits and not obj.edits and not obj.rebuilt_from:
            self.changed.append(obj)
        for edit in edits:
            obj.change(edit)
            self.edited.append(obj)
            self.edit_steps.append(edit.timestamp.step)
            self._count_references(obj, edit)

    def _count_references(self, obj: HeapObject, edit: Edit) -> None:
        _, key, removed, added, _ = edit
        if type(obj.items) is dict:
            if removed and added and type(removed[0]) is HeapObject:
                self.replace(removed[0], added[0], key)
                return
            if not removed:
                added = key, *added
            elif not added:
                removed = key, *removed
        for part in added:
            if type(part) is HeapObject:
                self._adopt(obj, key, part)
        for part in removed:
            if type(part) is HeapObject:
                self.release(part)


def _converted(contents: list[Any], type_info: TypeInfo, convert: Callable[[Any], Any]) -> Any:
    if type_info.shape in SEQUENCES:
        return [convert(item) for item in contents]
    return {convert(key): convert(item) for key, item in contents}


def _has_numpy_numbers(items: tuple[Any, ...]) -> bool:
    return any(type(item).__module__ == "numpy" for item in items)


def _as_plain_tuple(obj: HeapObject) -> tuple[Any, ...] | None:
    """A tuple of NumPy's numbers is recorded as one of Python's."""
    is_bare_tuple = obj.type_info.name == "tuple"
    return tuple(obj.items) if is_bare_tuple and is_plain(tuple(obj.items)) else None


def _objects_in(items: Any) -> list[HeapObject]:
    return [part for _, part in _keyed_objects(items)]


def _keyed_objects(items: Any) -> list[tuple[Any, HeapObject]]:
    """Each HeapObject among some items or their keys, with its index or key."""
    if type(items) is dict:
        parts = ((key, part) for key, item in items.items() for part in (key, item))
        return [(key, part) for key, part in parts if type(part) is HeapObject]
    if HeapObject not in set(map(type, items)):
        return []
    return [(index, item) for index, item in enumerate(items) if type(item) is HeapObject]
