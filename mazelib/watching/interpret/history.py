"""What went into and out of each list or deque of a run, and each recursive function."""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from ...trace.narration import ENTERS, LEAVES
from ..record.calls import Call, Function
from ..record.differences import list_edits
from ..record.objects import Edit, HeapObject, Recorded, Timestamp
from .recording import Recording, name_of

MAX_FIRST_ENTRIES = 500  # a list that starts longer, and is never popped, is data
MAX_LISTS = 50  # a name that holds more lists than this, and never pops one, is for scratch work


class ContainerChange(NamedTuple):
    """A push or a pop of one entry."""

    change: int  # ENTERS or LEAVES
    entry: int  # an index into the history's entries
    timestamp: Timestamp


class ContainerHistory:
    """All that went into and out of the containers of one name, or one recursive function."""

    def __init__(self, name: str, is_calls: bool = False) -> None:
        self.name, self.is_calls = name, is_calls
        self.entries: list[Recorded] = []  # recorded values
        self.steps: list[int] = []  # at which each entered
        self.generations: list[int] = []  # for each entry, which container of this name it was in
        self.changes: list[ContainerChange] = []
        self.pops = 0
        self.generation = 0  # that of the entries to come
        self.is_recreated = False  # whether the name has held more than one list
        self.objects: list[HeapObject] = []  # the lists that it is made of
        self.calls: list[Call] = []  # the call of each entry, if they are calls

    def enter(self, value: Recorded, timestamp: Timestamp) -> int:
        """Add an entry, and return its index."""
        self.changes.append(ContainerChange(ENTERS, len(self.entries), timestamp))
        self.entries.append(value)
        self.steps.append(timestamp.step)
        self.generations.append(self.generation)
        return len(self.entries) - 1

    def leave(self, entry: int, timestamp: Timestamp, is_pop: bool = True) -> None:
        """Remove an entry. It is not a pop if another replaces it, as in `slots[2] = "c"`."""
        if is_pop:
            self.pops += 1
        self.changes.append(ContainerChange(LEAVES, entry, timestamp))

    def sample(self, count: int | None = None) -> list[tuple[Recorded, int]]:
        """Return the first entries, or all of them, each with the step at which it entered."""
        return list(zip(self.entries[:count], self.steps))

    def restarts(self, count: int | None = None) -> set[int]:
        """Return the entries that start a search, among those of the first `count` changes.

        The line that pushes the first entry pushes these, and other lines push the rest.
        """
        pushes = [change for change in self.changes[:count] if change.change == ENTERS]
        lines = [push.timestamp.line for push in pushes]
        if len(set(lines)) < 2:
            return set()
        return {entry for entry, line in enumerate(lines) if line is lines[0]}

    def put_in_order(self) -> None:
        """Sort the changes by step, and number the entries as they enter."""
        self.changes.sort(key=lambda change: change.timestamp.step)
        order = [entry for change, entry, _ in self.changes if change == ENTERS]
        number = {entry: index for index, entry in enumerate(order)}
        self.changes = [change._replace(entry=number[change.entry]) for change in self.changes]
        self.entries = [self.entries[entry] for entry in order]
        self.steps = [self.steps[entry] for entry in order]
        self.generations = [self.generations[entry] for entry in order]

    def sources(self, count: int) -> list[tuple[int | None, int | None]]:
        """Return, for each of the first entries, the one below it and the one last popped."""
        held: dict[int, list[int]] = defaultdict(list)
        last_out: dict[int, int] = {}
        found: list[tuple[int | None, int | None]] = []
        for change, entry, _ in self.changes:
            generation = self.generations[entry]
            if change == LEAVES:
                held[generation].remove(entry)
                last_out[generation] = entry
            elif len(found) == count:
                break
            else:
                below = held[generation][-1] if held[generation] else None
                found.append((below, None if self.is_calls else last_out.get(generation)))
                held[generation].append(entry)
        return found


