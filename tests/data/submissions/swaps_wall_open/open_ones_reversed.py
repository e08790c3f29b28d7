# task: path
def answer(grid, start, goal):
    def go(r, c):
        if not (0 <= r < len(grid) and 0 <= c < len(grid[0])) or grid[r][c] != 1:
            return None
        grid[r][c] = 2
        if (r, c) == goal:
            return [goal]
        rest = go(r + 1, c) or go(r, c + 1) or go(r - 1, c) or go(r, c - 1)
        return rest and rest + [(r, c)]
    return go(*start)
