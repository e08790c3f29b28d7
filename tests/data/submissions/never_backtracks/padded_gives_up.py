# task: dfs
def answer(grid, start, goal):
    w = len(grid[0]) + 2
    g = [[1] * w] + [[1] + r + [1] for r in grid] + [[1] * w]
    s = [(start[0] + 1, start[1] + 1)]
    while s:
        r, c = s[-1]; g[r][c] = 2
        if (r - 1, c - 1) == goal: return [(a - 1, b - 1) for a, b in s]
        if g[r][c+1] == 0: s.append((r, c+1))
        elif g[r+1][c] == 0: s.append((r+1, c))
        elif g[r][c-1] == 0: s.append((r, c-1))
        elif g[r-1][c] == 0: s.append((r-1, c))
        else: break
