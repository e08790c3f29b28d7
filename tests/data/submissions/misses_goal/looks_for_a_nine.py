# task: reachable
def answer(grid, start, goal):
    todo = [start]
    while todo:
        r, c = todo.pop()
        if grid[r][c] == 9:
            return True
        grid[r][c] = 2
        for a, b in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= a < len(grid) and 0 <= b < len(grid[0]) and grid[a][b] in (0, 9):
                todo.append((a, b))
    return False
