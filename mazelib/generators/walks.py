"""Generators that wander at random. Both give every possible maze the same chance."""

from itertools import chain

from ..record import ENTERS, LEAVES, Move, Script
from .site import Site, Steps

START, WALK, DIG, ERASE, SET_OUT = range(5)

ALDOUS_BRODER = Script(
    "Aldous-Broder",
    [
        "dig the first room",
        "until every room is dug:",
        "    step to a random neighbor",
        "    if it is undug, dig the wall just crossed",
    ],
    [
        Move("dig", 0, "Dig {cell}, the room inside the entrance."),
        Move("move", 2, "Wander to {cell}, which is dug already, so leave the wall as it is."),
        Move("dig", 3, "Wander to {cell} for the first time, so open the wall just crossed."),
    ],
    None,
)


def aldous_broder(site: Site) -> Steps:
    """Wander, and dig into each room the first time the walk enters it."""
    room = site.first
    site.dig(room, room)
    yield START, room
    for _ in range(site.undug.count(1)):
        while not site.undug[ahead := _wander(site, room)]:
            room = ahead
            yield WALK, room
        site.dig(room, ahead)
        room = ahead
        yield DIG, room


WILSON = Script(
    "Wilson's algorithm",
    [
        "dig the first room",
        "for each undug room, start a walk there",
        "    until the walk meets the maze:",
        "        step to a random neighbor",
        "        if that makes a loop, erase the loop",
        "    dig the whole walk into the maze",
    ],
    [
        Move("dig", 0, "Dig {cell}: the maze is one room so far."),
        Move("push", 3, "The walk wanders to {cell}.", ENTERS),
        Move("dig", 5, "The walk has met the maze: dig back along it to {cell}.", LEAVES),
        Move(
            "pop", 4, "The walk has run into itself, and {cell} is on the loop: erase it.", LEAVES
        ),
        Move("push", 1, "{cell} is the first undug room: start a walk there.", ENTERS),
    ],
    "stack",
    "The walk",
    is_route=True,
)


def wilson(site: Site) -> Steps:
    """From each undug room, wander to the maze, erase the loops, and dig what is left."""
    site.dig(site.first, site.first)
    yield START, site.first
    walked = bytearray(len(site.marks))
    for room in chain.from_iterable(site.rows_of_rooms):
        walk: list[int] = []
        while site.undug[room]:
            if walked[room]:
                while walk[-1] != room:
                    walked[walk[-1]] = False
                    yield ERASE, walk.pop()
            else:
                walked[room] = True
                walk.append(room)
                yield WALK if len(walk) > 1 else SET_OUT, room
            room = _wander(site, room)
        while walk:
            site.dig(room, walk[-1])
            room = walk.pop()
            yield DIG, room


def _wander(site: Site, room: int) -> int:
    """Any neighboring room, dug or not, each with the same chance."""
    while not site.is_room[ahead := room + site.strides[int(site.random() * 4)]]:
        pass
    return ahead
