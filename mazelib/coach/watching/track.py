"""Turn the changes in one container into pushes and pops."""

from collections import deque
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ...maze import Cell
from ...measures import manhattan
from ...trace.narration import ENTERS, LEAVES, Container
from ..running.job import Place
from .entries import Key, Reader
from .observation import Event, Followed

SAMPLE = 64  # the pushes that are read in every way, before one way is chosen
SMALL = 32  # up to this length, a change is found by comparing every entry


class Track:
    """A copy of a container, kept up to date, and the events that it took to do so."""

    def __init__(self, name: str, reader: Reader, is_calls: bool = False) -> None:
        self.name, self.reader, self.is_calls = name, reader, is_calls
        self.entries: deque[Any] = deque()
        self.numbers: deque[int] = deque()  # for each entry, which push it was
        self.events: list[tuple[int, int, Place]] = []
        self.changes = self.pops = 0
        self.is_rebound = self.is_shuffled = self.is_nested = False
        self._items: Sequence[Any] | None = None
        self._sample: list[dict[Key, Cell]] = []
        self._key: Key | None = None
        self._later: list[Cell | None] = []

    def push(self, entry: Any, place: Place) -> None:
        """Note a new entry at the end."""
        self.is_nested |= bool(self.entries)
        self.entries.append(entry)
        self.numbers.append(self._enter(entry, place))

    def pop(self, place: Place) -> None:
        """Note that the last entry is gone."""
        self.entries.pop()
        self._leave(self.numbers.pop(), place)

    def sync(self, items: Sequence[Any], place: Place) -> None:
        """Catch up with the container. A change at either end takes constant time."""
        old, size = self.entries, len(items)
        if items is not self._items:
            self.is_rebound |= bool(self.events)
            self._items = items
        if size == len(old) and (not size or (items[-1] is old[-1] and items[0] is old[0])):
            return
        self.changes += 1
        both = min(size, len(old))
        if both <= SMALL or self.is_shuffled:
            self._compare(list(items), place)
        elif items[0] is old[0] and items[both - 2] is old[both - 2]:
            for _ in range(len(old) - both + (items[both - 1] is not old[both - 1])):
                self.pop(place)
            while len(old) < size:
                self.push(items[len(old)], place)
        elif items[-1] is old[-1] and items[-both] is old[-both]:
            while len(old) > size:
                old.popleft()
                self._leave(self.numbers.popleft(), place)
            while len(old) < size:
                old.appendleft(items[size - len(old) - 1])
                self.numbers.appendleft(self._enter(old[0], place))
        else:
            self._compare(list(items), place)

    def rank(self) -> tuple[bool, bool, bool, int] | None:
        """How likely this is to be the stack. None if it holds no search at all."""
        if not (key := self._key or self._best_key()):
            return None
        cells = [cell for cell in self._sampled(key) if cell]
        begins, score = self.reader.begins_at_an_end(cells), self.reader.score(cells)
        moved = self.is_nested if self.is_calls else self.changes > 1 or len(self.events) == 1
        if not moved or not (begins or (score > 2 and key[-1] != "flat")):
            return None
        return begins, self.pops > 0, not self.is_rebound, score

    def followed(self, unwound: int) -> Followed:
        """The events so far, by cell. An entry that is replaced by the same cell stays put."""
        events, key = list(self.events), self._key or self._best_key()
        cells = self._sampled(key) + self._later if key else []
        kept: list[Event] = []
        for change, number, place in events if key else ():
            if (cell := cells[number]) is None:
                continue
            if change == ENTERS and kept[-1:] == [(LEAVES, cell, place)] and not self.is_calls:
                kept.pop()
            else:
                kept.append(Event(change, cell, place))
        del kept[len(kept) - unwound :]  # the calls that an exception ended
        begins, was_popped, is_one_object, _ = self.rank() or (False, False, False, 0)
        kind, is_route = behavior(kept, reach=1 if self.reader.maze else 2)
        return Followed(
            self.name, kept, self.is_calls, begins, was_popped, is_one_object, kind, is_route
        )

    def _sampled(self, key: Key) -> list[Cell | None]:
        cells = [ways.get(key) for ways in self._sample]
        if self.is_calls and self.reader.maze and cells[0] is None:  # as in `def f(cell=None)`
            cells[0] = self.reader.maze.start
        return cells

    def _compare(self, items: list[Any], place: Place) -> None:
        """Match entries by identity, so that a sort or a heap's sifting is no event."""
        old, numbers = list(self.entries), list(self.numbers)
        same = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], zip(old, items)))
        waiting: dict[int, list[int]] = {}
        for index in reversed(range(same, len(old))):
            waiting.setdefault(id(old[index]), []).append(index)
        was = [at.pop() if (at := waiting.get(id(item))) else None for item in items[same:]]
        for index in sorted((index for at in waiting.values() for index in at), reverse=True):
            self._leave(numbers[index], place)

        stayed = [(now, index) for now, index in enumerate(was, same) if index is not None]
        self.is_shuffled |= len({now - index for now, index in stayed}) > (0 if same else 1)
        new = [now for now, index in enumerate(was, same) if index is None]
        at_front = stayed and new and new[-1] < stayed[0][0]
        number_at = {now: numbers[index] for now, index in stayed}
        for now in reversed(new) if at_front else new:
            number_at[now] = self._enter(items[now], place)
        self.entries = deque(items)
        self.numbers = deque(numbers[:same] + [number_at[now] for now in range(same, len(items))])

    def _enter(self, entry: Any, place: Place) -> int:
        number = len(self._sample) + len(self._later)
        if number < SAMPLE:
            self._sample.append(self.reader.every_way(entry))
        else:
            self._key = self._best_key() if number == SAMPLE else self._key
            self._later.append(self._key and self.reader.read(entry, self._key))
        self.events.append((ENTERS, number, place))
        return number

    def _leave(self, number: int, place: Place) -> None:
        self.pops += 1
        self.events.append((LEAVES, number, place))

    def _best_key(self) -> Key | None:
        readings: dict[Key, list[Cell]] = {}
        for ways in list(self._sample):
            for key, cell in ways.items():
                readings.setdefault(key, []).append(cell)
        return max(readings, key=lambda key: self.reader.score(readings[key]), default=None)


def behavior(events: list[Event], reach: int = 1) -> tuple[Container, bool]:
    """What kind of container it behaves as, and whether its entries make a route."""
    held: deque[Cell] = deque()
    newest = oldest = True
    strides = pushes = 0
    for change, cell, _ in events:
        if change == ENTERS:
            pushes += bool(held)
            strides += bool(held) and manhattan(held[-1], cell) <= reach
            held.append(cell)
            continue
        newest, oldest = newest and held[-1] == cell, oldest and held[0] == cell
        if not (newest or oldest):
            return "list", False
        held.pop() if newest else held.popleft()
    leaves_at_once = len(events) > 2 and events[1][0] == LEAVES and events[2][1] != events[0][1]
    is_route = newest and strides >= 0.7 * pushes and not leaves_at_once
    if newest and oldest and not is_route:  # it never had to choose between two entries
        return "list", False
    return "stack" if newest else "queue", is_route
