# task: dfs
def answer(grid, start, goal):
    def go(r, c):
        if not (0 <= r < len(grid) and 0 <= c < len(grid[0])) or grid[r][c]:
            return None
        if [r, c] == goal:
            return [(r, c)]
        grid[r][c] = 2
        rest = go(r + 1, c) or go(r - 1, c) or go(r, c + 1) or go(r, c - 1)
        return rest and [(r, c)] + rest
    return go(*start)
