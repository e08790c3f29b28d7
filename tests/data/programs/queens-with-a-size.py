# Queens as 0 and 1. `col` and `n` stand side by side, and are no cell.
N = 4


def isSafe(board, row, col):
    for i in range(col):
        if board[row][i] == 1:
            return False
    for i, j in zip(range(row, -1, -1), range(col, -1, -1)):
        if board[i][j] == 1:
            return False
    for i, j in zip(range(row, N), range(col, -1, -1)):
        if board[i][j] == 1:
            return False
    return True


def util(board, col, n):
    if col >= N:
        return True
    for i in range(N):
        if isSafe(board, i, col):
            board[i][col] = 1
            if util(board, col + 1, n):
                return True
            board[i][col] = 0
    return False


util([[0] * N for _ in range(N)], 0, 3)
