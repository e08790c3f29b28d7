# task: dfs
def answer(grid, start, goal):
    free = {(r, c) for r in range(5) for c in range(5) if grid[r][c] == 0}
    stack = [start]
    while stack and stack[-1] != goal:
        r, c = stack[-1]
        free.discard((r, c))
        ahead = [n for n in [(r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)] if n in free]
        if ahead:
            stack.append(ahead[0])
        else:
            stack.pop()
    return stack
