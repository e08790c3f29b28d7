"""The order in which a search explored a maze."""

from typing import NamedTuple

from ...maze import Cell, Maze
from ..watching.observation import Observation


class View(NamedTuple):
    """One way to see an order: by the pushes (+1) or the pops (-1) of a container."""

    container: str
    change: int


class Stray(NamedTuple):
    """A cell that no depth-first search could take next, and the one to go on from."""

    cell: Cell
    unfinished: Cell


def orders(seen: Observation, maze: Maze) -> dict[View, list[Cell]]:
    """Each order in which the run may be said to explore the open cells."""
    views = {View("neighbors()", +1): seen.asked}
    for container in seen.followed:
        for change in (+1, -1):
            cells = [event.cell for event in container.events if event.change == change]
            views.setdefault(View(container.name, change), cells)
    found = {}
    for view, cells in views.items():
        order = list(dict.fromkeys(filter(maze.is_open, cells)))
        if order and order[0] in (maze.start, maze.goal):
            found[view] = order
    return found


def first_stray(order: list[Cell], maze: Maze) -> Stray | None:
    """Where an order stops being depth first, or None if it is."""
    route, visited = order[:1], set(order[:1])
    for cell in order[1:]:
        while len(route) > 1 and visited.issuperset(maze.neighbors(route[-1])):
            route.pop()
        if cell not in maze.neighbors(route[-1]):
            return Stray(cell, route[-1])
        route.append(cell)
        visited.add(cell)
    return None
