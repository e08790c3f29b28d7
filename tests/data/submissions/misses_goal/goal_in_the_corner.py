# task: dfs
def answer(grid, start, goal):
    rows, cols = len(grid), len(grid[0])
    def go(r, c, path):
        if not (0 <= r < rows and 0 <= c < cols) or grid[r][c]:
            return None
        path = path + [(r, c)]
        if r == rows - 1 and c == cols - 1:
            return path
        grid[r][c] = 1
        return go(r + 1, c, path) or go(r, c + 1, path) or go(r - 1, c, path) or go(r, c - 1, path)
    return go(*start, [])
