# task: dfs
def answer(maze):
    stack = [maze.start]; parent = {maze.start: None}; visited = set()
    while stack:
        cur = stack.pop()
        if cur in visited: continue
        visited.add(cur)
        if cur == maze.goal: break
        for n in reversed(maze.neighbors(cur)):
            if n not in visited:
                parent[n] = cur
                stack.append(n)
    else:
        return None
    out = []
    while cur: out.insert(0, cur); cur = parent[cur]
    return out
