# task: reachable
def answer(maze):
    seen = [maze.start]
    for cell in seen:
        seen += [near for near in maze.neighbors(cell) if near not in seen]
    return "yes" if maze.goal in seen else "no"
