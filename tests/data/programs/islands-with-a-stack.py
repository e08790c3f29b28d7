# A new stack for each island. It pushes first and tests after the pop.
def count(sea):
    islands = 0
    for r in range(len(sea)):
        for c in range(len(sea[r])):
            if sea[r][c] == "1":
                islands += 1
                todo = [(r, c)]
                while todo:
                    a, b = todo.pop()
                    if 0 <= a < len(sea) and 0 <= b < len(sea[0]) and sea[a][b] == "1":
                        sea[a][b] = "0"
                        todo.extend([(a + 1, b), (a - 1, b), (a, b + 1), (a, b - 1)])
    return islands


print(count([list("11000"), list("10011"), list("00100"), list("00101")]))
