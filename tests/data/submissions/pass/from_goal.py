# task: dfs
import numpy as np
def answer(maze):
    seen = np.array(maze.grid, dtype=bool)
    stack = [np.array(maze.goal)]
    while stack:
        seen[tuple(stack[-1])] = True
        if tuple(stack[-1]) == maze.start:
            return np.array(stack[::-1])
        for step in np.array([[0, 1], [1, 0], [-1, 0], [0, -1]]):
            ahead = stack[-1] + step
            if maze.in_bounds(ahead) and not seen[tuple(ahead)]:
                stack.append(ahead)
                break
        else:
            stack.pop()
