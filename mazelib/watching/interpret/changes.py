"""The list of changes that a line makes, each as a phrase such as "appends 3 to todo"."""

from collections.abc import Iterator
from functools import cached_property

from ...trace.words import pluralize
from ..record.calls import CALL, LINE
from ..record.objects import UNSET, Edit, HeapObject, Recorded, is_same
from .aliasing import AccessPath, Names, describe_aliases
from .control_flow import looping_over
from .recording import Recording
from .text import as_written, in_words, is_definition, to_text

MAX_LISTED = 4  # a sentence names at most so many objects, edits of one object, or variables
LONGEST_VALUE = 40


class Changes:
    """What a line does after one step. After a return, that is the rest of the caller's line."""

    def __init__(self, recording: Recording, step: int) -> None:
        self._recording, self._step = recording, step
        self.call, self.line = recording.call_after(step), recording.line_after(step)
        # The lines of a lambda have steps of their own, but they work for the line that calls it.
        self.end = step + 1  # the step at which the changes show
        while self.end < recording.steps and self._is_in_lambda(self.end):
            self.end += 1
        if recording.actions[step] == CALL or self._is_in_lambda(step):
            self.end = step
        self.edits: dict[HeapObject, list[Edit]] = {}
        for later in range(step + 1, self.end + 1):
            for obj in recording.edited_at(later):
                if obj.created.step <= step:
                    self.edits[obj] = obj.edits_between(step, self.end)

    def phrases(self) -> list[str]:
        """Return a phrase for each change to an object, and then for each new value of a name."""
        listed = list(self.edits)[:MAX_LISTED]
        edits = [(obj, edit) for obj in listed for edit in self.edits[obj]]
        if len(edits) == 2 and _is_swap(edits[0][1], edits[1][1]):
            values = in_words(self._text(edit.removed[0]) for _, edit in edits)
            phrases = [f"swaps {values}, at {in_words(self._target(*pair) for pair in edits)}"]
        else:
            phrases = [phrase for obj in listed for phrase in self._phrases_for(obj)]
        if len(self.edits) > MAX_LISTED:
            phrases.append(f"changes {pluralize(len(self.edits) - MAX_LISTED, 'more object')}")
        return phrases + [f"sets {name} to {text}" for name, text in self.assignments()]

    def assignments(self) -> list[tuple[str, str]]:
        """Return each variable that gets a different value, with that value as text."""
        assigned: dict[str, Recorded] = {}
        for step in range(self._step, self.end):
            assigned |= self._recording.assignments(step + 1, self.call)
        return [
            (name, self._text(value))
            for name, value in assigned.items()
            if name in self.line.statement.stored
            and value is not UNSET
            and not is_definition(value)
        ][:MAX_LISTED]

    def side_effects(self) -> list[str]:
        """Return sentences about the aliases and the running loops that these changes affect."""
        shared = self._before.shared() if self.edits else {}
        sentences = []
        for obj in list(self.edits)[:MAX_LISTED]:
            places = [at for at in shared.get(obj, []) if self._after.value_at(at.path) is obj]
            if len(places) > 1:
                sentences.append(describe_aliases(obj, places))
            if all(edit.replaces for edit in self.edits[obj]):
                continue
            if call := looping_over(self._recording, obj, self._step):
                if call is self.call:
                    where = ""
                elif call.parent:
                    where = f" in an active call of {call.function.name}"
                else:
                    where = " at the top level"
                sentences.append(f"A `for` loop{where} is still going through {self._name(obj)}.")
        return sentences

    def _is_in_lambda(self, step: int) -> bool:
        return self._recording.actions[step] == LINE and self._recording.line_at(step).is_anonymous

    def _phrases_for(self, obj: HeapObject) -> list[str]:
        """Return a phrase for each edit of an object, or one phrase for all if there are many."""
        edits = self.edits[obj]
        stores = [edit.at for edit in edits if edit.replaces or type(obj.items) is dict]
        # An index means little once it is written again, or once other items have come or gone.
        if len(edits) > MAX_LISTED or (stores and len(set(stores)) < len(edits)):
            return [f"changes {self._name(obj)} to {self._text(obj)}"]
        describe = self._in_list if type(obj.items) is list else self._at_key
        return [describe(obj, edit) for edit in edits]

    def _in_list(self, obj: HeapObject, edit: Edit) -> str:
        """Return the phrase for an edit of a list."""
        name, size = self._name(obj), len(obj.at(self._step))
        if edit.replaces:
            return f"sets {self._target(obj, edit)} to {self._text(edit.added[0])}"
        if not edit.added and not edit.removed:
            return f"reorders {name} to {self._text(obj)}"
        if (edit.added and edit.removed) or len(edit.added + edit.removed) > MAX_LISTED:
            return f"changes {name} to {self._text(obj)}"
        items = in_words(map(self._text, edit.added + edit.removed))
        if edit.moves:
            return f"adds {items} to {name}" if edit.added else f"removes {items} from {name}"
        for earlier in self.edits[obj]:
            if earlier is edit:
                break
            size += len(earlier.added) - len(earlier.removed)
        if edit.added and edit.at == size:
            return self._added_at_the_end(obj, items, size)
        if edit.added:
            return f"inserts {items} into {name} at index {edit.at}"
        if len(edit.removed) == 1 and edit.at == size - 1:
            return f"pops {items} from {name}"
        return f"removes {items} from {'the front of ' if edit.at == 0 else ''}{name}"

    def _added_at_the_end(self, obj: HeapObject, items: str, size: int) -> str:
        """Return the phrase for items that follow the `size` items which a list had."""
        name = self._name(obj)
        if obj.key == "_items" and not name.endswith("_items"):
            return f"pushes {items} onto {name}"
        # An insertion at the front of an empty list looks the same as an append.
        is_append = size > 0 or "append" in self.line.statement.names
        return f"{'appends' if is_append else 'adds'} {items} to {name}"

    def _at_key(self, obj: HeapObject, edit: Edit) -> str:
        """Return the phrase for an edit of a set, a dict or an object."""
        name, key = self._name(obj), self._text(edit.at)
        if edit.moves:
            return f"reorders {name} to {self._text(obj)}"
        if obj.type_info.shape == "set":
            return f"adds {key} to {name}" if edit.added else f"removes {key} from {name}"
        if edit.added:
            return f"sets {self._target(obj, edit)} to {self._text(edit.added[0])}"
        return f"deletes {self._target(obj, edit)}"

    def _target(self, obj: HeapObject, edit: Edit) -> str:
        """Return the name of the item or the field that an edit changes."""
        if place := self._place(obj):
            return place.inside(obj, edit.at, self._step).text
        if obj.type_info.shape == "object":
            return f"the field {as_written(edit.at)} of {self._name(obj)}"
        return f"item {self._text(edit.at)} of {self._name(obj)}"

    def _name(self, obj: HeapObject) -> str:
        """Return an expression for an object or, if there is none, its value as text."""
        place = self._place(obj)
        if place is None:
            return to_text(obj, self._step, LONGEST_VALUE)
        # The list inside a library's stack or queue goes by the name that the line uses.
        owner, dot, field = place.text.rpartition(".")
        is_hidden = field in ("_items", "queue") and field not in self.line.statement.names
        return owner if dot and is_hidden else place.text

    def _place(self, obj: HeapObject) -> AccessPath | None:
        """Return an expression that gives the object both before the line and after it."""
        for place in self._places(obj):
            if self._before.value_at(place.path) is obj is self._after.value_at(place.path):
                return place
        return None

    def _places(self, obj: HeapObject) -> Iterator[AccessPath]:
        """Yield the expressions that may give an object. Those that the line uses come first."""
        yield from self._looked_up
        names = self.line.statement.names
        yield from (AccessPath(name, (name,)) for name in self._before.variables_with(obj, names))
        places = self._reachable.get(obj, []) if obj in self.edits else []
        yield from sorted(places, key=lambda place: place.path[0] not in names)

    @cached_property
    def _reachable(self) -> dict[HeapObject, list[AccessPath]]:
        return self._before.places()

    @cached_property
    def _looked_up(self) -> list[AccessPath]:
        """The containers that the line looks in, and the items that it finds, newest first."""
        places = []
        for site, _, (owner, index, _) in list(self._recording.probe_log.of_step(self._step))[-50:]:
            if site.kind != "test" and site.text and type(owner) is HeapObject:
                place = AccessPath(site.text, tuple(site.text.split(".")))
                if owner.type_info.shape == "array" and type(index) is tuple:
                    index = index[0]
                places += [place.inside(owner, index, self._step), place]
        return places[::-1]

    @cached_property
    def _before(self) -> Names:
        return Names(self._recording, self.call, self._step)

    @cached_property
    def _after(self) -> Names:
        return Names(self._recording, self.call, self.end)

    def _text(self, value: Recorded) -> str:
        return to_text(value, self.end, LONGEST_VALUE)


def _is_swap(first: Edit, second: Edit) -> bool:
    if not (first.replaces and second.replaces):
        return False
    return is_same(first.added[0], second.removed[0]) and is_same(second.added[0], first.removed[0])
