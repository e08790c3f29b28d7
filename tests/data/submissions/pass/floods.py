# task: reachable
import numpy as np
def answer(maze):
    wet = np.zeros(maze.grid.shape, bool)
    todo = [maze.start]
    while todo:
        cell = todo.pop()
        wet[cell] = True
        todo += [near for near in maze.neighbors(cell) if not wet[near]]
    return wet[maze.goal]
