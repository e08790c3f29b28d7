# task: generator
def answer(rows, cols, rng):
    grid = [[1] * cols for _ in range(rows)]
    walls = [(1, 1)]
    while walls:
        r, c = walls.pop(rng.randrange(len(walls)))
        around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        if grid[r][c] and sum(grid[a][b] == 0 for a, b in around) <= 1:
            grid[r][c] = 0
            walls += [(a, b) for a, b in around if 0 < a < rows - 1 and 0 < b < cols - 1]
    return grid
