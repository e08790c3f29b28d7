# task: reachable
N = 4
def safe(grid, x, y):
    return 0 <= x < N and 0 <= y < N and grid[x][y] == 0
def answer(grid, start, goal):
    x, y = start
    if not safe(grid, x, y):
        return False
    grid[x][y] = 2
    moves = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
    return start == goal or any(answer(grid, move, goal) for move in moves)
