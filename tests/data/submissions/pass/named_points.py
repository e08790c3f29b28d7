# task: dfs
from collections import namedtuple
from enum import Enum
Point = namedtuple("Point", "row col")
class Way(Enum):
    N = (-1, 0)
    E = (0, 1)
    S = (1, 0)
    W = (0, -1)
def answer(grid, start, goal):
    trail, free = [Point(*start)], {(r, c) for r, row in enumerate(grid) for c, v in enumerate(row) if not v}
    while trail and trail[-1] != goal:
        free.discard(trail[-1])
        steps = (Point(trail[-1].row + w.value[0], trail[-1].col + w.value[1]) for w in Way)
        if step := next((p for p in steps if p in free), None):
            trail.append(step)
        else:
            trail.pop()
    return trail
