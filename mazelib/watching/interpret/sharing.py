"""Find the names and places that hold one and the same list, set, dict or object."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any

from ..record.objects import HeapObject
from .text import is_definition, to_text

LEVELS, MAX_ITEMS, MAX_PLACES = 3, 40, 600  # how far it looks


def places_of(variables: Iterable[tuple[str, Any]], step: int) -> dict[HeapObject, list[str]]:
    """Each HeapObject that can change, with every way to reach it."""
    places: dict[HeapObject, list[str]] = defaultdict(list)
    level, count = list(variables), 0
    for _ in range(LEVELS):
        inner = []
        for place, value in level:
            if type(value) is not HeapObject or is_definition(value) or place in places[value]:
                continue
            places[value].append(place)
            count += 1
            if len(places[value]) == 1 and count < MAX_PLACES:
                inner += _inside(place, value, step)
        level = inner
    return {obj: names for obj, names in places.items() if obj.type_info.shape != "tuple"}


def _inside(place: str, obj: HeapObject, step: int) -> list[tuple[str, Any]]:
    items = obj.at(step)
    if type(items) is list:
        numbers = dict.fromkeys([*range(len(items))[:MAX_ITEMS], *range(len(items))[-3:]])
        return [(f"{place}[{n}]", items[n]) for n in numbers if type(items[n]) is HeapObject]
    pairs = [
        (key, item) for key, item in islice(items.items(), MAX_ITEMS) if type(item) is HeapObject
    ]
    if obj.type_info.shape == "object":
        return [(f"{place}.{key}", item) for key, item in pairs]
    return [(f"{place}[{to_text(key, step, 12)}]", item) for key, item in pairs]
