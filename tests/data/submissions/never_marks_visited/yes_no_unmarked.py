# task: reachable
def answer(maze):
    todo = [maze.start]
    while todo:
        cell = todo.pop(0)
        if cell == maze.goal:
            return True
        todo.extend(maze.neighbors(cell))
    return False
