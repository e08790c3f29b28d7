# task: dfs
WALL, PATH, TRIED = 0, 1, 2
def answer(grid, start, goal):
    if grid[start[0]][start[1]] == WALL:
        raise ValueError("the start is a wall")
    stack = [start]
    while stack and stack[-1] != goal:
        r, c = stack[-1]
        grid[r][c] = TRIED
        for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
            if 0 <= a < len(grid) and 0 <= b < len(grid[0]) and grid[a][b] == PATH:
                stack.append((a, b))
                break
        else:
            stack.pop()
    return stack
