# The four moves are lambdas, and the names are x and y though x is the row.
maze = [[1, 1, 1, 1, 1, 1], [1, 0, 0, 1, 0, 1], [1, 0, 1, 0, 0, 1], [1, 0, 0, 0, 1, 1], [1] * 6]
moves = [lambda x, y: (x, y + 1), lambda x, y: (x + 1, y), lambda x, y: (x - 1, y)]
stack = [(1, 1)]
while stack:
    now = stack[-1]
    if now == (1, 4):
        print(*stack)
        break
    for move in moves:
        ahead = move(now[0], now[1])
        if maze[ahead[0]][ahead[1]] == 0:
            stack.append(ahead)
            maze[ahead[0]][ahead[1]] = 2
            break
    else:
        stack.pop()
