# A knight's tour of a 3 x 4 board.
JUMPS = [[2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2], [1, -2], [2, -1]]


def tour(board, x, y, move):
    board[x][y] = move
    if move == 11:
        return True
    for i in range(8):
        a, b = x + JUMPS[i][0], y + JUMPS[i][1]
        if 0 <= a < 3 and 0 <= b < 4 and board[a][b] == -1 and tour(board, a, b, move + 1):
            return True
    board[x][y] = -1
    return False


board = [[-1 for _ in range(4)] for _ in range(3)]
print(tour(board, 0, 0, 0), board)
