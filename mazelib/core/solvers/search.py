"""What the searches share: the types of their parameters, and reading a route.

The types change nothing in how a search runs. You can skip to `follow_back`.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

Node = TypeVar("Node")  # a cell of a maze, or a node of any other graph

GoalTest = Callable[[Node], bool]
Neighbors = Callable[[Node], list[Node]]
Guess = Callable[[Node], int]  # the moves to a goal, if there were no walls

# A step is (what happened, to which cell). A number, such as a distance, may follow those two.
Step = tuple[str, Node] | tuple[str, Node, int]
Search = Generator[Step[Node], None, list[Node] | None]  # yields steps, and returns a route


def follow_back(came_from: dict[Node, Node | None], goal: Node) -> list[Node]:
    """The route from the start, which came from None, to `goal`.

    >>> follow_back({"a": None, "b": "a", "c": "b"}, "c")
    ['a', 'b', 'c']
    """
    route = []
    cell: Node | None = goal
    while cell is not None:
        route.append(cell)
        cell = came_from[cell]
    route.reverse()
    return route


def route_of(search: Search[Node]) -> list[Node] | None:
    """Run a search to its end, and return its route without keeping its steps."""
    while True:
        try:
            next(search)
        except StopIteration as end:
            return end.value
