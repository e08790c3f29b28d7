# Every route, with the cell as one argument and the maze read from text with marks in it.
TEXT = """
S..#
.#..
...E
"""
field = [list(line) for line in TEXT.split()]


def is_free(cell):
    r, c = cell
    return 0 <= r < len(field) and 0 <= c < len(field[r]) and field[r][c] in ".E"


def routes(cell, so_far):
    r, c = cell
    if field[r][c] == "E":
        print(so_far)
        return 1
    before, field[r][c] = field[r][c], "*"
    total = 0
    for way, near in {"D": (r + 1, c), "R": (r, c + 1), "U": (r - 1, c)}.items():
        if is_free(near):
            total += routes(near, so_far + way)
    field[r][c] = before
    return total


print(routes((0, 0), ""))
