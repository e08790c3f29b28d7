"""The one generator that builds walls instead of digging."""

from ..maze import OPEN, WALL
from ..record import ENTERS, LEAVES, Move, Script
from .site import Site, Steps

START, DIVIDE, PUSH, DONE = range(4)

DIVISION = Script(
    "Recursive division",
    [
        "clear one big chamber and push it",
        "while the stack is not empty:",
        "    pop a chamber; wall it in two, with a gap",
        "    push each half that is no mere corridor",
    ],
    [
        Move("push", 0, "Clear one big chamber, with its corner at {cell}, and push it.", ENTERS),
        Move("pop", 2, "Pop the chamber at {cell} and build a wall across, with one gap.", LEAVES),
        Move("push", 3, "The half at {cell} is wide enough to divide again: push it.", ENTERS),
        Move("pop", 2, "The chamber at {cell} is only a corridor: there is no more to do.", LEAVES),
    ],
    "stack",
    "Chambers, by top left corner",
)


def division(site: Site) -> Steps:
    """Split the space with a wall that has one gap, and do the same to each half."""
    marks, random, down = site.marks, site.random, site.width
    for row in site.rows_of_rooms:
        marks[row.start : row[-1] + 1] = bytes([OPEN]) * (2 * len(row) - 1)
        if row is not site.rows_of_rooms[-1]:
            marks[row.start + down : row[-1] + down + 1] = bytes([OPEN]) * (2 * len(row) - 1)
    # A chamber is its corner, and for each of its two sides the rooms along it and their offset.
    stack = [(site.first, len(site.rows_of_rooms), down, len(site.rows_of_rooms[0]), 1)]
    brick = bytearray([WALL])
    yield START, site.first
    while stack:
        corner, long, along, short, across = stack.pop()
        if long < short or (long == short and random() < 0.5):
            long, along, short, across = short, across, long, along
        if short == 1:
            yield DONE, corner
            continue
        cut = 1 + int(random() * (long - 1))
        wall, length = corner + (2 * cut - 1) * along, 2 * short - 1
        marks[wall : wall + length * across : across] = brick * length
        marks[wall + 2 * int(random() * short) * across] = OPEN
        yield DIVIDE, corner
        if long - cut > 1:
            stack.append((wall + along, long - cut, along, short, across))
            yield PUSH, wall + along
        if cut > 1:
            stack.append((corner, cut, along, short, across))
            yield PUSH, corner
