"""Choose the values to draw at a step: those that were asked for, and those that are used most."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from ..record.calls import Call
from ..record.objects import (
    SEQUENCES,
    UNSET,
    HeapObject,
    Items,
    Recorded,
    has_shape,
    is_same,
    parts_of,
    shape_of,
)
from .board import Board, as_grid
from .cache import VersionedCache
from .evaluation import Evaluator, items_of, names_in, parse
from .graph_run import GraphRun
from .history import ContainerHistory
from .meaning import BoardMeaning
from .nodes import Links, NodeTypes
from .pictures import DataPicture, Kind, Meaning
from .pointers import Pointer, PointerFinder
from .recording import Bindings, Recording, held_at
from .text import is_definition
from .usage import Usage

MAX_PICTURES, MAX_NODES, MAX_CHAIN = 3, 63, 18
MAX_DEPTH, MAX_HELD_OBJECTS = 3, 6  # how far into objects, and into lists of objects, names go


class NamedValue(NamedTuple):
    """A value, with an expression that gives it in a call."""

    name: str
    call: Call
    value: Recorded


class Rank(NamedTuple):
    """How much a value deserves a picture. A field counts only if those above it are equal."""

    is_main: bool  # the board or the graph that a search runs on
    is_in_use: bool = False
    is_container: bool = False
    is_own: bool = False  # whether the current call holds it
    uses: float = 0


@dataclass(eq=False)
class Selector:
    """Chooses the pictures of each step.

    `shown` has each expression of `--show`, with its values, or with None if it is only a name.
    """

    recording: Recording
    shown: dict[str, Bindings | None] = field(default_factory=dict)
    board: Board | None = None
    meaning: BoardMeaning | None = None
    graph: GraphRun | None = None
    containers: list[ContainerHistory] = field(default_factory=list)  # stacks, queues and heaps
    drawn_as_colors: set[HeapObject] = field(default_factory=set)  # such as `visited`

    def __post_init__(self) -> None:
        self.node_types = NodeTypes(self.recording.instances)
        self._choices = VersionedCache[list[NamedValue]]()
        self._reached_nodes = VersionedCache[Links]()
        self._finder = PointerFinder(self.recording)
        self._contained = {obj for held in self.containers for obj in held.objects}
        self._has_linked_stack = any(not held.objects for held in self.containers)

    @cached_property
    def usage(self) -> Usage:
        """How much each value is used."""
        return Usage(self.recording, self.node_types)

    def pictures(self, call: Call, step: int, names_at: int | None = None) -> list[DataPicture]:
        """Return a step's pictures, the main one first. `names_at` is an earlier step of `call`."""
        names_at = step if names_at is None else names_at
        newest, oldest = _open_calls(call)
        found = {other: list(self._values_in(other, names_at)) for other in {*newest, *oldest}}
        visible = [named for other in newest for named in found[other]]
        # The oldest name of a value changes least.
        names = _first_names([*(found[other] for other in oldest), visible])
        values = {named.value for named in visible}
        candidates = [named for value, named in names.items() if value in values]
        chosen = list(self._asked_for(newest, names_at))
        own = {named.value for named in found[call]} if call.parent else set()
        others = self._others(candidates, chosen, own, step)
        others = _with_distinct_names(others, found[call])
        evaluator = Evaluator(self.recording, call, names_at)
        pictures = [self._picture(named, evaluator, step) for named in chosen + others]
        for index, picture in enumerate(pictures):
            if picture.kind == "nodes":
                seeds = [] if index < len(chosen) else list(names.values())
                self._add_nodes(picture, visible, seeds, evaluator)
            elif picture.kind == "array" and not picture.markers and names_at == step:
                picture.markers = self._markers_of_callers(picture, newest)
            elif picture.kind == "table" and not picture.shown_as:
                picture.markers += _names_of_rows(picture, found[call])
        return pictures

    def last_pictures(self, step: int) -> list[DataPicture]:
        """Return the pictures of a finished run, also of values that only a function held."""
        pictures = self.pictures(self.recording.calls[0], step)
        last_use = self.usage.last_use_of_busiest
        if self.board and self.meaning and self.meaning.kind:
            last_use = max(self.board.first_read, self.board.bindings[-1][0])
        elif self.graph and self.graph.is_drawn and self.graph.frontiers:
            last_use = int(self.graph.frontiers[-1].entered[-1])
        last_use = min(last_use, step - 1)
        if last_use >= 0 and not any(picture.shown_as for picture in pictures):
            earlier = self.pictures(self.recording.call_at(last_use), step, names_at=last_use)
            if len(earlier) > len(pictures) or any(picture.shown_as for picture in earlier):
                for picture in earlier:
                    picture.call = self.recording.calls[0]
                return earlier
        return pictures

    def _values_in(self, call: Call, step: int) -> Iterator[NamedValue]:
        """Yield the call's variables that could be drawn, and what its objects hold."""
        level = list(self.recording.variables(call, step).items())
        for _ in range(MAX_DEPTH):
            inner = []
            for name, value in level:
                if type(value) is HeapObject:
                    inner += self._parts(name, value, step)
                    yield NamedValue(name, call, value)
                elif _is_plain_sequence(value) and self.usage.count(value):
                    yield NamedValue(name, call, value)
            level = inner

    def _parts(self, name: str, obj: HeapObject, step: int) -> list[tuple[str, Recorded]]:
        """Return the name and value of an object's fields, or of the objects in a collection."""
        if obj.type_info.shape == "object":
            is_opaque = self.node_types.has(obj) or is_definition(obj)
            fields = {} if is_opaque else obj.at(step)
            return [(f"{name}.{key}", value) for key, value in fields.items()]
        if len(obj.items) > MAX_HELD_OBJECTS or not self.recording.instances:
            return []
        items = obj.at(step)
        pairs = items.items() if type(items) is dict else enumerate(items[:MAX_HELD_OBJECTS])
        return [
            (f"{name}[{key!r}]", item)
            for key, item in pairs
            if type(key) in (int, str) and has_shape(item, "object")
        ]

    def _asked_for(self, calls: list[Call], step: int) -> Iterator[NamedValue]:
        """Yield the values of `--show`. For an object, yield the collections in its fields."""
        for text, bindings in self.shown.items():
            names = names_in(parse(text))
            owners = (call for call in calls if names & self.recording.variables(call, step).keys())
            owner = next(owners, calls[-1])
            if bindings is None:
                value = Evaluator(self.recording, owner, step).value(parse(text))
            else:
                value = held_at(bindings, step) if bindings and bindings[0][0] <= step else UNSET
            parts = self._parts(text, value, step) if has_shape(value, "object") else []
            drawable = [
                NamedValue(name, owner, part) for name, part in parts if type(part) is HeapObject
            ]
            if value is not UNSET:
                yield from drawable[:MAX_PICTURES] or [NamedValue(text, owner, value)]

    def _others(
        self, candidates: list[NamedValue], chosen: list[NamedValue], own: set[Recorded], step: int
    ) -> list[NamedValue]:
        """Return the values to draw beside the chosen ones. They are kept while nothing changes."""
        edits = self.recording.edits_by(step)
        main = self.board and self.board.grid_at(step), self.graph and self.graph.graph_at(step)
        version = candidates, chosen, own, edits, main, self.usage.phase(step)
        return self._choices.get(version, partial(self._most_used, candidates, chosen, own, step))

    def _most_used(
        self, candidates: list[NamedValue], chosen: list[NamedValue], own: set[Recorded], step: int
    ) -> list[NamedValue]:
        """Return the best candidates. One that is in use now goes before one that is used more."""
        ranks = {}
        for named in candidates:
            if rank := self._rank(named.value, named.value in own, step):
                ranks[named] = rank
        picked: list[NamedValue] = []
        for named in sorted(ranks, key=ranks.__getitem__, reverse=True):
            has_room = len(chosen) + len(picked) < MAX_PICTURES or ranks[named].is_main
            if has_room and not any(self._covers(other, named, step) for other in chosen + picked):
                picked = [other for other in picked if not self._covers(named, other, step)]
                picked.append(named)

        most = max((ranks[named].uses for named in picked), default=0)

        def order(named: NamedValue) -> tuple[bool, bool, int, int]:
            kind = self._kind(named.value, step)
            is_minor_table = kind == "table" and 4 * ranks[named].uses < most
            is_flat = kind in ("array", "dict") or is_minor_table
            created = named.value.created.step if type(named.value) is HeapObject else 0
            return not ranks[named].is_main, is_flat, created, candidates.index(named)

        return sorted(picked, key=order)

    def _rank(self, value: Recorded, is_own: bool, step: int) -> Rank | None:
        """Return a key that is greater for a value that matters more, or None not to draw it."""
        has_board = self.meaning and (self.meaning.kind or self.meaning.is_searched)
        is_searched = has_board or (self.graph and self.graph.is_drawn)
        if is_searched and self._is_main(value, step):
            return Rank(True, uses=0 if self.node_types.has(value) else 1)
        count = self.usage.count(value)
        is_container = value in self._contained
        if not (count or is_container) or value in self.drawn_as_colors:
            return None
        kind = self._kind(value, step)
        if kind == "value" or (kind == "nodes" and is_searched and not self._has_linked_stack):
            return None
        if is_searched and not (is_container or self.usage.is_edited(value)):
            return None  # a list of directions would only take room from the maze
        first, last = self.usage.span(value)
        return Rank(False, first <= step <= last, is_container, is_own, count)

    def _is_main(self, value: Recorded, step: int) -> bool:
        if self.graph and self.graph.is_drawn:
            return self._meaning(value, step) == "graph"
        return bool(self.board and value is self.board.grid_at(step))

    def _covers(self, first: NamedValue, second: NamedValue, step: int) -> bool:
        """Return whether the picture of the first value shows the second one too."""
        if is_same(first.value, second.value):
            return True
        if self.node_types.has(second.value) and self.node_types.has(first.value):
            return True
        if self._meaning(first.value, step) == self._meaning(second.value, step) == "graph":
            return True
        is_nested = has_shape(first.value, "dict") or self._kind(first.value, step) == "table"
        return is_nested and second.value in parts_of(first.value, step)

    def _kind(self, value: Recorded, step: int) -> Kind:
        """Return the kind of picture that a value's shape calls for."""
        items, shape = items_of(value, step), shape_of(value)
        if self.node_types.has(value):
            return "nodes"
        if items is None or shape in ("set", "object"):
            return "value"
        if shape == "dict":
            return "dict"
        if not items or shape is None or value in self._contained:
            return "array"
        is_board = self.board and value is self.board.grid_at(step)
        are_lists = shape_of(items[0]) in ("list", "array")
        return "table" if (is_board or are_lists) and _are_rows(items) else "array"

    def _meaning(self, value: Recorded, step: int) -> Meaning | None:
        """Return what the run proves a value to be, such as "maze" or "graph", or None."""
        if self.graph and self.graph.is_drawn:
            graph = self.graph.graph_at(step)
            return "graph" if graph and graph.is_kept_in(value, step) else None
        is_board = self.board and as_grid(value) is self.board.grid_at(step)
        return self.meaning.kind if is_board and self.meaning else None

    def _picture(self, named: NamedValue, evaluator: Evaluator, step: int) -> DataPicture:
        """Return the picture of a value, with its meaning and its pointers."""
        name, call, value = named
        kind = self._kind(value, step)
        picture = DataPicture(name, call, value, kind, self.recording, step)
        if meaning := self._meaning(value, step):
            picture.shown_as = meaning if kind == "table" or meaning == "graph" else None
        if kind in ("array", "table", "dict") and evaluator.step == step:
            pointers = self._finder.pointers(evaluator, value, name)
            picture.markers = [pointer for pointer in pointers if _fits(pointer, picture)]
        return picture

    def _markers_of_callers(self, picture: DataPicture, calls: list[Call]) -> list[Pointer]:
        """Return a caller's variables that point into an array, so they stay during a helper."""
        taken = calls[0].function.local_names
        for callee, caller in zip(calls, calls[1:4]):
            if callee.parent is not caller:
                break
            step = self.recording.last_step_of(caller, callee.began)
            evaluator = Evaluator(self.recording, caller, step)
            pointers = self._finder.pointers(evaluator, picture.value, "")
            found = [
                pointer._replace(is_index=False)
                for pointer in pointers
                if pointer.text.isidentifier()
                and pointer.text not in taken
                and _fits(pointer, picture)
            ]
            if found:
                return found
        return []

    def _add_nodes(
        self,
        picture: DataPicture,
        visible: list[NamedValue],
        seeds: list[NamedValue],
        evaluator: Evaluator,
    ) -> None:
        """Fill in the nodes that the picture's value and the other variables lead to."""
        types, step = self.node_types, picture.step
        held = [named for named in seeds if types.has(named.value)]
        if held and not picture.shown_as:
            picture.name, picture.call, picture.value = held[0]
        most = MAX_CHAIN if picture.value.type_info in types.chains else MAX_NODES
        version = picture.value, self.recording.edits_by(step)
        reach = partial(types.reach, [picture.value], step, most)
        picture.nodes = self._reached_nodes.get(version, reach)
        roots = [named.value for named in seeds if types.has(named.value)]
        if others := [root for root in roots if root not in picture.nodes]:
            picture.nodes = types.reach([picture.value, *others], step, most)
        nodes = list(picture.nodes)
        markers: dict[Recorded, Pointer] = {}
        top_level = Evaluator(self.recording, self.recording.calls[0], step)
        for name, call, value in visible:
            if type(value) is HeapObject and value in picture.nodes:
                is_current = evaluator.step == step and evaluator.value(parse(name)) is value
                if is_current or (call.parent is None and top_level.value(parse(name)) is value):
                    # In a method, `self.top` and `stack.top` are the same thing.
                    key = name.rpartition(".")[1:], value
                    markers.setdefault(key, Pointer(name, nodes.index(value), is_index=is_current))
        picture.markers = list(markers.values())


