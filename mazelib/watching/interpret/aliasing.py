"""Find aliases: the different expressions by which a call can reach the same object."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from ..record.calls import Call
from ..record.objects import UNSET, HeapObject, Recorded
from .evaluation import item_of
from .recording import Recording
from .text import as_written, in_words, is_definition, to_text

LEVELS, MAX_ITEMS, MAX_PLACES = 3, 40, 600  # the limits of the search for aliases
MAX_NAMED = 4  # places in one sentence


class AccessPath(NamedTuple):
    """An expression such as `self.rows[2]`, with its variable and then each field or index."""

    text: str
    path: tuple[Recorded, ...]

    def inside(self, obj: HeapObject, key: Recorded, step: int) -> "AccessPath":
        """Return the place of one item or field of the object that is at this place."""
        if obj.type_info.shape == "object":
            return AccessPath(f"{self.text}.{as_written(str(key))}", (*self.path, key))
        return AccessPath(f"{self.text}[{to_text(key, step, 30)}]", (*self.path, key))


class Names:
    """What the names in one call's code mean at one step."""

    def __init__(self, recording: Recording, call: Call, step: int) -> None:
        self._recording, self._call, self._step = recording, call, step
        self._variables = dict(recording.variables(call, step))
        used = call.function.global_names - call.function.local_names
        for name, value in recording.variables(recording.calls[0], step).items():
            if name in used:
                self._variables[name] = value

    def value_at(self, path: tuple[Recorded, ...]) -> Recorded:
        """Return the recorded value that a place's path leads to, or UNSET."""
        value = self._variables.get(str(path[0]), UNSET)
        for key in path[1:]:
            value = item_of(value, key, self._step)
        return value

    def variables_with(self, obj: HeapObject, names: Container[str]) -> list[str]:
        """Return those of these names that hold an object."""
        return [name for name, value in self._variables.items() if value is obj and name in names]

    def places(self) -> dict[HeapObject, list[AccessPath]]:
        """Return every way to reach each object, the shortest first."""
        places: dict[HeapObject, list[AccessPath]] = defaultdict(list)
        level = [(AccessPath(name, (name,)), value) for name, value in self._variables.items()]
        for depth in range(1, LEVELS + 1):
            inner = []
            for place, value in level:
                if type(value) is HeapObject and not is_definition(value):
                    places[value].append(place)
                    if len(places[value]) == 1 and len(places) < MAX_PLACES and depth < LEVELS:
                        inner += self._inside(place, value)
            level = inner
        return places

    def shared(self) -> dict[HeapObject, list[AccessPath]]:
        """Return each object that has several places. Passing an argument does not count."""
        objects = [pair for pair in self._variables.items() if type(pair[1]) is HeapObject]
        links = bisect_right(self._recording.linking_steps, self._step)
        version = self._call.function, objects, links
        return self._recording.aliases.get(version, self._find_shared)

    def _find_shared(self) -> dict[HeapObject, list[AccessPath]]:
        found = {}
        for obj, places in self.places().items():
            if any(self._is_owner(place, obj) for place in places):
                places = [place for place in places if not self._is_parameter(place)]
            if obj.type_info.shape == "object":  # links between objects are there to be shared
                places = [
                    place for place in places if len(place.path) == 1 and place.text != "self"
                ]
            if len(places) > 1 and obj.type_info.shape != "tuple":
                found[obj] = places
        return found

    def _is_parameter(self, place: AccessPath) -> bool:
        return len(place.path) == 1 and place.text in self._call.function.parameters

    def _is_owner(self, place: AccessPath, obj: HeapObject) -> bool:
        """Return whether this is a global variable, or a container that had the object first."""
        if len(place.path) == 1:
            return place.text not in self._call.function.local_names
        container = self.value_at(place.path[:-1])
        return container is obj.parent or item_of(container, place.path[-1], -1) is obj

    def _inside(self, place: AccessPath, obj: HeapObject) -> list[tuple[AccessPath, Recorded]]:
        items = obj.at(self._step)
        keys = list(islice(items if type(items) is dict else range(len(items)), MAX_ITEMS))
        if type(items) is list:
            keys += range(MAX_ITEMS, len(items))[-3:]
        keys = [key for key in keys if type(items[key]) is HeapObject]
        return [(place.inside(obj, key, self._step), items[key]) for key in keys]


def describe_aliases(obj: HeapObject, places: list[AccessPath]) -> str:
    """Return the sentence which says that these places hold the same object."""
    names = [f"`{place.text}`" for place in places[:MAX_NAMED]]
    if len(places) > MAX_NAMED:
        names.append(f"{len(places) - MAX_NAMED} more")
    return f"{in_words(names)} are one and the same {obj.type_info.name}."
