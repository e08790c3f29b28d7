# task: dfs
def answer(maze):
    route, seen = [maze.start], {maze.start}
    while route and route[-1] != maze.goal:
        fresh = set(maze.neighbors(route[-1])) - seen
        if not fresh:
            del route[-1]
            continue
        route += [min(fresh, key=lambda c: abs(c[0] - maze.goal[0]) + abs(c[1] - maze.goal[1]))]
        seen.add(route[-1])
    return route or None
