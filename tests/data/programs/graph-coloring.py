# An adjacency matrix. `v` and `m` are no cell.
G = [[0, 1, 1, 1], [1, 0, 1, 0], [1, 1, 0, 1], [1, 0, 1, 0]]


def col(v, m, c):
    if v == 4:
        return True
    for k in range(1, m + 1):
        if all(not (G[v][i] and c[i] == k) for i in range(4)):
            c[v] = k
            if col(v + 1, m, c):
                return True
            c[v] = 0


col(0, 3, [0] * 4)
