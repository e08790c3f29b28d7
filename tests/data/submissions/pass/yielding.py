# task: dfs
def paths(maze, path, seen):
    seen.add(path[-1])
    if path[-1] == maze.goal:
        yield path
    for near in maze.neighbors(path[-1]):
        if near not in seen:
            yield from paths(maze, path + [near], seen)
def answer(maze):
    return next(paths(maze, [maze.start], set()), None)
