"""Breadth-first search, with a queue: the first cell in is the first one out.

Each `yield` hands one step to the player, and then the search carries on from that line.
A `deque` makes a good queue: `append` adds at the back, and `popleft` takes from the front.
To "enqueue" is to add, and to "dequeue" is to take.
Types follow `:` and `->`, and you can skip them: read `name: type = value` as `name = value`.
"""

from collections import deque

from .search import GoalTest, Neighbors, Node, Search, follow_back


def bfs(start: Node, is_goal: GoalTest[Node], neighbors: Neighbors[Node]) -> Search[Node]:
    """Visit the cells in order of their distance from the start, so the route is a shortest one."""
    queue = deque([(start, 0)])  # each cell, with its distance for the player to show
    came_from: dict[Node, Node | None] = {start: None}  # its keys are the visited cells
    yield "enqueue", start, 0
    while queue:
        cell, distance = queue.popleft()  # the one that has waited longest
        yield "dequeue", cell, distance
        if is_goal(cell):
            return follow_back(came_from, cell)  # from each cell to the one that it came from
        for neighbor in neighbors(cell):
            if neighbor not in came_from:
                came_from[neighbor] = cell
                queue.append((neighbor, distance + 1))
                yield "enqueue", neighbor, distance + 1
    return None
