# task: dfs
from random import shuffle
import time
def answer(maze):
    stack, seen = [(maze.start, (maze.start,))], set()
    while stack:
        cell, path = stack.pop()
        time.sleep(0.1)
        print("at", cell)
        if cell == maze.goal:
            return path
        if cell not in seen:
            seen.add(cell)
            around = maze.neighbors(cell)
            shuffle(around)
            for near in around:
                if near not in seen:
                    stack.append((near, path + (near,)))
