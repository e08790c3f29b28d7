# task: path
def answer(grid, start, goal):
    route = [list(start)]
    while route and tuple(route[-1]) != goal:
        r, c = route[-1]
        for a, b in (r, c + 1), (r + 1, c), (r, c - 1), (r - 1, c):
            if 0 <= a < len(grid) and 0 <= b < len(grid[0]) and grid[a][b] == 0:
                grid[a][b] = 2
                route.append([a, b])
                break
        else:
            route.pop()
    return route