def _open_calls(call: Call) -> tuple[list[Call], list[Call]]:
    """Return each function's newest open call, newest first, and its oldest, oldest first."""
    calls = [call]
    while calls[-1].parent:
        calls.append(calls[-1].parent)
    newest = {other.function: other for other in reversed(calls)}
    oldest = {other.function: other for other in calls}
    by_age = sorted(newest.values(), key=lambda other: -other.number)
    return by_age, sorted(oldest.values(), key=lambda other: other.number)


def _first_names(groups: list[list[NamedValue]]) -> dict[Recorded, NamedValue]:
    """Return the first name that each value has in these groups."""
    names: dict[Recorded, NamedValue] = {}
    for group in groups:
        for named in group:
            names.setdefault(named.value, named)
    return names


def _with_distinct_names(drawn: list[NamedValue], own: list[NamedValue]) -> list[NamedValue]:
    """Return the values. Where two calls use one name, the current call's own names are taken."""
    names, renamed = [named.name for named in drawn], _first_names([own])
    return [
        renamed.get(named.value, named) if names.count(named.name) > 1 else named for named in drawn
    ]


def _names_of_rows(table: DataPicture, variables: list[NamedValue]) -> list[Pointer]:
    """Return a marker for each variable that holds one of a table's own rows."""
    held = [
        named
        for named in variables
        if type(named.value) is HeapObject and named.value in table.items
    ]
    return [Pointer(name, table.items.index(value), is_index=False) for name, _, value in held]


def _is_plain_sequence(value: Recorded) -> bool:
    """Return whether a value is a string or a plain tuple, with at least two items."""
    return (type(value) is str or type(value) is tuple) and len(value) > 1


def _are_rows(items: Items) -> bool:
    return all(
        type(row) in (str, tuple) or (shape_of(row) in SEQUENCES and not row.is_truncated)
        for row in items
    )


def _fits(pointer: Pointer, picture: DataPicture) -> bool:
    """Return whether a pointer stands at an item, or just past either end."""
    if picture.kind == "dict":
        return pointer.axis == 0
    if pointer.axis == 0:
        return bool(-1 <= pointer.at <= len(picture.items))
    rows = picture.items if picture.kind == "table" else ()
    return any(-1 <= pointer.at <= len(items_of(row, picture.step)) for row in rows)
