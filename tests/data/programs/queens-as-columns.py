# Queens as a list of columns. There is no grid.
def place(columns, n):
    if len(columns) == n:
        yield tuple(columns)
    for col in range(n):
        if all(col != c and abs(col - c) != len(columns) - r for r, c in enumerate(columns)):
            columns.append(col)
            yield from place(columns, n)
            columns.pop()


print(list(place([], 4)))
