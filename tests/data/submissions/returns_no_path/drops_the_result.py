# task: reachable
def answer(maze):
    seen = set()
    def go(cell):
        if cell == maze.goal:
            return True
        seen.add(cell)
        for near in maze.neighbors(cell):
            if near not in seen:
                go(near)
        return False
    return go(maze.start)
