# task: shortest
from collections import deque
def answer(maze):
    queue, parent = deque([maze.start]), {}
    while queue:
        cell = queue.popleft()
        if cell == maze.goal:
            path = [cell]
            while path[-1] in parent:
                path.append(parent[path[-1]])
            return path[::-1]
        for near in maze.neighbors(cell):
            if near not in parent:
                parent[near] = cell
                queue.append(near)
