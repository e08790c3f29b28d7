# task: shortest
from collections import deque
def answer(grid, start, goal):
    if start == goal:
        return []
    queue, came = deque([start]), {start: None}
    while queue:
        r, c = queue.popleft()
        if (r, c) == goal:
            path, at = [], goal
            while at is not None:
                path.append(at)
                at = came[at]
            path.reverse()
            return path
        for n in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:
            if 0 <= n[0] < len(grid) and 0 <= n[1] < len(grid[0]) and not grid[n[0]][n[1]]:
                if n not in came:
                    came[n] = (r, c)
                    queue.append(n)
    return None
