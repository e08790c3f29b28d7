# task: dfs
def explore(maze, path, seen):
    if path[-1] == maze.goal:
        return path
    for near in maze.neighbors(path[-1]):
        if near not in seen:
            seen.add(near)
            found = explore(maze, path + [near], seen)
            if found:
                return found
def answer(maze):
    return explore(maze, [maze.start], set())
