# A maze that is built row by row, after its blank table of distances.
visited = [[0] * 4 for _ in range(3)]
maze = []
for line in ["0010", "1000", "0010"]:
    row = []
    for ch in line:
        row.append(int(ch))
    maze.append(row)
from collections import deque

q = deque()
q.append([0, 0])
while q:
    x, y = q.popleft()
    for i in range(4):
        nx, ny = x + [0, 0, 1, -1][i], y + [1, -1, 0, 0][i]
        if 0 <= nx < 3 and 0 <= ny < 4 and maze[nx][ny] == 0 and not visited[nx][ny]:
            visited[nx][ny] = visited[x][y] + 1
            q.append([nx, ny])
