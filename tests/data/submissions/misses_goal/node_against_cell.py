# task: shortest
class Node:
    def __init__(self, cell, parent):
        self.cell, self.parent = cell, parent
def answer(maze):
    line, seen = [Node(maze.start, None)], {maze.start}
    while line:
        node = line.pop(0)
        if node == maze.goal:
            path = []
            while node:
                path.insert(0, node.cell)
                node = node.parent
            return path
        for near in maze.neighbors(node.cell):
            if near not in seen:
                seen.add(near)
                line.append(Node(near, node))
    raise ValueError("no path")
