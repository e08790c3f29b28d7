# task: dfs
def answer(maze):
    came = {maze.start: maze.start}
    def visit(c):
        for n in maze.neighbors(c):
            if n not in came: came[n] = c; visit(n)
    visit(maze.start)
    if maze.goal not in came: return None
    p = [maze.goal]
    while p[-1] != maze.start: p.append(came[p[-1]])
    p.reverse()
    return p
