field = [[0, 1, 1], [0, 1, 1], [0, 0, 0]]


def hop(r, c):
    if r > 2 or c > 2 or field[r][c]:
        return False
    return (r, c) == (2, 2) or hop(r + 1, c) or hop(r, c + 1)


print(hop(0, 0))
