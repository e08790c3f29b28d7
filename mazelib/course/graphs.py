"""A different graph for each student to color by hand, all equally hard."""

from itertools import combinations

from ..core.generators.chance import Chance
from .personal import plain_id

# These numbers must never change, or every student's graph would.
VERTICES, EDGES, COLORS, UNDOS = 8, 12, 3, 5

Graph = dict[int, list[int]]


def student_graph(student_id: str | int, key: str) -> Graph:
    """Return a student's own graph, with 8 vertices and 12 edges, the same on every machine.

    Backtracking that takes the vertices in order gives it three colors after five undos.

    >>> student_graph("ada", "autumn") == student_graph(" Ada", "autumn")
    True
    """
    chance = Chance(f"{key}\n{plain_id(student_id)}")
    while True:
        graph = _random_graph(chance)
        undone: list[int] = []
        is_colored = _color(graph, [], undone)
        # With a vertex that is undone twice, the search gets stuck more than once.
        is_standard = len(undone) == UNDOS and len(set(undone)) < UNDOS
        if is_colored and is_standard and all(graph.values()):
            return graph


def numbered_graph(student_id: str | int, key: str) -> Graph:
    """Return the student's own graph, with eight of the numbers from 10 to 99 as its vertices.

    With the vertices 0 to 7, two students would often have the same answer to a question.

    >>> list(numbered_graph("ada", "autumn")) == list(numbered_graph("bo", "autumn"))
    False
    """
    chance, unused = Chance(f"numbers\n{key}\n{plain_id(student_id)}"), list(range(10, 100))
    numbers = sorted(chance.take(unused) for _ in range(VERTICES))
    graph = student_graph(student_id, key)
    return {numbers[vertex]: [numbers[neighbor] for neighbor in graph[vertex]] for vertex in graph}


def _random_graph(chance: Chance) -> Graph:
    pairs = list(combinations(range(VERTICES), 2))
    graph: Graph = {vertex: [] for vertex in range(VERTICES)}
    for vertex, other in sorted(chance.take(pairs) for _ in range(EDGES)):
        graph[vertex].append(other)
        graph[other].append(vertex)
    return graph


def _color(graph: Graph, chosen: list[int], undone: list[int]) -> bool:
    """Color the vertices after those in `chosen`, and return whether that worked.

    The vertex of each undo is added to `undone`.
    """
    vertex = len(chosen)
    if vertex == len(graph):
        return True
    for color in range(COLORS):
        if all(chosen[neighbor] != color for neighbor in graph[vertex] if neighbor < vertex):
            chosen.append(color)
            if _color(graph, chosen, undone):
                return True
            chosen.pop()
            undone.append(vertex)
    return False
