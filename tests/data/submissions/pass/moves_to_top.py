# task: dfs
def answer(maze):
    stack = [maze.start]; came = {maze.start: None}; done = set()
    while stack:
        c = stack.pop(); done.add(c)
        if c == maze.goal:
            p = []
            while c: p.append(c); c = came[c]
            return p[::-1]
        for n in maze.neighbors(c):
            if n not in done:
                if n in stack: stack.remove(n)
                stack.append(n); came[n] = c
