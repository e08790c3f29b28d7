# task: dfs
from mazelib import Stack
def answer(maze):
    stack, visited = Stack(), set()
    stack.push(maze.start)
    visited.add(maze.start)
    while not stack.is_empty():
        top = stack.peek()
        if top == maze.goal:
            return list(stack)
        for near in maze.neighbors(top):
            if near not in visited:
                visted.add(near)
                stack.push(near)
                break
        else:
            stack.pop()
    return None
