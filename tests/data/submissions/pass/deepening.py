# task: dfs
def answer(maze):
    def limited(path, limit, best):
        if path[-1] == maze.goal:
            return path
        for near in maze.neighbors(path[-1]):
            if len(path) <= limit and len(path) < best.get(near, 10**9):
                best[near] = len(path)
                found = limited(path + [near], limit, best)
                if found:
                    return found
    reached = 0
    for limit in range(1, maze.rows * maze.cols + 2):
        best = {maze.start: 0}
        found = limited([maze.start], limit, best)
        if found or len(best) == reached:
            return found
        reached = len(best)
