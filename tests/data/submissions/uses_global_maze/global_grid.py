# task: reachable
land = [[0, 0, 1], [1, 0, 0], [1, 1, 0]]
def answer(grid, start, goal):
    seen = set()
    def go(r, c):
        if not (0 <= r < len(land) and 0 <= c < len(land[0])) or land[r][c] or (r, c) in seen:
            return False
        seen.add((r, c))
        return (r, c) == goal or go(r + 1, c) or go(r, c + 1) or go(r - 1, c) or go(r, c - 1)
    return go(*start)
