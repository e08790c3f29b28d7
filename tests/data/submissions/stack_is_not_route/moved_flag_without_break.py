# task: dfs
def answer(maze):
    stack, visited = [maze.start], {maze.start}
    while stack:
        cell = stack[-1]
        if cell == maze.goal:
            return stack
        moved = False
        for near in maze.neighbors(cell):
            if near not in visited:
                visited.add(near)
                stack.append(near)
                moved = True
        if not moved:
            stack.pop()
    return None
