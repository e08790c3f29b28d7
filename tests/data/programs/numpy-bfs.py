# Breadth-first search on a NumPy array, with a second array of distances.
from collections import deque

import numpy as np

world = np.array([[0, 0, 1, 0, 0], [1, 0, 1, 0, 1], [0, 0, 0, 0, 0], [0, 1, 1, 1, 0]])
steps = np.full(world.shape, -1)
steps[0, 0] = 0
queue = deque([(0, 0)])
while queue:
    here = queue.popleft()
    for move in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
        there = (here[0] + move[0], here[1] + move[1])
        if min(there) < 0 or there[0] >= 4 or there[1] >= 5:
            continue
        if world[there] == 0 and steps[there] < 0:
            steps[there] = steps[here] + 1
            queue.append(there)
print(steps)
