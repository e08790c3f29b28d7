"""Keep a Thing for each object that the program's variables can reach, and keep it up to date.

The heap holds no live object: it knows each only by its address. Python gives the address of a
dead object to a new one, so a Thing counts its holders, and is forgotten when it has none.
"""

from array import array
from collections.abc import Callable, Iterable
from operator import is_
from typing import Any

import numpy as np

from .contents import (
    LONGEST_TUPLE,
    are_plain,
    base_of,
    can_follow,
    contents_of,
    form_of,
    identity_of,
    in_brief,
    is_plain,
    size_of,
)
from .differences import key_edits, list_edit, list_edits
from .things import SEQUENCES, UNSET, Brief, Edit, Form, Moment, Thing, is_same

SMALL = 16  # up to this length, an object is compared whole each time that a variable takes it
LONG = 64  # past this length, copying or comparing it draws on the budget
# The budget keeps the cost in step with the run. Its unit is one number copied.
BUDGET, BUDGET_PER_STEP, THING_COST, ITEM_COST = 8_000_000, 64, 40, 8
KEYED_METHODS = {"store", "delete", "add", "remove", "discard", "pop", "setdefault"}


class Heap:
    """`now` gives the moment for an edit."""

    def __init__(self, now: Callable[[], Moment]) -> None:
        self._now = now
        self.known: dict[Any, Thing] = {}  # by identity
        self.changed: list[Thing] = []  # each that has an edit, or is a rebuilt list
        self.edit_steps = array("i")  # of every edit, in order
        self.edited: list[Thing] = []  # and the Thing of each
        self.loose: list[Thing] = []  # these may have no holder, and may be dead
        self.long_values = 0  # the total length of the texts and numbers that were too long to keep
        self.forms: dict[type, Form | None] = {}
        self._spent = 0

    def record(self, value: Any) -> Any:
        """The recorded value for a live one. A Thing that is met again is checked."""
        if is_plain(value):
            return value
        thing = self.find(value)
        if thing is None:
            return self._record_new(value)
        if self._looks_current(thing, value):
            return thing
        if thing.holders == 0 or thing.form.shape == "tuple":  # it died, and this is another
            del self.known[thing.identity]
            return self._record_new(value)
        self.update(thing, value)
        return thing

    def record_from_the_start(self, value: Any) -> Any:
        """The same, for a value that was there before the run."""
        now = self._now
        self._now = lambda: now()._replace(step=0)
        try:
            return self._record_item(value)
        finally:
            self._now = now

    def find(self, value: Any) -> Thing | None:
        """The Thing of a live object, if it has one."""
        kind = type(value)
        thing = self.known.get(identity_of(value) if kind is np.ndarray else id(value))
        return thing if thing and thing.form is self.forms.get(kind) else None

    def glance(self, value: Any, levels: int = 2) -> Any:
        """The recorded value for one that may be gone at once, and so is not followed."""
        if is_plain(value):
            return value
        if thing := self.find(value):
            return thing
        form = self._form_of(value)
        if not form or not levels or not can_follow(value, form):
            return in_brief(value)
        thing = Thing(form, None, self._now())
        contents = contents_of(value, form, is_cut=True)
        thing.items = _converted(contents, form, lambda item: self.glance(item, levels - 1))
        return _as_plain_tuple(thing) or thing

    def replace(self, old: Any, new: Any, name: Any) -> None:
        """Note that a variable or a field of this name holds `new` in place of `old`."""
        if type(new) is Thing:
            new.holders += 1
        if type(old) is not Thing:
            return
        self.release(old)
        are_lists = type(new) is Thing and new.form.shape == old.form.shape == "list"
        takes_its_place = are_lists and old.holders == 0 and new.holders == 1 and not new.edits
        if takes_its_place and not new.rebuilt_from and self._now().line.may_rebuild(name):
            new.rebuilt_from = old
            self.changed.append(new)

    def release(self, thing: Thing) -> None:
        """Note that one holder has let go."""
        thing.holders -= 1
        if thing.holders == 0:
            self.loose.append(thing)

    def sweep(self) -> None:
        """Forget each Thing that nothing has taken since it was made or let go."""
        while self.loose:
            thing = self.loose.pop()
            if thing.holders == 0:
                thing.holders = -1
                if self.known.get(thing.identity) is thing:
                    del self.known[thing.identity]
                for part in _things_in(thing.items):
                    self.release(part)

    def update(self, thing: Thing, value: Any, method: str = "", key: Any = UNSET) -> None:
        """Catch up with an object. `method` and `key` say how it was changed, if that is known."""
        shape = thing.form.shape
        if shape == "array" and value.ndim == 2:
            self._update_rows(thing, value, key)
        elif thing.is_cut or not method or not self._follow(thing, value, method, key):
            self._compare(thing, value)

    def update_all(self, values: Iterable[Any], levels: int = 3) -> None:
        """Catch up with these objects and with those inside them, when any may have changed."""
        seen: set[Thing] = set()
        for _ in range(levels):
            inner: list[Any] = []
            for value in values:
                thing = None if is_plain(value) else self.find(value)
                if thing and thing not in seen:
                    seen.add(thing)
                    if thing.form.shape != "set" or not self._looks_current(thing, value):
                        self.update(thing, value)
                    if thing.form.shape not in ("array", "set") and _things_in(thing.items):
                        contents = contents_of(value, thing.form, thing.is_cut)
                        is_list = thing.form.shape in SEQUENCES
                        inner += contents if is_list else [item for _, item in contents]
            values = inner

    def _form_of(self, value: Any) -> Form | None:
        kind = type(value)
        if kind not in self.forms:
            self.forms[kind] = None if kind is Brief else form_of(kind)
        return self.forms[kind]

    def _can_afford(self, cost: int) -> bool:
        if self._spent + cost > BUDGET + BUDGET_PER_STEP * self._now().step:
            return False
        self._spent += cost
        return True

    def _record_item(self, value: Any) -> Any:
        """As `record`, but a Thing that is surely alive is not checked."""
        if is_plain(value):
            return value
        thing = self.find(value)
        return thing if thing and thing.holders else self.record(value)

    def _record_new(self, value: Any) -> Any:
        """Copy an object, and all that it reaches. A long chain needs no recursion."""
        unfilled: list[tuple[Thing, Any]] = []
        may_reuse_addresses = bool(self.loose)

        def meet(item: Any) -> Any:
            if is_plain(item):
                return item
            if thing := self.find(item):
                is_filled = thing.born is not now
                if not (may_reuse_addresses and is_filled) or self._looks_current(thing, item):
                    return thing
            form = self._form_of(item)
            if not form or not can_follow(item, form):
                return self._in_brief(item)
            if item is not value and not self._can_afford(THING_COST):
                return Brief(f"{form.name}(…)")
            if type(item) is tuple and len(item) <= LONGEST_TUPLE:
                numbers = tuple(map(in_brief, item)) if _has_numpy_numbers(item) else None
                if numbers and is_plain(numbers):
                    return numbers
            thing = self.known[identity_of(item)] = Thing(form, identity_of(item), now)
            unfilled.append((thing, item))
            return thing

        now = Moment(*self._now())
        recorded = meet(value)
        while unfilled:
            thing, item = unfilled.pop()
            thing.items = self._items_of(thing, item, meet)
            for key, part in _keyed_things(thing.items):
                self._adopt(thing, key, part)
        if type(recorded) is Thing:
            self.loose.append(recorded)
        return recorded

    def _in_brief(self, value: Any) -> Any:
        brief = in_brief(value)
        if type(brief) is Brief and not brief.text.startswith("<array"):
            self.long_values += brief.size
        return brief

    def _items_of(self, thing: Thing, value: Any, convert: Callable[[Any], Any]) -> Any:
        """A live object's items as recorded values. What costs too much is cut short for good."""
        form, size = thing.form, size_of(value)
        if size > LONG and not thing.is_cut:
            thing.is_cut = not self._can_afford(size)
        contents = contents_of(value, form, thing.is_cut)
        if form.shape in SEQUENCES and are_plain(contents):
            return contents
        if size > LONG and not thing.is_cut and not self._can_afford(size * ITEM_COST):
            thing.is_cut = True
            contents = contents_of(value, form, is_cut=True)
        return _converted(contents, form, convert)

    def _adopt(self, thing: Thing, key: Any, part: Thing) -> None:
        if part.holders == 0 and not part.name and not part.parent:
            part.parent, part.key = thing, key
        part.holders += 1

    def _looks_current(self, thing: Thing, value: Any) -> bool:
        items, form = thing.items, thing.form
        if thing.is_cut:
            return thing.holders > 0
        if form.shape != "object" and size_of(value) != len(items):
            return False
        if len(items) > SMALL or (form.shape == "array" and value.ndim == 2):
            may_be_another = thing.holders <= 0 and form.shape in SEQUENCES
            return not may_be_another or self._has_same_ends(thing, value)
        contents = contents_of(value, form)
        if form.shape in SEQUENCES:
            return all(map(is_, contents, items)) or all(map(self._stands_for, items, contents))
        if len(contents) != len(items):
            return False
        return all(self._stands_for(items.get(self.glance(k, 1), UNSET), v) for k, v in contents)

    def _has_same_ends(self, thing: Thing, value: Any) -> bool:
        ends = contents_of(value, thing.form, is_cut=True)
        return not ends or all(self._stands_for(thing.items[end], ends[end]) for end in (0, -1))

    def _stands_for(self, recorded: Any, value: Any) -> bool:
        if type(recorded) is Thing:
            return recorded.identity == identity_of(value)
        return recorded is value or is_same(recorded, self.glance(value, 1))

    def _update_rows(self, thing: Thing, array: Any, key: Any) -> None:
        row = self.glance(key[0] if type(key) is tuple and key else key, 0)
        is_one_row = type(row) is int and -len(array) <= row < len(array)
        for number in [row] if is_one_row else range(len(array)):
            if row_thing := self.find(array[number]):
                self._compare(row_thing, array[number])

    def _follow(self, thing: Thing, value: Any, method: str, key: Any) -> bool:
        """Make the edit that a method is known to make. False if the rest must be compared too."""
        base, shape, size = base_of(type(value)), thing.form.shape, size_of(value)
        if shape == "list":

            def item_at(index: int) -> Any:
                return self.record(base.__getitem__(value, index))

            edit = list_edit(self._now(), thing.items, size, item_at, method, self.glance(key, 0))
            if edit and not (edit.replaces and is_same(edit.removed[0], edit.added[0])):
                self._apply(thing, [edit])
            return edit is not None
        if shape not in ("set", "dict"):
            return False
        is_bulk = method in ("update", "extend") and base_of(type(key)) and shape == "set"
        keys = list(base_of(type(key)).__iter__(key)) if is_bulk else [key]
        if all(map(is_plain, keys)) and (is_bulk or method in KEYED_METHODS):
            present = [one for one in keys if base.__contains__(value, one)]
            new = {k: None if shape == "set" else self.record(dict.get(value, k)) for k in present}
        elif size == len(thing.items) + 1 and method in ("add", "store", "setdefault"):
            newest, item = (key, None) if shape == "set" else next(reversed(dict.items(value)))
            keys = [self.record(newest)]
            new = {keys[0]: self.record(item)}
        else:
            return method == "add" and size == len(thing.items)
        self._apply(thing, key_edits(self._now(), thing.items, new, dict.fromkeys(keys)))
        return size == len(thing.items)

    def _compare(self, thing: Thing, value: Any) -> None:
        old, new = thing.items, self._items_of(thing, value, self._record_item)
        if thing.form.shape in SEQUENCES:
            self._apply(thing, list_edits(self._now(), old, new))
        else:
            self._apply(thing, key_edits(self._now(), old, new, old | new))

    def _apply(self, thing: Thing, edits: list[Edit]) -> None:
        if edits and not thing.edits and not thing.rebuilt_from:
            self.changed.append(thing)
        for edit in edits:
            thing.change(edit)
            self.edited.append(thing)
            self.edit_steps.append(edit.moment.step)
            is_keyed = type(thing.items) is dict
            if is_keyed and edit.replaces and type(edit.removed[0]) is Thing:
                self.replace(edit.removed[0], edit.added[0], edit.at)
                continue
            key = [edit.at] if is_keyed and not edit.replaces else []
            for part in _things_in([*key, *edit.added] if edit.added else []):
                self._adopt(thing, edit.at, part)
            for part in _things_in([*key, *edit.removed] if edit.removed else []):
                self.release(part)


def _converted(contents: list[Any], form: Form, convert: Callable[[Any], Any]) -> Any:
    if form.shape in SEQUENCES:
        return [convert(item) for item in contents]
    return {convert(key): convert(item) for key, item in contents}


def _has_numpy_numbers(items: tuple[Any, ...]) -> bool:
    return any(type(item).__module__ == "numpy" for item in items)


def _as_plain_tuple(thing: Thing) -> tuple[Any, ...] | None:
    """A tuple of NumPy's numbers is recorded as one of Python's."""
    is_bare_tuple = thing.form.name == "tuple"
    return tuple(thing.items) if is_bare_tuple and is_plain(tuple(thing.items)) else None


def _things_in(items: Any) -> list[Thing]:
    return [part for _, part in _keyed_things(items)]


def _keyed_things(items: Any) -> list[tuple[Any, Thing]]:
    """Each Thing among some items or their keys, with its index or key."""
    if type(items) is dict:
        return [
            (key, one) for key, item in items.items() for one in (key, item) if type(one) is Thing
        ]
    if Thing not in set(map(type, items)):
        return []
    return [(index, item) for index, item in enumerate(items) if type(item) is Thing]
