# task: dfs
def answer(maze):
    trail, seen = [maze.start], [maze.start]
    while len(trail) > 0 and trail[-1] != maze.goal:
        options = [n for n in maze.neighbors(trail[-1]) if n not in seen]
        if options:
            seen = seen + [options[0]]
            trail = trail + [options[0]]
        else:
            trail = trail[:-1]
    return trail
