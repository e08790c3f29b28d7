# task: shortest
def answer(grid, start, goal):
    import itertools
    if start == goal: return [start]
    fa, fb = {start: None}, {goal: None}; qa, qb = [start], [goal]
    def nb(c): return [(c[0]+a, c[1]+b) for a, b in ((0,1),(1,0),(0,-1),(-1,0)) if 0 <= c[0]+a < len(grid) and 0 <= c[1]+b < len(grid[0]) and not grid[c[0]+a][c[1]+b]]
    def tr(f, c): return [] if c is None else [c] + tr(f, f[c])
    while qa and qb:
        nq = []
        for c in qa:
            for n in nb(c):
                if n not in fa:
                    fa[n] = c; nq.append(n)
                    if n in fb:
                        p = tr(fa, n)[::-1] + tr(fb, n)[1:]
                        return p if p[0] == start else p[::-1]
        qa, qb, fa, fb = qb, nq, fb, fa