def list_histories(recording: Recording, removals: dict[str, str]) -> list[ContainerHistory]:
    """Return a history for each name under which the program kept a list that grew or shrank."""
    unchanged = [obj for obj in recording.held if len(obj.items) == 1 or obj.name in removals]
    objects = dict.fromkeys(recording.changed + unchanged)
    lists = [obj for obj in objects if obj.type_info.shape == "list"]
    successor = {
        obj.rebuilt_from: obj for obj in lists if obj.rebuilt_from and _continues_old_list(obj)
    }
    later = set(successor.values())
    by_name: dict[tuple[str, Function | None], list[list[HeapObject]]] = defaultdict(list)
    for first in dict.fromkeys([*lists, *successor]):
        if first not in later:
            versions = [first]
            while versions[-1] in successor:
                versions.append(successor[versions[-1]])
            name = name_of(first)
            if name and not any(obj.is_truncated for obj in versions):
                by_name[name, _function_of(first)].append(versions)
    histories = (_history(name, generations) for (name, _), generations in by_name.items())
    return [history for history in histories if history.changes]


def call_history(function: Function, recording: Recording) -> ContainerHistory:
    """Return the calls of one function as a stack, whose entries are their arguments."""
    history = ContainerHistory(function.name, is_calls=True)
    calls = [call for call in recording.calls if call.function is function]
    history.calls = [
        call for call in calls if call.ending != "is closed" and call.began < recording.steps
    ]
    for call in history.calls:
        called = Timestamp(call.began, call.parent or call, recording.lines[call.called_from])
        if not history.entries:  # the line that made the first call may lie outside the function
            called = Timestamp(call.began, call, recording.line_at(call.began))
        entry = history.enter(recording.log.arguments(call), called)
        if call.ended < recording.steps:
            history.leave(entry, Timestamp(call.ended + 1, call, recording.line_at(call.ended)))
    history.changes.sort(key=lambda change: (change.timestamp.step, change.change))
    return history


def _function_of(obj: HeapObject) -> Function | None:
    """Return the function whose variable first held a list, or the object that the list is in."""
    return obj.function or (obj.parent.function if obj.parent else None)


def _continues_old_list(new: HeapObject) -> bool:
    """Return whether a rebuilt list is the old one with a few changes."""
    old = new.rebuilt_from.items if new.rebuilt_from else []
    return len(old) <= 1 or not {old[0], old[-1]}.isdisjoint([*new.first[:2], *new.first[-2:]])


def _history(name: str, generations: list[list[HeapObject]]) -> ContainerHistory:
    """Return the history of one name. A generation is a list and those rebuilt from it."""
    history = ContainerHistory(name)
    history.is_recreated = len(generations) > 1 or len(generations[0]) > 1
    edits = [_edits_of(generation) for generation in generations]
    is_popped = any(len(edit.removed) > len(edit.added) for edit in chain(*edits))
    is_data = len(generations) > MAX_LISTS or len(generations[0][0].first) > MAX_FIRST_ENTRIES
    if is_data and not is_popped:
        return history
    oldest_first = sorted(zip(generations, edits), key=lambda pair: pair[0][0].created.step)
    for generation, own_edits in oldest_first:
        if own_edits and all(len(edit.removed) == len(edit.added) for edit in own_edits):
            continue  # its length never changes
        creation = Edit(generation[0].created, 0, (), tuple(generation[0].first))
        _add_edits(history, [creation, *own_edits])
        history.objects += generation
        history.generation += 1
    if history.generation > 1:
        history.put_in_order()
    return history


def _edits_of(generation: list[HeapObject]) -> list[Edit]:
    """Return the edits of a generation, with those that turn each list into the next."""
    edits = generation[0].edits[:]
    for old, new in zip(generation, generation[1:]):
        edits += list_edits(new.created, old.items, new.first) + new.edits
    return edits


def _add_edits(history: ContainerHistory, edits: list[Edit]) -> None:
    """Add the pushes and pops that one list's edits make.

    An entry is identified by its index or, if a sort or a heap moves entries, by its value.
    """
    is_by_value = any(edit.moves for edit in edits)
    by_index: list[int] = []
    by_value: dict[Recorded, list[int]] = defaultdict(list)
    for edit in edits:
        timestamp, at, removed, added, _ = edit
        gone = by_index[at : at + len(removed)]
        if is_by_value:
            gone = [by_value[value].pop(0) for value in removed if by_value[value]]
        for entry in reversed(gone):
            history.leave(entry, timestamp, is_pop=not edit.replaces)
        if at == 0 and by_index:  # at the front of a list, the last item enters first
            new = [history.enter(value, timestamp) for value in reversed(added)][::-1]
        else:
            new = [history.enter(value, timestamp) for value in added]
        by_index[at : at + len(removed)] = new
        if is_by_value:
            for entry in sorted(new):
                by_value[history.entries[entry]].append(entry)
