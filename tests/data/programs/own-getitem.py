# A class that does its own indexing, so the order of coordinates cannot be seen.
class M:
    def __init__(s):
        s._g = [[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 0, 1, 0, 1], [1, 1, 1, 1, 1]]

    def __getitem__(s, i):
        return s._g[i]


m = M()


def go(r, c):
    if m[r][c]:
        return False
    m[r][c] = 2
    return (r, c) == (2, 3) or go(r + 1, c) or go(r, c + 1)


go(1, 1)
