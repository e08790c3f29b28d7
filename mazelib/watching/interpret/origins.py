"""Find the step that gave a value to a variable, an item or a field."""

import ast
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeGuard

from ..record.calls import Call
from ..record.lines import Line
from ..record.objects import (
    UNSET,
    Edit,
    HeapObject,
    Items,
    Recorded,
    Timestamp,
    ever_held,
    has_shape,
    is_same,
    parts_of,
    step_of,
)
from .cache import VersionedCache
from .evaluation import Evaluator, parse
from .pictures import DataPicture
from .recording import Recording

MAX_ROWS = 125


class Assignment(NamedTuple):
    """A value that a line or an argument gave to a variable, and the step at which it shows."""

    step: int
    call: Call
    value: Recorded


class Origins:
    """Finds the origin of a value: the step whose line is about to store it."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._origin_copies: dict[HeapObject, HeapObject] = {}
        self._has_rows = cache(lambda obj: any(map(_is_row, ever_held(obj))))
        self._assignments = cache(self._find_assignments)
        self._last_edits = VersionedCache[Edit | None]()

    def of_variable(self, call: Call, name: str, step: int) -> int:
        """Return the origin of a variable's value. That of an argument is the caller's line."""
        changed = self._recording.last_assignment(call, name, step)
        # A generator keeps its variables between its calls, and nested functions share theirs.
        may_inherit = call.resumes or name in call.function.shared_variables
        if may_inherit and not self._is_assigned(call, name, changed):
            changed, call, _ = self._inherited(call, name, changed)
        if changed == call.began and call.parent:
            return self._recording.last_step_of(call.parent, changed)
        return self._recording.step_that_made(changed)

    def _is_assigned(self, call: Call, name: str, step: int) -> bool:
        """Return whether a variable's change at a step is from an argument or a line's own code."""
        if step == call.began:
            return name in call.function.parameters and not call.resumes
        return (
            name in self._recording.line_at(self._recording.step_that_made(step)).statement.stored
        )

    def _inherited(self, call: Call, name: str, step: int) -> Assignment:
        """Return the assignment in another call that gave a variable the value it has at a step."""
        value = self._recording.variables(call, step).get(name, UNSET)
        assignments = self._assignments(name).get(_owner(call, name), [])
        for index in reversed(range(bisect_right(assignments, step, key=attrgetter("step")))):
            if is_same(assignments[index].value, value):
                return assignments[index]
        return Assignment(step, call, value)

    def _find_assignments(self, name: str) -> dict[Call | None, list[Assignment]]:
        """Return the assignments to all variables of a name, grouped by their `_owner`."""
        found = defaultdict(list)
        for step, call, value in self._recording.changes_of(name):
            if self._is_assigned(call, name, step):
                found[_owner(call, name)].append(Assignment(step, call, value))
        return found

    def of_object(self, obj: HeapObject) -> int:
        """Return the step that made an object."""
        return self._line_step(obj.created)

    def of_picture(self, picture: DataPicture) -> int:
        """Return the origin of a picture's whole value."""
        if type(picture.value) is HeapObject:
            return self.of_object(picture.value)
        evaluator = Evaluator(self._recording, picture.call, picture.step)
        origin = self.of_expression(parse(picture.name), evaluator)
        return picture.step if origin is None else origin

    def of_row(self, table: DataPicture, row: int) -> Sequence[int]:
        """Return the origin of each cell in a row of a table."""
        cells = table.items[row]
        if type(cells) is HeapObject:
            return self.of_items(cells, table.step)
        if type(table.value) is HeapObject:
            return [self.of_items(table.value, table.step)[row]] * len(cells)
        return [self.of_picture(table)] * len(cells)

    def of_expression(self, node: ast.expr, evaluator: Evaluator) -> int | None:
        """Return the origin of a variable, a field or an item, or None for any other expression."""
        if evaluator.value(node) is UNSET:
            return None
        if isinstance(node, ast.Name):
            return self.of_variable(evaluator.call_with(node.id), node.id, evaluator.step)
        if not isinstance(node, ast.Attribute | ast.Subscript):
            return None
        owner, key = evaluator.place(node)
        if type(owner) is HeapObject:
            return self.of_items(owner, evaluator.step)[key]
        return self.of_expression(node.value, evaluator)

    def of_items(self, obj: HeapObject, step: int) -> Items:
        """Return a list or a dict like the object's own, with the origin of each item."""
        return self._origin_copy(obj).at(step)

    def of_value(self, node: ast.expr, evaluator: Evaluator) -> int:
        """Return the step that gave an expression its value."""
        origin = self.of_expression(node, evaluator) or 0
        return self.last_change(evaluator.value(node), evaluator.step, origin)

    def last_change(self, value: Recorded, step: int, otherwise: int) -> int:
        """Return the step that last changed a collection, or `otherwise` for any other value."""
        if type(value) is not HeapObject or value.type_info.shape == "object":
            return otherwise
        version = self._recording.edits_by(step)
        edit = self._last_edits.get(version, partial(self._last_edit, value, step), key=value)
        return self._line_step(edit.timestamp) if edit else otherwise

    def _last_edit(self, value: HeapObject, step: int) -> Edit | None:
        """Return the last edit up to a step, to a collection or to one of its own rows."""
        objects = [value]
        if self._has_rows(value) and len(value.at(step)) <= MAX_ROWS:
            rows = filter(_is_row, parts_of(value, step))
            objects += [row for row in rows if row.parent is value]
        edits = filter(None, (obj.last_edit(step) for obj in objects))
        return max(edits, key=step_of, default=None)

    def of_removed(
        self, obj: HeapObject, first: int, last: int, line: Line
    ) -> list[tuple[Recorded, int]]:
        """Return each item that a line takes out between two steps, with its origin."""
        edits = _removals(obj, first, last)
        origin_edits = _removals(self._origin_copy(obj), first, last) if edits else []
        found: list[tuple[Recorded, Any]] = []
        for edit, origin_edit in zip(edits, origin_edits):
            if edit.timestamp.line.statement is line.statement:
                items = [edit.at] if obj.type_info.shape == "set" else edit.removed
                found += zip(items, origin_edit.removed)
        return found

    def _line_step(self, timestamp: Timestamp) -> int:
        return self._recording.last_step_of(timestamp.call, timestamp.step)

    def _origin_copy(self, obj: HeapObject) -> HeapObject:
        """Return a copy of an object, with every edit, that holds origins in place of items."""
        if obj in self._origin_copies:
            return self._origin_copies[obj]
        copy = self._origin_copies[obj] = HeapObject(obj.type_info, None, obj.created)
        made, is_list = self.of_object(obj), type(obj.items) is list
        copy.items = [made] * len(obj.first) if is_list else dict.fromkeys(obj.first, made)
        added_at: dict[Recorded, int] = {}  # an item that a sort or a heap moves keeps its origin
        for timestamp, at, removed, added, moves in self._stores(obj):
            origin = self._line_step(timestamp)
            if moves:
                old = [added_at.get(item, made) for item in removed]
            elif is_list:
                old = copy.items[at : at + len(removed)]
            else:
                old = [copy.items[at]] if removed else []
            added_at.update(dict.fromkeys(added, origin))
            if is_list:  # in a dict the keys move, and they stay as they are
                moves = tuple((index, added_at.get(item, made)) for index, item in moves)
            copy.change(Edit(timestamp, at, tuple(old), (origin,) * len(added), moves))
        return copy

    def _stores(self, obj: HeapObject) -> Iterator[Edit]:
        """Yield an object's edits in order, with an edit for each rewrite among them."""
        done = 0
        for timestamp, _, at, edits_before in self._recording.rewrites.get(obj, ()):
            yield from obj.edits[done:edits_before]
            yield Edit(timestamp, at, (UNSET,), (UNSET,))
            done = edits_before
        yield from obj.edits[done:]


def _owner(call: Call, name: str) -> Call | None:
    """Return the call that began a variable's life, or None if nested functions share it."""
    return None if name in call.function.shared_variables else call.resumes or call


def _removals(obj: HeapObject, first: int, last: int) -> list[Edit]:
    return [edit for edit in obj.edits_between(first, last) if not edit.added]


def _is_row(value: Recorded) -> TypeGuard[HeapObject]:
    return has_shape(value, "list", "array")
