"""The order in which a search explored a maze."""

from typing import NamedTuple

from ..core.maze import Cell, Maze
from ..trace.narration import ENTERS, LEAVES
from ..watching.interpret.observation import Observation


class OrderSource(NamedTuple):
    """A source of the order in which cells were explored: a container's pushes, or its pops."""

    container: str
    change: int  # ENTERS or LEAVES


class Violation(NamedTuple):
    """A cell that no depth-first search could take next, and the cell that was left unfinished."""

    cell: Cell
    unfinished: Cell


def orders(seen: Observation, maze: Maze) -> dict[OrderSource, list[Cell]]:
    """Return the order in which the run explored the open cells, according to each source."""
    sources = {OrderSource("neighbors()", ENTERS): seen.asked}
    for container in seen.containers:
        for change in (ENTERS, LEAVES):
            cells = [event.cell for event in container.events if event.change == change]
            sources.setdefault(OrderSource(container.name, change), cells)
    found = {}
    for source, cells in sources.items():
        order = list(dict.fromkeys(filter(maze.is_open, cells)))
        if order and order[0] in (maze.start, maze.goal):
            found[source] = order
    return found


def first_violation(order: list[Cell], maze: Maze) -> Violation | None:
    """Return where an order stops being depth first, or None if it is."""
    route, visited = order[:1], set(order[:1])
    for cell in order[1:]:
        while len(route) > 1 and visited.issuperset(maze.neighbors(route[-1])):
            route.pop()
        if cell not in maze.neighbors(route[-1]):
            return Violation(cell, route[-1])
        route.append(cell)
        visited.add(cell)
    return None
