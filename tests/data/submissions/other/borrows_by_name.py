# task: shortest
from mazelib import Maze, solve as mine
def answer(grid, start, goal):
    return mine(Maze(grid, start, goal), "bfs").path
