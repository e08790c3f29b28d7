# task: path
def answer(row, col, board):
    if board[row][col] == 3:
        return True
    if board[row][col] != 0:
        return False
    board[row][col] = 2
    return answer(row + 1, col, board) or answer(row, col + 1, board) or answer(row - 1, col, board) or answer(row, col - 1, board)
