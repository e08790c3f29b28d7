# task: dfs
def answer(maze):
    path = [maze.start]
    for _ in range(1000):
        if path[-1] == maze.goal: return path
        n = maze.neighbors(path[-1])
        if not n: return None
        path.append(n[0])
