# task: shortest
def answer(maze):
    best = {}
    def go(c, p):
        if c in best and len(best[c]) <= len(p): return
        best[c] = p
        for n in maze.neighbors(c): go(n, p + [n])
    go(maze.start, [maze.start])
    return best.get(maze.goal)
