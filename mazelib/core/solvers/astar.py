"""A* search: greedy search that also counts the moves made so far."""

from heapq import heappop, heappush
from itertools import count

from .search import GoalTest, Guess, Neighbors, Node, Search, follow_back


def astar(
    start: Node, is_goal: GoalTest[Node], neighbors: Neighbors[Node], guess: Guess[Node]
) -> Search[Node]:
    """Always go on from the cell whose whole route looks shortest."""
    tiebreak = count(0, -1)  # 0, -1, -2 and so on: of equal priorities, the newest is lowest
    heap = [(guess(start), next(tiebreak), start)]
    came_from: dict[Node, Node | None] = {start: None}
    cost = {start: 0}  # the fewest moves found so far, from the start to each cell
    yield "heappush", start, guess(start)
    while heap:
        priority, _, cell = heappop(heap)
        if priority > cost[cell] + guess(cell):  # a shorter way to it was found since
            yield "discard", cell, priority
            continue
        yield "heappop", cell, priority
        if is_goal(cell):
            return follow_back(came_from, cell)
        new_cost = cost[cell] + 1
        for neighbor in neighbors(cell):
            if neighbor not in cost or new_cost < cost[neighbor]:
                cost[neighbor] = new_cost
                came_from[neighbor] = cell
                priority = new_cost + guess(neighbor)
                heappush(heap, (priority, next(tiebreak), neighbor))
                yield "heappush", neighbor, priority
    return None
