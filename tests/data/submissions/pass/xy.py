# task: dfs
from functools import lru_cache
@lru_cache(maxsize=None)
def around(x, y):
    return [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)]
def answer(grid, start, goal):
    stack = [{"x": start[1], "y": start[0]}]
    while stack:
        x, y = stack[-1]["x"], stack[-1]["y"]
        grid[y][x] = "v"
        if (y, x) == goal:
            return [[p["y"], p["x"]] for p in stack]
        for a, b in around(x, y):
            try:
                if a >= 0 and b >= 0 and grid[b][a] == 0:
                    stack.append({"x": a, "y": b})
                    break
            except:
                pass
        else:
            stack.pop()
