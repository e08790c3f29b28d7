# task: dfs
from collections import deque
def answer(maze):
    queue, seen = deque([maze.start]), {maze.start}
    while queue and queue[0] != maze.goal:
        fresh = [n for n in maze.neighbors(queue[0]) if n not in seen]
        if fresh:
            seen.add(fresh[0])
            queue.appendleft(fresh[0])
        else:
            queue.popleft()
    return reversed(queue)
