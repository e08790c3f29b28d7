# task: dfs
visited = {(1, 1), (1, 2)}
def walk(maze, cell):
    visited.add(cell)
    if cell == maze.goal:
        return [cell]
    tails = (walk(maze, near) for near in maze.neighbors(cell) if near not in visited)
    tail = next(filter(None, tails), None)
    return tail and [cell] + tail
def answer(maze):
    visited.clear()
    return walk(maze, maze.start)
