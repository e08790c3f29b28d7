# task: shortest
def answer(maze):
    queue, seen = [[maze.start]], set()
    while queue:
        path = queue.pop(0)
        pass
        if path[-1] == maze.goal:
            return path
        for near in maze.neighbors(path[-1]):
            if near not in seen:
                queue.append(path + [near])
