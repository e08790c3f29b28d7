# task: dfs
def answer(maze, x, y):
    if y < 0 or x < 0 or y >= len(maze) or x >= len(maze[0]) or maze[y][x]:
        return None
    if (y, x) == (len(maze) - 1, len(maze[0]) - 1):
        return [(y, x)]
    maze[y][x] = 2
    for dx, dy in (1, 0), (0, 1), (-1, 0), (0, -1):
        rest = answer(maze, x + dx, y + dy)
        if rest:
            return [(y, x)] + rest
