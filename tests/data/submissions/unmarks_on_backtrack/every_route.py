# task: shortest
def answer(maze):
    found = []
    def go(p):
        if p[-1] == maze.goal: found.append(p); return
        for n in maze.neighbors(p[-1]):
            if n not in p: go(p + [n])
    go([maze.start])
    return min(found, key=len, default=None)
