"""Dead-end filling, which looks at the whole map and never walks."""

from collections import deque
from collections.abc import Iterable

from .bfs import bfs
from .search import GoalTest, Neighbors, Node, Search, route_of


def dead_end_filling(
    start: Node, is_goal: GoalTest[Node], neighbors: Neighbors[Node], cells: Iterable[Node]
) -> Search[Node]:
    """Fill in dead ends until none is left. Only routes and loops survive."""
    filled: set[Node] = set()

    def ways_out(cell: Node) -> list[Node]:
        return [neighbor for neighbor in neighbors(cell) if neighbor not in filled]

    def may_be_filled(cell: Node) -> bool:
        return cell != start and not is_goal(cell)

    yield "keep", start
    queue: deque[Node] = deque()
    for cell in cells:
        if may_be_filled(cell) and len(neighbors(cell)) <= 1:
            queue.append(cell)
            yield "enqueue", cell
    while queue:
        cell = queue.popleft()
        filled.add(cell)
        yield "fill", cell
        for neighbor in ways_out(cell):
            if may_be_filled(neighbor) and len(ways_out(neighbor)) == 1:
                queue.append(neighbor)
                yield "enqueue neighbor", neighbor
    return route_of(bfs(start, is_goal, ways_out))
