"""Find the cell in a stack's entry: `cell`, `(cell, path)`, `(depth, row, col)`, an object…

A key is one way to read an entry. The right one is whichever makes the entries walk the maze.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import ModuleType
from typing import Any

import numpy as np

from ...maze import DIRECTIONS, Cell, Maze

Key = tuple[tuple[Any, ...], Any, Any, str]  # the way in, the two numbers there, and their form
FORMS: dict[str, Callable[[int, int], Cell]] = {
    "row, col": lambda row, col: (row, col),
    "x, y": lambda x, y: (y, x),
    "padded": lambda row, col: (row - 1, col - 1),  # in a copy with a wall added all round
    "rooms": lambda row, col: (2 * row + 1, 2 * col + 1),
}


def is_whole(value: object) -> bool:
    """Is it an int, or one of NumPy's, and no bool?"""
    return type(value) is int or isinstance(value, np.integer)


def attributes(value: Any) -> dict[str, Any]:
    """What an ordinary object holds."""
    if isinstance(value, Maze | ModuleType) or callable(value):
        return {}
    slots = getattr(type(value), "__slots__", ())
    return getattr(value, "__dict__", None) or {name: getattr(value, name, None) for name in slots}


def parts(value: Any) -> dict[Any, Any]:
    """The first few things inside a value, and the last."""
    if isinstance(value, tuple | list | deque) or (isinstance(value, np.ndarray) and value.ndim):
        return dict(zip(range(6), value)) | ({-1: value[-1]} if len(value) else {})
    inside = value if isinstance(value, dict) else attributes(value)
    return inside if len(inside) <= 12 and all(isinstance(k, str) for k in inside) else {}


class Reader:
    """Reads entries as cells of a maze. Without a maze, as the rooms of one of `size`."""

    def __init__(self, maze: Maze | None, size: tuple[int, int]) -> None:
        self.maze, self.size = maze, size
        self.forms = ["row, col", "x, y", "padded"] if maze else ["row, col", "rooms"]
        self.ends = {maze.start, *maze.goals} if maze else set()

    def every_way(self, entry: Any) -> dict[Key, Cell]:
        """Each cell that the entry might stand for."""
        return {key: cell for key in self._keys(entry, ()) if (cell := self.read(entry, key))}

    def read(self, entry: Any, key: Key) -> Cell | None:
        """The cell by one key, if the entry has it."""
        way_in, first, second, form = key
        if form == "flat":
            return divmod(int(entry), self.maze.cols) if self.maze and is_whole(entry) else None
        for step in way_in:
            entry = parts(entry).get(step)
        inside = parts(entry)
        one, other = inside.get(first), inside.get(second)
        return FORMS[form](int(one), int(other)) if is_whole(one) and is_whole(other) else None  # type: ignore[arg-type]

    def score(self, cells: list[Cell]) -> int:
        """How much these cells look like a search: near each other, and where one can stand."""
        reach = [1] if self.maze else [1, 2]
        offsets = [(row * n, col * n) for row, col in DIRECTIONS.values() for n in reach]
        seen, score = set(self.ends), 3 * self.begins_at_an_end(cells)
        for row, col in dict.fromkeys(cells):
            if any((row + down, col + right) in seen for down, right in offsets):
                if self.maze:
                    score += 1 + self.maze.is_open((row, col))
                elif row < self.size[0] and col < self.size[1]:
                    score += 1 + row * col % 2
            seen.add((row, col))
        return score

    def begins_at_an_end(self, cells: list[Cell]) -> bool:
        """Is the first cell one that a search, or a dig, would begin with?"""
        return cells[0] in self.ends if self.maze else cells[0][0] % 2 == cells[0][1] % 2 == 1

    def _keys(self, entry: Any, way_in: tuple[Any, ...]) -> Iterator[Key]:
        if not way_in and is_whole(entry):
            yield (), 0, 0, "flat"
        inside = parts(entry)
        for first, second in pairwise(inside):
            if second != -1 and is_whole(inside[first]) and is_whole(inside[second]):
                yield from ((way_in, first, second, form) for form in self.forms)
        if len(way_in) < 2:
            for step, part in inside.items():
                yield from self._keys(part, (*way_in, step))
