# A generator that counts in rooms, as (x, y).
import random

W, H = 4, 3
m = [[1] * (2 * W + 1) for _ in range(2 * H + 1)]
vis = [[0] * W for _ in range(H)]


def walk(x, y):
    vis[y][x] = 1
    m[2 * y + 1][2 * x + 1] = 0
    d = [(x - 1, y), (x, y + 1), (x + 1, y), (x, y - 1)]
    random.shuffle(d)
    for a, b in d:
        if 0 <= a < W and 0 <= b < H and not vis[b][a]:
            m[y + b + 1][x + a + 1] = 0
            walk(a, b)


walk(0, 0)
