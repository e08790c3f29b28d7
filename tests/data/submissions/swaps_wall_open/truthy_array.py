# task: shortest
def answer(maze):
    line, seen = [[maze.start]], {maze.start}
    for path in line:
        r, c = path[-1]
        if (r, c) == maze.goal:
            return path
        for near in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if maze.in_bounds(near) and maze.grid[near] and near not in seen:
                seen.add(near)
                line.append(path + [near])
