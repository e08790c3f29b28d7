# task: dfs
def answer(maze):
    graph = {(r, c): maze.neighbors((r, c)) for r in range(maze.rows) for c in range(maze.cols)}
    stack, seen = [(maze.start, iter(graph[maze.start]))], []
    while stack:
        if stack[-1][0] == maze.goal:
            return [cell for cell, _ in stack]
        near = next(stack[-1][1], None)
        if near is None:
            stack.pop()
        elif near not in seen:
            seen.append(near)
            stack.append((near, iter(graph[near])))
