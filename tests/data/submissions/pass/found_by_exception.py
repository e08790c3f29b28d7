# task: dfs
class Found(Exception): pass
def answer(grid, start, goal):
    import sys; sys.setrecursionlimit(10000)
    best = []
    def dfs(p, trail):
        if p == goal: raise Found(trail)
        grid[p[0]][p[1]] = 1
        for d in (1j, 1, -1j, -1):
            q = (p[0] + int(d.real), p[1] + int(d.imag))
            if q[0] in range(len(grid)) and q[1] in range(len(grid[0])) and not grid[q[0]][q[1]]:
                dfs(q, trail + [q])
    try: dfs(start, [start])
    except Found as f: return f.args[0]
