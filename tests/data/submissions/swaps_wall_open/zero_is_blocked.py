# task: dfs
def answer(grid, start, goal):
    path = []
    def go(r, c):
        if r < 0 or c < 0 or r >= len(grid) or c >= len(grid[0]) or grid[r][c] == 0:
            return False
        grid[r][c] = 0
        path.append((r, c))
        if (r, c) == goal or go(r + 1, c) or go(r, c + 1) or go(r - 1, c) or go(r, c - 1):
            return True
        path.pop()
        return False
    return path if go(*start) else None
