# Frozen dataclasses with x before y, in a queue.Queue, on a square map of text.
from dataclasses import dataclass
from queue import Queue


@dataclass(frozen=True)
class Point:
    x: int
    y: int


def search(plan):
    todo, seen = Queue(), {Point(0, 0)}
    todo.put(Point(0, 0))
    while not todo.empty():
        p = todo.get()
        for q in [Point(p.x + 1, p.y), Point(p.x, p.y + 1), Point(p.x - 1, p.y)]:
            if q.x in range(5) and q.y in range(5) and plan[q.y][q.x] != "X" and q not in seen:
                seen.add(q)
                todo.put(q)
    return len(seen)


print(search(["   X ", " X   ", " X X ", "   X ", "X    "]))
