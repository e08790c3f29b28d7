# task: dfs
def answer(grid, start, goal):
    w = len(grid[0])
    free = {r * w + c for r, row in enumerate(grid) for c, v in enumerate(row) if v == 0}
    stack = [start[0] * w + start[1]]
    while stack and divmod(stack[-1], w) != goal:
        at = stack[-1]
        free.discard(at)
        around = [at - w, at + w] + [at - 1] * (at % w > 0) + [at + 1] * (at % w < w - 1)
        ahead = next((n for n in around if n in free), None)
        if ahead is None:
            stack.pop()
        else:
            stack.append(ahead)
    return [divmod(at, w) for at in stack]
