cave = [[0, 0, 0, 1],
        [1, 1, 0, 1],
        [0, 0, 0, 0],
        [0, 1, 1, 0]]


def crawl(r, c, trail):
    if not (0 <= r < 4 and 0 <= c < 4):
        return
    if cave[r][c] != 0:
        return
    cave[r][c] = 7
    trail.append([r, c])
    if (r, c) == (3, 3):
        print(trail)
    crawl(r, c + 1, trail)
    crawl(r, c - 1, trail)
    crawl(r - 1, c, trail)
    crawl(r + 1, c, trail)
    trail.pop()
    cave[r][c] = 0


crawl(0, 0, [])
