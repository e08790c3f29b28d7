"""The picture of one value at one step, as data. It depends only on the value's shape."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..record.calls import Call
from ..record.objects import HeapObject, Items, Recorded, is_same, parts_of
from .evaluation import items_of
from .nodes import NodeLink
from .pointers import Pointer
from .recording import Recording
from .text import as_written, to_text

Kind = Literal["array", "table", "dict", "nodes", "value"]
Meaning = Literal["maze", "chessboard", "sudoku", "graph"]


@dataclass(repr=False)
class DataPicture:
    """One value that the player draws. `name` is an expression that gives it in `call`."""

    name: str
    call: Call
    value: Any  # a recorded value, whose type follows from `kind`
    kind: Kind
    recording: Recording
    step: int
    shown_as: Meaning | None = None
    markers: list[Pointer] = field(default_factory=list)  # the pointers, as they are drawn
    nodes: dict[HeapObject, list[NodeLink]] = field(default_factory=dict)

    @property
    def owner(self) -> int | None:
        """The index into `state.calls` of the call that has `name`, or None for the top level."""
        depth, call = 0, self.call
        while call.parent:
            depth, call = depth + 1, call.parent
        return depth - 1 if depth else None

    @property
    def title(self) -> str:
        """The name as the program writes it. The list inside our Stack goes by its owner's name."""
        return as_written(self.name).removesuffix("._items")

    @cached_property
    def items(self) -> Items:
        """The recorded items or rows."""
        return items_of(self.value, self.step)

    @cached_property
    def values(self) -> Any:
        """A list, a list of rows or a dict. For nodes, a list with a dict of each node's fields."""
        if self.kind == "nodes":
            return [
                {name: self._plain(value) for name, value in self.fields_of(node).items()}
                for node in self.nodes
            ]
        if self.kind == "table":
            return [list(map(self._plain, items_of(row, self.step))) for row in self.items]
        if self.kind == "dict":
            values: dict[Recorded, Recorded] = {}
            for key, value in self.items.items():
                shown = self._plain(key)
                values[f"{shown} #{len(values)}" if shown in values else shown] = self._plain(value)
            return values
        if self.kind == "array":
            return list(map(self._plain, self.items))
        return self._plain(self.value)

    @property
    def links(self) -> list[tuple[int, str, int]]:
        """For nodes, `(from, field, to)` for each link, with the nodes by their numbers.

        A node in a set, or one that is a key, is drawn but has no expression to list it by.
        """
        numbers = {node: number for number, node in enumerate(self.nodes)}
        found = []
        for node, links in self.nodes.items():
            for link in links:
                if link.target and link.target in numbers and link.key is not link.target:
                    found.append((numbers[node], _link_text(link, self.step), numbers[link.target]))
        return found

    @property
    def pointers(self) -> dict[str, Recorded]:
        """For each expression of the current call that points into this value, where it points."""
        return {marker.text: marker.at for marker in self.markers if marker.is_index}

    def fields_of(self, node: HeapObject) -> dict[str, Recorded]:
        """Return the recorded fields of a node that are not links."""
        linked = {link.field for link in self.nodes[node]}
        return {name: value for name, value in node.at(self.step).items() if name not in linked}

    def keys_read(self, obj: Recorded) -> list[Recorded]:
        """Return each `key` with which this step's line reads `obj[key]`."""
        events = self.recording.probe_log.of_step(self.step)
        reads = [event.values for event in events if event.site.kind == "read"]
        return [key for owner, key, _ in reads if is_same(owner, obj)]

    def keys_changed(self, obj: Recorded) -> list[Any]:
        """Return the indexes, keys or fields that have just been written. A deleted key counts."""
        if type(obj) is not HeapObject:
            return []
        keys: list[Any] = []
        for edit in obj.edits_at(self.step):
            if type(obj.items) is dict:
                keys.append(edit.at)
            elif edit.moves:
                keys += [index for index, _ in edit.moves]
            else:
                keys += range(edit.at, edit.at + len(edit.added))
        return keys

    def swapped(self, obj: Recorded) -> tuple[int, int] | None:
        """Return the two indexes of a list whose items have just changed places, if any have."""
        if type(obj) is not HeapObject or obj.type_info.shape == "dict":
            return None
        written = sorted(set(self.keys_changed(obj)))
        if len(written) != 2:
            return None
        old, new = obj.at(self.step - 1), obj.at(self.step)
        if len(old) != len(new):
            return None
        first, second = written
        is_swap = is_same(old[first], new[second]) and is_same(old[second], new[first])
        return (first, second) if is_swap else None

    def _plain(self, value: Recorded) -> Recorded:
        """Return a number, a string or a tuple as it is, and any other recorded value as text."""
        if type(value) is HeapObject and value.type_info.name == "tuple":
            return tuple(map(self._plain, parts_of(value, self.step)))
        is_plain = value is None or type(value) in (bool, int, float, str, tuple)
        return value if is_plain else to_text(value, self.step, 40)

    def __repr__(self) -> str:
        return f"<Picture of {self.name}: {self.shown_as or self.kind}>"


def _link_text(link: NodeLink, step: int) -> str:
    """Return a link as an expression, such as `left` or `children[1]`."""
    if link.holder.type_info.shape == "object":
        return link.field
    return f"{link.field}[{to_text(link.key, step)}]"
