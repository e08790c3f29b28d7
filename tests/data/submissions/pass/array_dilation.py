# task: reachable
import numpy as np
def answer(maze):
    wet = np.zeros((maze.rows + 2, maze.cols + 2), bool)
    wet[maze.start[0] + 1, maze.start[1] + 1] = True
    for _ in range(maze.grid.size):
        wet[1:-1, 1:-1] |= (wet[2:, 1:-1] | wet[:-2, 1:-1] | wet[1:-1, 2:] | wet[1:-1, :-2]) & (maze.grid == 0)
    return int(wet[maze.goal[0] + 1, maze.goal[1] + 1])
