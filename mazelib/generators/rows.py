"""Generators that sweep the rooms once, row by row."""

from ..maze import OPEN
from ..record import Move, Script
from .site import Site, Steps

BINARY_TREE = Script(
    "Binary tree",
    [
        "for each room, in reading order:",
        "    toss a coin (at an edge there is no choice)",
        "    heads: open the wall above",
        "    tails: open the wall to the left",
    ],
    [
        Move("dig", 0, "Dig {cell}, which has no room above it or to its left."),
        Move("dig", 2, "{cell} opens the wall above it."),
        Move("dig", 3, "{cell} opens the wall to its left."),
    ],
    None,
)


def binary_tree(site: Site) -> Steps:
    """Join each room to the one above it or the one to its left."""
    corner, up, left = range(3)
    marks, random, top_row = site.marks, site.random, site.rows_of_rooms[0]
    for row in site.rows_of_rooms:
        for room in row:
            marks[room] = OPEN
            if room == site.first:
                yield corner, room
            elif row is not top_row and (room == row.start or random() < 0.5):
                marks[room - site.width] = OPEN
                yield up, room
            else:
                marks[room - 1] = OPEN
                yield left, room


SIDEWINDER = Script(
    "Sidewinder",
    [
        "for each room, in reading order:",
        "    toss a coin (the top row is one run)",
        "    heads: carry the run on to the right",
        "    tails, or at the right edge: end the run,",
        "        and open upward from one of its rooms",
    ],
    [
        Move("dig", 2, "The run goes on: {cell} opens the wall to its right."),
        Move("dig", 3, "The top row's run ends at {cell}, with no row above to open into."),
        Move("dig", 4, "The run ends at {cell}, and a random one of its rooms opens upward."),
    ],
    None,
)


def sidewinder(site: Site) -> Steps:
    """Dig runs of rooms to the right, and give each run one way up."""
    extend, end_top, end = range(3)
    marks, random, top_row = site.marks, site.random, site.rows_of_rooms[0]
    for row in site.rows_of_rooms:
        run, last = 0, row[-1]
        for room in row:
            marks[room] = OPEN
            run += 1
            if room != last and (row is top_row or random() < 0.5):
                marks[room + 1] = OPEN
                yield extend, room
            elif row is top_row:
                yield end_top, room
            else:
                marks[room - 2 * int(random() * run) - site.width] = OPEN
                run = 0
                yield end, room
