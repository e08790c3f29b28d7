# task: reachable
def answer(grid, start, goal):
    boss = {}
    def find(x):
        while boss.setdefault(x, x) != x:
            x = boss[x]
        return x
    for r, row in enumerate(grid):
        for c, wall in enumerate(row):
            if not wall:
                if r and not grid[r - 1][c]:
                    boss[find((r, c))] = find((r - 1, c))
                if c and not row[c - 1]:
                    boss[find((r, c))] = find((r, c - 1))
    return find(start) == find(goal)
