square = [[1, 2, 3], [0, 0, 0], [0, 0, 0]]


def extend(place):
    if place == 9:
        print(square)
        return
    r, c = divmod(place, 3)
    for symbol in 1, 2, 3:
        if symbol not in square[r] and symbol not in [line[c] for line in square]:
            square[r][c] = symbol
            extend(place + 1)
            square[r][c] = 0


extend(3)
