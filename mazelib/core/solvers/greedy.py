"""Greedy best-first search, with a heap: the lowest priority is the first one out."""

from heapq import heappop, heappush
from itertools import count

from .search import GoalTest, Guess, Neighbors, Node, Search, follow_back


def greedy(
    start: Node, is_goal: GoalTest[Node], neighbors: Neighbors[Node], guess: Guess[Node]
) -> Search[Node]:
    """Always go on from the cell that looks nearest to a goal."""
    tiebreak = count(0, -1)  # 0, -1, -2 and so on: of equal priorities, the newest is lowest
    heap = [(guess(start), next(tiebreak), start)]
    came_from: dict[Node, Node | None] = {start: None}
    yield "heappush", start, guess(start)
    while heap:
        priority, _, cell = heappop(heap)
        yield "heappop", cell, priority
        if is_goal(cell):
            return follow_back(came_from, cell)
        for neighbor in neighbors(cell):
            if neighbor not in came_from:
                came_from[neighbor] = cell
                heappush(heap, (guess(neighbor), next(tiebreak), neighbor))
                yield "heappush", neighbor, guess(neighbor)
    return None
