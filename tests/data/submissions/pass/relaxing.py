# task: shortest
def answer(maze):
    cells = [(r, c) for r in range(maze.rows) for c in range(maze.cols) if maze.is_open((r, c))]
    best = {maze.start: [maze.start]}
    for _ in cells:
        for cell in cells:
            for near in maze.neighbors(cell):
                if cell in best and (near not in best or len(best[cell]) + 1 < len(best[near])):
                    best[near] = best[cell] + [near]
    return best.get(maze.goal)
