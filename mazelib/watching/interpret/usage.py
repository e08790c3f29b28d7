"""Measure how much a program indexes, follows or edits each of its values."""

import ast
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator

from ..record.lines import Line
from ..record.objects import HeapObject, Recorded
from .evaluation import Evaluator, as_stored, names_in, own_nodes
from .nodes import NodeTypes
from .recording import Recording, name_of

SAMPLED_RUNS = 24  # of each line


class Usage:
    """How often, and when, the program uses each value.

    The lists that one variable holds in different calls count together, and so do all nodes.
    """

    def __init__(self, recording: Recording, node_types: NodeTypes) -> None:
        self._node_types = node_types
        self._groups: dict[Recorded, Hashable] = {}
        self._counts: Counter[Hashable] = Counter()
        self._spans: dict[Hashable, tuple[int, int]] = {}
        self._edited: set[Hashable] = set()
        for obj in recording.changed:
            edits = obj.edits
            first, last = (
                edits[end].timestamp.step if edits else obj.created.step for end in (0, -1)
            )
            used = [obj]
            if obj.parent and obj.parent.type_info.shape != "object":  # a row counts for its table
                used.append(obj.parent)
            for value in used:
                self._add(value, len(edits) or 1, first - 1, last)
                self._edited.add(self.group(value))
        for line in recording.lines:
            self._add_line(recording, line)
        self._bounds = sorted(
            step for first, last in self._spans.values() for step in (first, last + 1)
        )

    def group(self, value: Recorded) -> Hashable:
        """Return the key under which a value is counted."""
        if type(value) is not HeapObject:
            return value
        if value not in self._groups:
            name = name_of(value)
            self._groups[value] = (value.function, name) if name else value
        return self._node_types if self._node_types.has(value) else self._groups[value]

    def count(self, value: Recorded) -> float:
        """Return about how often the program uses a value."""
        return self._counts.get(self.group(value), 0)

    def span(self, value: Recorded) -> tuple[int, int]:
        """Return about the first and the last step at which the program uses a value."""
        return self._spans.get(self.group(value), (0, 0))

    def phase(self, step: int) -> int:
        """Return a number that stays the same while the same values are in use."""
        return bisect_right(self._bounds, step)

    @property
    def last_use_of_busiest(self) -> int:
        """About the last step that uses the value which is used most, or -1 if none is used."""
        return max((self._spans[group][1] for group, _ in self._counts.most_common(1)), default=-1)

    def is_edited(self, value: Recorded) -> bool:
        """Return whether the program ever changes a value."""
        return self.group(value) in self._edited

    def _add(self, value: Recorded, count: int, first: int, last: int) -> None:
        group = self.group(value)
        self._counts[group] += count
        known = self._spans.get(group, (first, last))
        self._spans[group] = min(first, known[0]), max(last, known[1])

    def _add_line(self, recording: Recording, line: Line) -> None:
        """Count the uses of each value that a line looks in, from a sample of its runs."""
        owners = [(as_stored(owner, line), is_field) for owner, is_field in _owners_in(line)]
        runs = recording.runs_of(line) if owners else ()
        stride = len(runs) // SAMPLED_RUNS + 1
        for index in range(0, len(runs), stride):
            step = int(runs[index])
            evaluator = Evaluator(recording, recording.call_at(step), step)
            first, last = runs[max(0, index - stride + 1)], runs[index : index + stride][-1]
            for owner, is_field in owners:
                value = evaluator.value(owner)
                is_collection = not is_field and type(value) in (HeapObject, str, tuple)
                if is_collection or self._node_types.has(value):
                    self._add(value, stride, int(first), int(last))


def _owners_in(line: Line) -> Iterator[tuple[ast.expr, bool]]:
    """Yield each value that a line looks in, and whether it only takes a field of it."""
    for node in own_nodes(line.statement.node):
        match node:
            case ast.Subscript(owner, index) if names_in(index):
                yield owner, False
                if isinstance(owner, ast.Subscript) and not names_in(owner.slice):
                    yield owner.value, False
            case ast.Call(ast.Attribute(owner, "get" | "items")):
                yield owner, False
            case ast.Call(ast.Name("enumerate"), [owner, *_]):
                yield owner, False
            case ast.Attribute(owner):
                yield owner, True
    if isinstance(loop := line.statement.node, ast.For):
        yield loop.iter, False
