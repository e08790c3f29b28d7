# task: generator
def answer(rows, cols, rng):
    rows, cols = cols, rows
    grid = [[1] * cols for _ in range(rows)]
    grid[1][1] = 0
    stack = [(1, 1)]
    while stack:
        r, c = stack[-1]
        near = [(r - 2, c), (r + 2, c), (r, c - 2), (r, c + 2)]
        near = [(a, b) for a, b in near if 0 < a < rows - 1 and 0 < b < cols - 1 and grid[a][b]]
        if near:
            a, b = rng.choice(near)
            grid[(r + a) // 2][(c + b) // 2] = 0
            grid[a][b] = 0
            stack.append((a, b))
        else:
            stack.pop()
    return grid
