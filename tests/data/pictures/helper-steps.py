hall = [list("  # "), list("#   "), list("## #"), list("#   ")]


def draw():
    for line in hall:
        for mark in line:
            print(mark, end="")
        print()


feet = [(0, 0)]
while feet:
    r, c = feet.pop()
    hall[r][c] = "v"
    draw()
    draw()
    feet += [(a, b) for a, b in ((r + 1, c), (r, c + 1)) if a < 4 and b < 4 and hall[a][b] == " "]
