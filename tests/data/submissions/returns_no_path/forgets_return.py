# task: dfs
def answer(grid, start, goal):
    seen = [[False] * len(grid[0]) for _ in grid]
    path = []
    def go(r, c):
        if r < 0 or c < 0 or r >= len(grid) or c >= len(grid[0]):
            return False
        if grid[r][c] == 1 or seen[r][c]:
            return False
        seen[r][c] = True
        path.append((r, c))
        if (r, c) == goal:
            return True
        if go(r + 1, c) or go(r, c + 1) or go(r - 1, c) or go(r, c - 1):
            return True
        path.pop()
        return False
    go(*start)
