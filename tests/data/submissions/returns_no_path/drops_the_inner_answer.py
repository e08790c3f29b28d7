# task: reachable
def answer(grid, start, goal):
    def go(r, c):
        if not (0 <= r < len(grid) and 0 <= c < len(grid[0])) or grid[r][c]:
            return False
        if (r, c) == goal:
            return True
        grid[r][c] = 2
        for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            go(a, b)
        return False

    return go(*start)
