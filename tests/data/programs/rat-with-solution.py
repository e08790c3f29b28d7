# 1 is open, x is the row, and the route is kept in a second grid.
N = 4


def is_safe(maze, x, y):
    return 0 <= x < N and 0 <= y < N and maze[x][y] == 1


def explore(maze, x, y, sol):
    if x == N - 1 and y == N - 1:
        sol[x][y] = 1
        return True
    if is_safe(maze, x, y):
        sol[x][y] = 1
        if explore(maze, x + 1, y, sol) or explore(maze, x, y + 1, sol):
            return True
        sol[x][y] = 0
    return False


if __name__ == "__main__":
    maze = [[1, 1, 0, 0], [1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 0, 1]]
    sol = [[0] * N for _ in range(N)]
    print(explore(maze, 0, 0, sol), sol)
