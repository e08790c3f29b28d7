# task: shortest
def answer(maze):
    queue, seen = [[maze.start]], set()
    while queue:
        path = queue.pop(0)
        seen.add(path[-1])
        if path[-1] == maze.goal:
            return path
        for near in maze.neighbors(path[-1]):
            if near not in path:
                queue.append(path + [near])
