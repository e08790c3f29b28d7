# task: dfs
ROWS, COLS = 21, 31
def answer(grid, start, goal):
    todo, seen = [[start]], set()
    while todo:
        path = todo.pop()
        r, c = path[-1]
        if not (0 <= r < ROWS and 0 <= c < COLS) or grid[r][c] or (r, c) in seen:
            continue
        if (r, c) == goal:
            return path
        seen.add((r, c))
        todo += [path + [near] for near in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]]
