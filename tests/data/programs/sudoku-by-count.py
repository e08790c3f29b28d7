# A Sudoku whose calls take two counters, which are no cell.
b = [[0, 0, 0, 4], [0, 0, 0, 0], [0, 0, 3, 0], [1, 0, 0, 2]]
E = [(r, c) for r in range(4) for c in range(4) if not b[r][c]]


def s(k, depth):
    if k == len(E):
        return True
    r, c = E[k]
    for d in 1, 2, 3, 4:
        if all(d != b[r][i] and d != b[i][c] for i in range(4)):
            b[r][c] = d
            if s(k + 1, depth + 1):
                return True
    b[r][c] = 0


s(0, 0)
