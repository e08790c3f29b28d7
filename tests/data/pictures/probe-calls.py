pond = [list("#####"), list("#   #"), list("# # #"), list("#   #"), list("#####")]


def freeze(r, c):
    if pond[r][c] == " ":
        pond[r][c] = "i"
        for a, b in (r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1):
            freeze(a, b)


freeze(1, 1)
print(*map("".join, pond), sep="\n")
