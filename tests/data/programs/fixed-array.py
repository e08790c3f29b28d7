# A stack in a list of fixed size.
yard = [[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0]]
slots = [None] * 16
top = -1


def push(cell):
    global top
    slots[top + 1] = cell
    top += 1
    yard[cell[0]][cell[1]] = 5


def pop():
    global top
    top -= 1


push((0, 0))
while top >= 0 and slots[top] != (3, 3):
    r, c = slots[top]
    for a, b in [(r + 1, c), (r, c - 1), (r, c + 1)]:
        if 0 <= a < 4 and 0 <= b < 4 and yard[a][b] == 0:
            push((a, b))
            break
    else:
        pop()
print(slots[: top + 1])
