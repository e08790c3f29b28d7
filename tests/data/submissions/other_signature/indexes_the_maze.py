# task: path
def answer(maze):
    todo, seen = [[maze.start]], set()
    while todo:
        path = todo.pop()
        r, c = path[-1]
        if (r, c) == maze.goal:
            return path
        seen.add((r, c))
        for a, b in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if maze.in_bounds((a, b)) and maze[a][b] == 0 and (a, b) not in seen:
                todo.append(path + [(a, b)])
