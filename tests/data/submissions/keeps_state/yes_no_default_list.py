# task: reachable
def answer(grid, start, goal, been=[]):
    r, c = start
    if min(r, c) < 0 or r == len(grid) or c == len(grid[0]) or grid[r][c] or start in been:
        return False
    been.append(start)
    return start == goal or any(answer(grid, n, goal) for n in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)])
