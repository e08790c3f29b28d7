# task: dfs
from collections import deque
def answer(maze):
    queue, reached = deque([maze.start]), {maze.start}
    while queue:
        for near in maze.neighbors(queue.popleft()):
            if near not in reached:
                reached.add(near)
                queue.append(near)
    if maze.goal not in reached:
        return None
    stack = [maze.start]
    while stack[-1] != maze.goal:
        reached.discard(stack[-1])
        left = [n for n in maze.neighbors(stack[-1]) if n in reached]
        stack.append(left[0]) if left else stack.pop()
    return stack
