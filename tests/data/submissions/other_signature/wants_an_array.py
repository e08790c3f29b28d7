# task: shortest
import numpy as np
def answer(maze):
    height, width = maze.shape
    far = np.full((height, width), -1)
    far[0, 0] = 0
    line = [(0, 0)]
    for r, c in line:
        for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            if 0 <= a < height and 0 <= b < width and maze[a, b] == 0 and far[a, b] < 0:
                far[a, b] = far[r, c] + 1
                line.append((a, b))
    return far[-1, -1]
