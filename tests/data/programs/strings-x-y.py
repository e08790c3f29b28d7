# A list of strings, whose rows are rebuilt by slicing. Cells are (x, y).
level = ["#########", "#S..#...#", "#.#.#.#.#", "#.#...#E#", "#########"]


def put(x, y, letter):
    level[y] = level[y][:x] + letter + level[y][x + 1 :]


def walk(x, y):
    if level[y][x] == "E":
        return True
    if level[y][x] in "#o-":
        return False
    put(x, y, "o")
    if walk(x, y + 1) or walk(x + 1, y) or walk(x, y - 1) or walk(x - 1, y):
        return True
    put(x, y, "-")
    return False


walk(1, 1)
print("\n".join(level))
