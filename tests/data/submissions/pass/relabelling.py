# task: generator
def answer(rows, cols, rng):
    grid = [[1 - r % 2 * (c % 2) for c in range(cols)] for r in range(rows)]
    label = {(r, c): (r, c) for r in range(1, rows, 2) for c in range(1, cols, 2)}
    pairs = [(p, q) for p in label for q in [(p[0] + 2, p[1]), (p[0], p[1] + 2)] if q in label]
    rng.shuffle(pairs)
    for p, q in pairs:
        old, new = label[p], label[q]
        if old != new:
            grid[(p[0] + q[0]) // 2][(p[1] + q[1]) // 2] = 0
            for room in label:
                if label[room] == old:
                    label[room] = new
    return grid
