import random

been = [[1] * 6] + [[1, 0, 0, 0, 0, 1] for _ in range(3)] + [[1] * 6]
east = [["|"] * 6 for _ in range(5)]
south = [["_"] * 6 for _ in range(5)]


def tunnel(r, c):
    been[r][c] = 1
    for a, b in random.sample([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)], 4):
        if been[a][b] == 0:
            if a == r:
                east[r][min(b, c)] = " "
            else:
                south[min(a, r)][c] = " "
            tunnel(a, b)


tunnel(1, 1)
for floors, sides in zip(south[1:4], east[1:4]):
    print("|" + "".join(f + s for f, s in zip(floors[1:5], sides[1:5])))
