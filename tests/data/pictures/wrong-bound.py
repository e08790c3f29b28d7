lakes = [list("ww..."), list("ww..w"), list("....w"), list("..www")]


def drain(r, c):
    if r < 0 or c <= 0 or r >= 4 or c >= 5 or lakes[r][c] != "w":
        return
    lakes[r][c] = "."
    for near in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:
        drain(*near)


count = 0
for r in range(4):
    for c in range(5):
        if lakes[r][c] == "w":
            count += 1
            drain(r, c)
print(count)
