# task: reachable
def answer(grid, start, goal):
    land = {(r, c) for r, row in enumerate(grid) for c, value in enumerate(row) if value}
    todo = [start]
    while todo:
        r, c = cell = todo.pop()
        if cell in land:
            if cell == goal:
                return True
            land.remove(cell)
            todo += [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
    return False
