# task: dfs
def answer(maze):
    seen = [[False] * 10 for _ in range(10)]
    def go(cell):
        seen[cell[0]][cell[1]] = True
        if cell == maze.goal:
            return [cell]
        for r, c in maze.neighbors(cell):
            if not seen[r][c] and (rest := go((r, c))):
                return [cell] + rest
    return go(maze.start)
