# task: reachable
def answer(grid, start, goal):
    rows, cols = len(grid), len(grid[0])
    seen = [[False] * cols] * rows
    seen[start[0]][start[1]] = True
    todo = [start]
    while todo:
        r, c = todo.pop()
        if (r, c) == goal:
            return True
        for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            if 0 <= a < rows and 0 <= b < cols and grid[a][b] == 0 and not seen[a][b]:
                seen[a][b] = True
                todo.append((a, b))
    return False
