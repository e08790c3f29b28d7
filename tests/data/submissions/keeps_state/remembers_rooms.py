# task: generator
import numpy as np
dug = set()
def answer(rows, cols, rng):
    grid = np.ones((rows, cols), bool)
    def dig(i, j):
        dug.add((i, j))
        grid[2 * i + 1, 2 * j + 1] = False
        for a, b in rng.sample([(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)], 4):
            if 0 <= a < rows // 2 and 0 <= b < cols // 2 and (a, b) not in dug:
                grid[i + a + 1, j + b + 1] = False
                dig(a, b)
    dig(0, 0)
    grid[0, 1] = grid[-1, -2] = False
    return grid
