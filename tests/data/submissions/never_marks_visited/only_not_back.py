# task: path
def answer(maze):
    def go(c, prev):
        if c == maze.goal: return [c]
        for n in maze.neighbors(c):
            if n != prev:
                r = go(n, c)
                if r: return [c] + r
    return go(maze.start, None)
