"""Generators that keep track of which rooms are joined, and never join two rooms twice."""

from array import array
from itertools import pairwise

from ..maze import OPEN
from ..record import Move, Script
from .site import Site, Steps


class Regions:
    """Which rooms are joined. Each room points toward the leader of its region (union-find)."""

    def __init__(self, site: Site) -> None:
        self._toward = array("i", range(len(site.marks)))

    def leader(self, room: int) -> int:
        """The one room that stands for this room's region."""
        toward = self._toward
        while (above := toward[room]) != room:
            toward[room] = room = toward[above]  # halve the way for next time
        return room

    def join(self, one: int, other: int) -> bool:
        """Make one region of two. False if they were one already."""
        one, other = self.leader(one), self.leader(other)
        self._toward[other] = one
        return one != other


KRUSKAL = Script(
    "Kruskal's algorithm",
    [
        "every room starts as a region of its own",
        "for each inner wall, in random order:",
        "    if it parts two different regions:",
        "        open it: they are one region now",
        "    else:",
        "        keep it",
    ],
    [
        Move("dig", 0, "Dig out every room, from {cell} on: each is a region of its own."),
        Move("dig", 3, "The wall at {cell} parts two different regions: open it."),
        Move(
            "keep", 5, "Both sides of {cell} are joined already, so opening it would make a loop."
        ),
    ],
    None,
)


def kruskal(site: Site) -> Steps:
    """Open the walls in random order, except those that would make a loop."""
    start, opened, kept = range(3)
    for row in site.rows_of_rooms:
        site.marks[row.start : row.stop : 2] = bytes([OPEN]) * len(row)
    yield start, site.first
    regions, walls = Regions(site), site.inner_walls()
    while walls:
        wall = site.take(walls)
        across = 1 if site.is_room[wall + 1] else site.width
        if regions.join(wall - across, wall + across):
            site.marks[wall] = OPEN
            yield opened, wall
        else:
            yield kept, wall


ELLER = Script(
    "Eller's algorithm",
    [
        "for each row: dig out its rooms",
        "    for each wall between two of them:",
        "        joined already: keep the wall",
        "        else, on heads or in the last row: open",
        "        on tails: keep it",
        "    each region opens downward at least once",
    ],
    [
        Move("dig", 0, "Dig out the row of {cell}: a room not reached from above is a new region."),
        Move(
            "keep", 2, "Both sides of {cell} are joined already, so opening it would make a loop."
        ),
        Move("dig", 3, "The wall at {cell} parts two different regions: open it."),
        Move("keep", 4, "The coin says tails: keep the wall at {cell}."),
        Move("dig", 5, "Open downward at {cell}, so that this region goes on in the next row."),
    ],
    None,
)


def eller(site: Site) -> Steps:
    """Finish one row at a time, leaving each of its regions a way down."""
    new_row, joined, opened, tails, down = range(5)
    regions = Regions(site)
    for row in site.rows_of_rooms:
        is_last = row is site.rows_of_rooms[-1]
        site.marks[row.start : row.stop : 2] = bytes([OPEN]) * len(row)
        yield new_row, row.start
        for left, right in pairwise(row):
            if regions.leader(left) == regions.leader(right):
                yield joined, left + 1
            elif is_last or site.random() < 0.5:
                regions.join(left, right)
                site.marks[left + 1] = OPEN
                yield opened, left + 1
            else:
                yield tails, left + 1
        members: dict[int, list[int]] = {}
        for room in () if is_last else row:
            members.setdefault(regions.leader(room), []).append(room)
        for rooms in members.values():
            for room in [room for room in rooms if site.random() < 0.5] or [site.choose(rooms)]:
                regions.join(room, room + 2 * site.width)
                site.marks[room + site.width] = OPEN
                yield down, room + site.width
