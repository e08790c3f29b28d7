# Each call gets its own copy of the puzzle.
from copy import deepcopy


def options(puzzle, r, c):
    used = set(puzzle[r]) | {puzzle[i][c] for i in range(4)}
    used |= {puzzle[i][j] for i in range(4) for j in range(4) if (i // 2, j // 2) == (r // 2, c // 2)}
    return sorted({1, 2, 3, 4} - used)


def solve(puzzle):
    blanks = [(r, c) for r in range(4) for c in range(4) if not puzzle[r][c]]
    if not blanks:
        return puzzle
    r, c = blanks[0]
    for digit in options(puzzle, r, c):
        guess = deepcopy(puzzle)
        guess[r][c] = digit
        if answer := solve(guess):
            return answer


print(solve([[0, 0, 0, 4], [0, 0, 0, 0], [0, 0, 3, 0], [1, 0, 0, 2]]))
