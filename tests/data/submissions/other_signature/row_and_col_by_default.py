# task: reachable
def answer(maze, r=0, c=0):
    if r not in range(len(maze)) or c not in range(len(maze[r])) or maze[r][c]:
        return False
    maze[r][c] = 1
    is_last = (r + 1, c + 1) == (len(maze), len(maze[0]))
    return is_last or answer(maze, r + 1, c) or answer(maze, r, c + 1)
