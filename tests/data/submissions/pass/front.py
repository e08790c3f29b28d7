# task: dfs
def answer(maze):
    fringe, seen = [[maze.start]], []
    while fringe:
        path = fringe.pop(0)
        if path[-1] == maze.goal:
            return tuple(path)
        if path[-1] not in seen:
            seen.append(path[-1])
            fringe = [path + [n] for n in maze.neighbors(path[-1])] + fringe
