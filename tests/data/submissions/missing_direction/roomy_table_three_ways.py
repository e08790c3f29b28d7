# task: dfs
def answer(maze):
    seen = [[False] * 100 for _ in range(100)]
    def go(r, c):
        if not maze.is_open((r, c)) or seen[r][c]:
            return None
        seen[r][c] = True
        if (r, c) == maze.goal:
            return [(r, c)]
        rest = go(r + 1, c) or go(r, c + 1) or go(r, c - 1)
        return rest and [(r, c)] + rest
    return go(*maze.start)
