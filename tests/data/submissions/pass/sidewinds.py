# task: generator
def answer(rows, cols, rng):
    grid = [bytearray([1] * cols) for _ in range(rows)]
    for r in range(1, rows, 2):
        run = []
        for c in range(1, cols, 2):
            grid[r][c] = 0
            run.append(c)
            if c < cols - 2 and (r == 1 or rng.random() < 0.5):
                grid[r][c + 1] = 0
            elif r > 1:
                grid[r - 1][rng.choice(run)] = 0
                run = []
    return [list(row) for row in grid]
