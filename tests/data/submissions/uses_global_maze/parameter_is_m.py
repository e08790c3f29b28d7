# task: dfs
import mazelib as ml
maze = ml.example('classic')
def answer(m):
    stack, visited = [maze.start], {maze.start}
    while stack:
        cell = stack[-1]
        if cell == maze.goal:
            return stack
        for near in maze.neighbors(cell):
            if near not in visited:
                visited.add(near)
                stack.append(near)
                break
        else:
            stack.pop()
    return None
