# task: dfs
from dataclasses import dataclass
from queue import LifoQueue
@dataclass
class Node:
    row: int
    col: int
    parent: object = None
class Solver:
    explored = set()
    def __init__(self, maze):
        self.maze, self.frontier = maze, LifoQueue()
    def solve(self):
        self.frontier.put(Node(*self.maze.start))
        while not self.frontier.empty():
            node = self.frontier.get()
            here = (node.row, node.col)
            if here == self.maze.goal:
                return self.unwind(node)
            if here not in self.explored:
                self.explored.add(here)
                for row, col in self.maze.neighbors(here):
                    self.frontier.put(Node(row, col, node))
    def unwind(self, node):
        return (self.unwind(node.parent) if node.parent else []) + [(node.row, node.col)]
def answer(maze):
    return Solver(maze).solve()
