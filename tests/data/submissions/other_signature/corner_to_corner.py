# task: shortest
def answer(grid):
    rows, cols = len(grid), len(grid[0])
    line, seen = [[(0, 0)]], {(0, 0)}
    for path in line:
        r, c = path[-1]
        if (r, c) == (rows - 1, cols - 1):
            return path
        for a, b in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= a < rows and 0 <= b < cols and not grid[a][b] and (a, b) not in seen:
                seen.add((a, b))
                line.append(path + [(a, b)])
