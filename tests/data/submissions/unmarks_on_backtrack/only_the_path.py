# task: path
def answer(grid, start, goal):
    todo = [(start, [start])]
    done = set()
    while todo:
        (r, c), way = todo.pop()
        if (r, c) in way[:-1]:
            continue
        done.add((r, c))
        if (r, c) == goal:
            return way
        for a, b in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
            if a >= 0 and b >= 0 and a < len(grid) and b < len(grid[0]) and grid[a][b] == 0:
                todo.append(((a, b), way + [(a, b)]))
    return []
