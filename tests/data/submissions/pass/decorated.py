# task: dfs
import functools, time
def timed(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        began = time.perf_counter()
        result = function(*args, **kwargs)
        print(time.perf_counter() - began)
        return result
    return wrapper
@timed
def answer(grid, start, goal):
    r, c = start
    if not (0 <= r < len(grid) and 0 <= c < len(grid[0])) or grid[r][c]:
        return []
    grid[r][c] = "x"
    if start == goal:
        return [goal]
    for step in [(r, c - 1), (r - 1, c), (r, c + 1), (r + 1, c)]:
        if tail := answer(grid, step, goal):
            return [start, *tail]
    return []
