# task: reachable
def answer(maze, cell=None, seen=None):
    cell, seen = cell or maze.start, set() if seen is None else seen
    seen.add(cell)
    if cell == maze.goal:
        return True
    for near in maze.neighbors(cell):
        if near not in seen and answer(maze, near, seen):
            return True
