# task: dfs
def answer(maze):
    stack, parent = [(maze.start, None)], {}
    while stack:
        cell, before = stack.pop()
        if cell in parent:
            continue
        parent[cell] = before
        if cell == maze.goal:
            path = []
            while cell is not None:
                path.append(cell)
                cell = parent[cell]
            return path[::-1]
        stack.extend((near, cell) for near in maze.neighbors(cell))
