# task: dfs
def answer(maze):
    todo = {maze.start: None}; came = {}
    while todo:
        c, p = todo.popitem(); came[c] = p
        for n in maze.neighbors(c):
            if n not in came: todo.pop(n, 0); todo[n] = c
    c = maze.goal; out = []
    while c in came: out.append(c); c = came[c]
    return out[::-1]
