# task: path
def answer(grid, start, goal):
    path, seen = [start], {start}
    while path and path[-1] != goal:
        r, c = path[-1]
        around = [(r, c + 1), (r + 1, c), (r, c - 1), (r - 1, c)]
        inside = [(a, b) for a, b in around if 0 <= a < len(grid) and 0 <= b < len(grid[0])]
        options = [(a, b) for a, b in inside if grid[a][b] == 0 and (a, b) not in seen]
        seen.update(options)
        if options:
            path.extend(options)
        else:
            path.pop()
    return path
