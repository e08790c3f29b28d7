"""Keep a HeapObject for each object that the program's variables can reach, and keep it up to date.

The heap holds no live object: it knows each only by its address. Python gives the address of a
dead object to a new one, so a HeapObject counts its references, and is forgotten when it has none.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable
from operator import is_
from typing import Any

from numpy import ndarray
from numpy.typing import NDArray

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
from .objects import (
    SEQUENCES,
    UNSET,
    Edit,
    HeapObject,
    Items,
    Recorded,
    Rewrite,
    Summary,
    Timestamp,
    TypeInfo,
    has_shape,
    is_same,
)

SMALL = 16  # up to this length, an object is compared whole each time that a variable takes it
LONG = 64  # past this length, copying or comparing it is charged to the budget
# The budget keeps the cost proportional to the length of the run. Its unit is one number copied.
BUDGET, BUDGET_PER_STEP, OBJECT_COST, ITEM_COST = 8_000_000, 64, 40, 8
Convert = Callable[[object], Recorded]
KEYED_METHODS = {"store", "delete", "add", "remove", "discard", "pop", "setdefault"}


class Heap:
    """The HeapObjects of one run. The function `now` returns the timestamp for an edit."""

    def __init__(self, now: Callable[[], Timestamp]) -> None:
        self._now = now
        self.known: dict[Hashable, HeapObject] = {}  # by identity
        self.changed: list[HeapObject] = []  # those that have an edit, or are a rebuilt list
        self.edit_steps = array("i")  # of every edit, in order
        self.edited: list[HeapObject] = []  # and the HeapObject of each
        self.rewrites: list[Rewrite] = []
        self.unreferenced: list[HeapObject] = []  # these may have no reference, and may be dead
        self.growth = 0  # the total length of the strings and numbers that set a new record
        self._longest = 0
        self.type_infos: dict[type, TypeInfo | None] = {}
        self.truncates_entries = False  # whether a long list inside a new item is truncated
        # Whether the running line is changing an object, whose HeapObject may be out of date.
        self.is_changing: Callable[[object], bool] = lambda value: False
        self._spent, self._is_truncating = 0, False

    def record(self, value: object) -> Recorded:
        """Return the recorded value for a live one. A known HeapObject is brought up to date."""
        obj = self.find(value)
        if obj is None:
            return value if is_plain(value) else self._record_new(value)
        if self._seems_up_to_date(obj, value):
            return obj
        if obj.refcount == 0 or obj.type_info.shape == "tuple":  # the address was reused
            del self.known[obj.identity]
            return self._record_new(value)
        self.update(obj, value)
        return obj

    def record_entry(self, value: object) -> Recorded:
        """Return the recorded value for a new item of a list."""
        self._is_truncating = self.truncates_entries
        try:
            return self.record(value)
        finally:
            self._is_truncating = False

    def record_from_the_start(self, value: object) -> Recorded:
        """Return the recorded value for one that existed before the run."""
        now = self._now
        self._now = lambda: now()._replace(step=0)
        try:
            return self._record_item(value)
        finally:
            self._now = now

    def find(self, value: object) -> HeapObject | None:
        """Return the HeapObject of a live object, or None."""
        kind = type(value)
        obj = self.known.get(identity_of(value) if kind is ndarray else id(value))
        return obj if obj and obj.type_info is self.type_infos.get(kind) else None

    def snapshot(self, value: object, levels: int = 2) -> Recorded:
        """Return the recorded value for a temporary one. Later changes to it are not recorded."""
        if is_plain(value):
            return value
        if obj := self.find(value):
            return obj
        type_info = self._type_info_of(value)
        if not type_info or not levels or not can_follow(value, type_info):
            return summarize(value)
        obj = HeapObject(type_info, None, self._now())
        contents = contents_of(value, type_info, is_truncated=True)
        obj.items = _converted(contents, type_info, lambda item: self.snapshot(item, levels - 1))
        return _as_plain_tuple(obj) or obj

    def replace(self, old: object, new: object, name: Recorded) -> None:
        """Update the reference counts when the variable or field `name` gets `new` for `old`."""
        if type(new) is HeapObject:
            new.refcount += 1
        if type(old) is not HeapObject:
            return
        self.release(old)
        if not (has_shape(new, "list") and has_shape(old, "list")):
            return
        takes_its_place = old.refcount == 0 and new.refcount == 1 and not new.edits
        if takes_its_place and not new.rebuilt_from and self._now().line.may_rebuild(name):
            new.rebuilt_from = old
            self.changed.append(new)

    def release(self, obj: HeapObject) -> None:
        """Count one reference to an object less."""
        obj.refcount -= 1
        if obj.refcount == 0:
            self.unreferenced.append(obj)

    def sweep(self) -> None:
        """Forget each HeapObject that has no references."""
        while self.unreferenced:
            obj = self.unreferenced.pop()
            if obj.refcount == 0:
                obj.refcount = -1
                if self.known.get(obj.identity) is obj:
                    del self.known[obj.identity]
                for part in _objects_in(obj.items):
                    self.release(part)

    def update(self, obj: HeapObject, value: Any, method: str = "", key: object = UNSET) -> None:
        """Record an object's changes. `method` and `key` say how it was changed, if known."""
        shape, edits = obj.type_info.shape, len(self.edited)
        if shape == "array" and value.ndim == 2:
            self._update_rows(obj, value, key)
        elif obj.is_truncated or not method or not self._follow(obj, value, method, key):
            self._compare(obj, value)
        if len(self.edited) == edits and method == "store" and not obj.is_truncated:
            self._add_rewrite(obj, key if type(key) is int else self.snapshot(key, 1))

    def _add_rewrite(self, obj: HeapObject, key: Recorded) -> None:
        """Record that `obj[key]` was assigned, although it did not change."""
        items = obj.items
        if type(items) is dict:
            if key in items:
                self.rewrites.append(Rewrite(self._now(), obj, key, len(obj.edits)))
        elif type(key) is int and -len(items) <= key < len(items):
            self.rewrites.append(Rewrite(self._now(), obj, key % len(items), len(obj.edits)))
        elif type(key) is tuple and len(key) == 2 and type(key[0]) is int:  # `array[row, col]`
            row = items[key[0]] if -len(items) <= key[0] < len(items) else None
            if has_shape(row, "array"):
                self._add_rewrite(row, key[1])

    def update_all(self, values: Iterable[object], levels: int = 3) -> None:
        """Record the changes to these objects, and to the objects inside them."""
        seen: set[HeapObject] = set()
        for _ in range(levels):
            inner: list[object] = []
            for value in values:
                obj = None if is_plain(value) else self.find(value)
                if obj and obj not in seen:
                    seen.add(obj)
                    if obj.type_info.shape != "set" or not self._seems_up_to_date(obj, value):
                        self.update(obj, value)
                    if obj.type_info.shape not in ("array", "set") and _objects_in(obj.items):
                        contents = contents_of(value, obj.type_info, obj.is_truncated)
                        is_list = obj.type_info.shape in SEQUENCES
                        inner += contents if is_list else [item for _, item in contents]
            values = inner

    def _type_info_of(self, value: object) -> TypeInfo | None:
        kind = type(value)
        if kind not in self.type_infos:
            self.type_infos[kind] = None if kind is Summary else type_info_of(kind)
        return self.type_infos[kind]

    def _can_afford(self, cost: int) -> bool:
        """Return whether the budget allows this cost and, if it does, charge it."""
        if self._spent + cost > BUDGET + BUDGET_PER_STEP * self._now().step:
            return False
        self._spent += cost
        return True

    def _record_item(self, value: object) -> Recorded:
        """Return a recorded value as `record` does, but trust a HeapObject that has references."""
        if obj := self.find(value):
            return obj if obj.refcount else self.record(value)
        return value if is_plain(value) else self._record_new(value)

    def _record_new(self, value: object) -> Recorded:
        """Return a copy of an object and of all that it reaches, made without recursion."""
        unfilled: list[tuple[HeapObject, object]] = []
        may_reuse_addresses = bool(self.unreferenced)

        def meet(item: object) -> Recorded:
            """Return an item's recorded value. A new HeapObject is empty, and is filled later."""
            if is_plain(item):
                return item
            if obj := self.find(item):
                is_filled = obj.created is not now
                may_be_another = may_reuse_addresses and is_filled and not self.is_changing(item)
                if not may_be_another or self._seems_up_to_date(obj, item):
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
            for key, part in _keyed_objects(obj.items):
                self._adopt(obj, key, part)
        if type(recorded) is HeapObject:
            self.unreferenced.append(recorded)
        return recorded

    def _summarize(self, value: object) -> Recorded:
        summary = summarize(value)
        is_long = type(value) in (str, bytes, int)
        if is_long and type(summary) is Summary and summary.size > self._longest:
            self._longest = summary.size
            self.growth += summary.size
        return summary

    def _items_of(self, obj: HeapObject, value: object, convert: Convert) -> Items:
        """Return a live object's items as recorded values. Past the budget, they are truncated."""
        type_info = obj.type_info
        if type_info.shape == "object":
            fields = list(fields_of(value, type_info).items())
            return {name: convert(field) for name, field in fields}
        size = size_of(value)
        if size > LONG and not obj.is_truncated:
            obj.is_truncated = (self._is_truncating and not obj.items) or not self._can_afford(size)
        contents = contents_of(value, type_info, obj.is_truncated)
        if type_info.shape in SEQUENCES and are_plain(contents):
            return contents
        if size > LONG and not obj.is_truncated and not self._can_afford(size * ITEM_COST):
            obj.is_truncated = True
            contents = contents_of(value, type_info, is_truncated=True)
        return _converted(contents, type_info, convert)

    def _adopt(self, obj: HeapObject, key: object, part: HeapObject) -> None:
        """Count a reference from an object to a part. The first such object is its parent."""
        if part.refcount == 0 and not part.name and not part.parent:
            part.parent, part.key = obj, key
        part.refcount += 1

    def _seems_up_to_date(self, obj: HeapObject, value: Any) -> bool:
        """Return whether a HeapObject still matches the live object, by a quick comparison."""
        items, type_info = obj.items, obj.type_info
        if obj.is_truncated:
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
            return all(map(is_, contents, items)) or all(map(self._matches, items, contents))
        return all(self._matches(items.get(self.snapshot(k, 1), UNSET), v) for k, v in contents)

    def _has_same_fields(self, items: dict[str, object], fields: dict[str, object]) -> bool:
        if len(items) != len(fields):
            return False
        for name, value in fields.items():  # a plain loop, since each call of a method comes here
            recorded = items.get(name, UNSET)
            if recorded is value or (
                type(recorded) is HeapObject and recorded.identity == id(value)
            ):
                continue
            if not self._matches(recorded, value):
                return False
        return True

    def _has_same_ends(self, obj: HeapObject, value: object) -> bool:
        ends = contents_of(value, obj.type_info, is_truncated=True)
        return not ends or all(self._matches(obj.items[end], ends[end]) for end in (0, -1))

    def _matches(self, recorded: Recorded, value: object) -> bool:
        """Return whether a recorded value is the record of this live value."""
        if type(recorded) is HeapObject:
            return recorded.identity == identity_of(value)
        return recorded is value or is_same(recorded, self.snapshot(value, 1))

    def _update_rows(self, obj: HeapObject, array: NDArray[Any], key: object) -> None:
        """Record the changes to the row of a NumPy table that `key` names, or else to all rows."""
        row = self.snapshot(key[0] if type(key) is tuple and key else key, 0)
        numbers = range(len(array))
        if type(row) is int and -len(array) <= row < len(array):
            numbers = range(row, row + 1)
        for number in numbers:
            if row_object := self.find(array[number]):
                self._compare(row_object, array[number])

    def _follow(self, obj: HeapObject, value: object, method: str, key: object) -> bool:
        """Record the edit that a method is known to make. Return False if more may have changed."""
        shape = obj.type_info.shape
        if shape == "object":
            return method == "store" and self._follow_field(obj, value, key)
        if shape == "list":
            return self._follow_list(obj, value, method, key)
        return shape in ("set", "dict") and self._follow_keys(obj, value, method, key)

    def _follow_field(self, obj: HeapObject, value: object, name: object) -> bool:
        """Record the new value of one field. Return False if more may have changed."""
        fields, items = fields_of(value, obj.type_info), obj.items
        if type(name) is not str or name not in fields:
            return False
        new = self._record_item(fields[name])
        if name not in items:
            self._apply(obj, [Edit(self._now(), name, (), (new,))])
        elif not is_same(items[name], new):
            self._apply(obj, [Edit(self._now(), name, (items[name],), (new,))])
        return len(fields) == len(items)

    def _follow_list(self, obj: HeapObject, value: object, method: str, key: object) -> bool:
        """Record a known method's edit of a list. Return False if more may have changed."""
        base = base_of(type(value))

        def item_at(index: int) -> Recorded:
            item = base.__getitem__(value, index)
            return item if is_plain(item) else self.record_entry(item)

        index = key if type(key) is int or key is UNSET else self.snapshot(key, 0)
        edit = list_edit(self._now(), obj.items, base.__len__(value), item_at, method, index)
        if edit and not (edit.replaces and is_same(edit.removed[0], edit.added[0])):
            self._apply(obj, [edit])
        return edit is not None

    def _follow_keys(self, obj: HeapObject, value: Any, method: str, key: object) -> bool:
        """Record a known method's edit of a set or dict. Return False if more may have changed."""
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

    def _compare(self, obj: HeapObject, value: object) -> None:
        """Record an object's changes by comparing all of its items."""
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
        """Update the reference counts of the objects that an edit adds or removes."""
        _, key, removed, added, _ = edit
        if type(obj.items) is dict:
            if removed and added and type(removed[0]) is HeapObject:  # a value is replaced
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


