# The textbook form: each entry is [row, col, direction], and is changed where it lies.
mg = [
    [1, 1, 1, 1, 1, 1],
    [1, 0, 0, 0, 1, 1],
    [1, 0, 1, 0, 0, 1],
    [1, 0, 0, 1, 0, 1],
    [1, 1, 0, 1, 0, 1],
    [1, 1, 1, 1, 1, 1],
]
dx, dy = [-1, 0, 1, 0], [0, -1, 0, 1]


def path(xi, yi, xe, ye):
    st = [[xi, yi, -1]]
    mg[xi][yi] = -1
    while len(st) > 0:
        i, j, di = st[-1]
        if (i, j) == (xe, ye):
            return [(a, b) for a, b, _ in st]
        find = False
        while di < 3 and not find:
            di += 1
            find = mg[i + dx[di]][j + dy[di]] == 0
        if find:
            st[-1][2] = di
            st.append([i + dx[di], j + dy[di], -1])
            mg[i + dx[di]][j + dy[di]] = -1
        else:
            mg[i][j] = 0
            st.pop()


print(path(1, 1, 4, 4))
