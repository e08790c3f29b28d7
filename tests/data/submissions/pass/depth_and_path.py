# task: dfs
def answer(maze):
    stack = [(maze.start, 0)]; path = []; seen = set()
    while stack:
        cell, depth = stack.pop()
        if cell in seen: continue
        seen.add(cell); del path[depth:]; path.append(cell)
        if cell in maze.goals: return path
        for n in maze.neighbors(cell): stack.append((n, depth + 1))
    return []