def _converted(contents: list[Any], type_info: TypeInfo, convert: Convert) -> Items:
    if type_info.shape in SEQUENCES:
        return [convert(item) for item in contents]
    return {convert(key): convert(item) for key, item in contents}


def _has_numpy_numbers(items: tuple[object, ...]) -> bool:
    return any(type(item).__module__ == "numpy" for item in items)


def _as_plain_tuple(obj: HeapObject) -> tuple[object, ...] | None:
    """Return a recorded tuple as a Python tuple if all its items are plain, or else None."""
    is_bare_tuple = obj.type_info.name == "tuple"
    return tuple(obj.items) if is_bare_tuple and is_plain(tuple(obj.items)) else None


def _objects_in(items: Items) -> list[HeapObject]:
    return [part for _, part in _keyed_objects(items)]


def _keyed_objects(items: Items) -> list[tuple[object, HeapObject]]:
    """Return each HeapObject among some items or their keys, with its index or key."""
    if not items:
        return []
    if type(items) is dict:
        parts = ((key, part) for key, item in items.items() for part in (key, item))
        return [(key, part) for key, part in parts if type(part) is HeapObject]
    if HeapObject not in set(map(type, items)):
        return []
    return [(index, item) for index, item in enumerate(items) if type(item) is HeapObject]
