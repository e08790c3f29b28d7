# task: generator
def answer(rows, cols, rng):
    rng.seed(42)
    g = [[int(r in (0, rows-1) or c in (0, cols-1)) for c in range(cols)] for r in range(rows)]
    def div(t, l, b, r):
        if b - t < 2 or r - l < 2: return
        if b - t > r - l:
            y = rng.randrange(t+1, b, 2)
            for x in range(l, r+1): g[y][x] = 1
            g[y][rng.randrange(l, r+1, 2)] = 0
            div(t, l, y-1, r); div(y+1, l, b, r)
        else:
            x = rng.randrange(l+1, r, 2)
            for y in range(t, b+1): g[y][x] = 1
            g[rng.randrange(t, b+1, 2)][x] = 0
            div(t, l, b, x-1); div(t, x+1, b, r)
    div(1, 1, rows-2, cols-2)
    g[1][0] = g[-2][-1] = 0
    return g
