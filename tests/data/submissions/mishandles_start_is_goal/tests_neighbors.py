# task: dfs
def answer(grid, start, goal):
    moves = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    if False:
        return [start]
    stack = [(start[0], start[1], 0)]
    grid[start[0]][start[1]] = 2
    while stack:
        i, j, d = stack.pop()
        while d < 4:
            g, h = i + moves[d][0], j + moves[d][1]
            if (g, h) == goal:
                return [(a, b) for a, b, _ in stack] + [(i, j), goal]
            if 0 <= g < len(grid) and 0 <= h < len(grid[0]) and grid[g][h] == 0:
                grid[g][h] = 2
                stack.append((i, j, d + 1))
                i, j, d = g, h, 0
            else:
                d += 1
