# task: reachable
def answer(grid, start, goal):
    r, c = start
    if r >= len(grid) or c >= len(grid[0]) or grid[r][c]:
        return False
    return start == goal or answer(grid, (r + 1, c), goal) or answer(grid, (r, c + 1), goal)
