"""Turn the changes in one container into pushes and pops."""

from collections import deque
from collections.abc import Hashable, Sequence
from itertools import compress, count
from operator import is_, is_not
from typing import Any, NamedTuple

from ...trace.narration import ENTERS, LEAVES
from .adapters import Adapter
from .calls import Call, Function
from .snapshots import snapshot

SMALL = 32  # up to this length, a change is found by comparing every entry
FIRST_CHANGES = 128  # of a container, around which the cells that the code looks at are noted
MAX_FRESH_STARTS = 50  # a list that is made anew this often, and is never popped, is no stack
SPARE_CHANGES = 5000  # and nor is one that changes this much more often than once for each line


class Moment(NamedTuple):
    """When something changed, and the call and the number of the line that changed it."""

    step: int
    call: Call
    line: int


class Change(NamedTuple):
    """An entry entered or left."""

    change: int  # ENTERS or LEAVES
    entry: int  # an index into the history's entries
    moment: Moment


class ContainerHistory:
    """All that went into and out of one container, or one recursive function."""

    def __init__(self, name: str, is_calls: bool = False) -> None:
        self.names = [name]  # all that it is known by
        self.is_calls = is_calls
        self.entries: list[Any] = []  # a snapshot of each, as it was when it entered
        self.changes: list[Change] = []
        self.pops = 0  # without those of a fresh start
        self.is_made_anew = False  # whether the name has held more than one list
        self.fresh_starts = 0  # how often it took another list, with none of the same entries
        self.container: Sequence[Any] | None = None
        self._items: deque[Any] = deque()  # what the container held when we last looked
        self._numbers: deque[int] = deque()  # the index in `entries` of each of those

    @property
    def name(self) -> str:
        """Its first name. Outside its own methods, an object has a better name than `self`."""
        return next((name for name in self.names if not name.startswith("self.")), self.names[0])

    def update(self, items: Sequence[Any], moment: Moment) -> bool:
        """Catch up with the container, and say whether it had changed."""
        old, size = self._items, len(items)
        is_another = items is not self.container
        if is_another:
            self.is_made_anew = self.is_made_anew or bool(self.changes)
            self.container = items
        elif size == len(old) and _looks_the_same(old, items):
            return False
        pops_before, held_before = self.pops, len(old)
        if min(size, len(old)) <= SMALL or not self._update_ends(items, moment):
            self._update_all(items, moment)
        if is_another and self.pops - pops_before == held_before:
            self.fresh_starts += 1
            self.pops = pops_before
        elif size == held_before:  # `slots[2] = "c"` replaces an entry, and pops none
            self.pops = pops_before
        return True

    def _update_ends(self, items: Sequence[Any], moment: Moment) -> bool:
        """Follow a change at either end in constant time. False if it was some other change."""
        old, size = self._items, len(items)
        shared = min(size, len(old))
        heap_parent = (size - 2) // 2  # a push onto a heap that moves anything moves this one
        if all(items[i] is old[i] for i in (0, min(heap_parent, shared - 1), shared - 1)):
            while len(old) > size:
                old.pop()
                self._leave(self._numbers.pop(), moment)
            while len(old) < size:
                old.append(items[len(old)])
                self._numbers.append(self._enter(old[-1], moment))
            return True
        if items[-1] is old[-1] and items[-shared] is old[-shared]:
            while len(old) > size:
                old.popleft()
                self._leave(self._numbers.popleft(), moment)
            while len(old) < size:
                old.appendleft(items[size - len(old) - 1])
                self._numbers.appendleft(self._enter(old[0], moment))
            return True
        return False

    def _update_all(self, container: Sequence[Any], moment: Moment) -> None:
        """Match entries by identity, so that a sort or a heap's sifting is no push or pop."""
        old, items, numbers = list(self._items), list(container), list(self._numbers)
        differing = list(compress(count(), map(is_not, old, items)))  # their indexes, at C speed
        moved: dict[int, list[int]] = {}
        for index in reversed([*differing, *range(len(items), len(old))]):
            moved.setdefault(id(old[index]), []).append(numbers[index])
        numbers = numbers[: len(items)] + [-1] * (len(items) - len(old))
        new = []
        for index in [*differing, *range(len(old), len(items))]:
            if moved.get(id(items[index])):
                numbers[index] = moved[id(items[index])].pop()
            else:
                new.append(index)
        for number in sorted((number for gone in moved.values() for number in gone), reverse=True):
            self._leave(number, moment)
        if new and new[-1] == len(new) - 1 < len(items) - 1:  # added at the front, as by insert
            new.reverse()
        for index in new:
            numbers[index] = self._enter(items[index], moment)
        self._items, self._numbers = deque(items), deque(numbers)

    def _enter(self, item: Any, moment: Moment) -> int:
        self.entries.append(snapshot(item))
        self.changes.append(Change(ENTERS, len(self.entries) - 1, moment))
        return len(self.entries) - 1

    def _leave(self, entry: int, moment: Moment) -> None:
        self.pops += 1
        self.changes.append(Change(LEAVES, entry, moment))


class WatchedContainers:
    """All the containers of a run that may be its stack."""

    def __init__(self) -> None:
        self.histories: dict[ContainerHistory, Adapter] = {}
        self._keys: set[tuple[Function, Hashable]] = set()

    def add(self, function: Function, adapter: Adapter, moment: Moment) -> bool:
        """Start to watch one of a function's containers. False if it is watched already."""
        if (function, adapter.key()) in self._keys:
            return False
        for history, other in self.histories.items():
            if adapter.is_same(other):
                if adapter.name not in history.names:
                    history.names.append(adapter.name)
                return False
        self._keys.add((function, adapter.key()))
        history = ContainerHistory(adapter.name)
        history.is_made_anew = adapter.is_pointer
        history.update(adapter.entries(), moment)
        self.histories[history] = adapter
        return True

    def update(self, moment: Moment) -> bool:
        """Catch up with every container. True if one of them made one of its first changes."""
        is_early = False
        for history, adapter in list(self.histories.items()):
            items = adapter.entries()
            if isinstance(items, list | deque) and history.update(items, moment):
                is_early = is_early or len(history.changes) <= FIRST_CHANGES
                is_scratch = history.fresh_starts > MAX_FRESH_STARTS and not history.pops
                if is_scratch or len(history.changes) > moment.step + SPARE_CHANGES:
                    del self.histories[history]
        return is_early


def _looks_the_same(old: Sequence[Any], items: Sequence[Any]) -> bool:
    if len(old) > SMALL:
        return items[0] is old[0] and items[-1] is old[-1]
    return all(map(is_, old, items))
