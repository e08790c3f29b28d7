"""Generators that grow the maze outward from the room inside the entrance."""

from array import array
from collections.abc import Callable
from itertools import permutations
from math import floor

from ..maze import OPEN
from ..record import ENTERS, LEAVES, Move, Script
from .site import Site, Steps

START, DIG, GIVE_UP = range(3)

DFS = Script(
    "Depth-first digging",
    [
        "dig the room inside the entrance; push it",
        "while the stack is not empty:",
        "    if the top has undug rooms two away:",
        "        pick one, dig through to it, push it",
        "    else:",
        "        pop the top",
    ],
    [
        Move("push", 0, "Dig {cell}, the room inside the entrance, and push it.", ENTERS),
        Move("push", 3, "Of the top's undug neighbors, chance picks {cell}: dig and push.", ENTERS),
        Move("pop", 5, "Every room next to {cell} is dug already: pop it.", LEAVES, dead_end=True),
    ],
    "stack",
    is_route=True,
)


def dfs(site: Site) -> Steps:
    """Dig on from the newest room, and back up when it has no undug neighbor."""
    marks, undug, random = site.marks, site.undug, site.random
    orders = list(permutations(site.strides))
    stack = [site.first]
    site.dig(site.first, site.first)
    yield START, site.first
    while stack:
        top = stack[-1]
        # The first undug room in a random order is a random one, and quicker than listing them.
        for stride in orders[floor(random() * 24.0)]:
            if undug[room := top + stride]:
                marks[room] = marks[(top + room) // 2] = OPEN
                undug[room] = False
                stack.append(room)
                yield DIG, room
                break
        else:
            yield GIVE_UP, stack.pop()


GROWING_TREE = Script(
    "Growing tree",
    [
        "dig the first room and put it on the list",
        "while the list is not empty:",
        "    pick a room from the list, by the rule",
        "    if it has undug neighbors:",
        "        dig to one and put that on the list",
        "    else:",
        "        take the room off the list",
    ],
    [
        Move("push", 0, "Dig {cell} and put it on the list.", ENTERS),
        Move("push", 4, "The picked room has an undug neighbor, {cell}: dig and list it.", ENTERS),
        Move("pop", 6, "The rule picks {cell}, with nothing left to dig: drop it.", LEAVES, True),
    ],
    "list",
    "Active rooms",
)

# Each rule turns the length of the list, and a source of chance, into an index.
PICKS: dict[str, Callable[[int, Callable[[], float]], int]] = {
    "newest": lambda length, random: length - 1,
    "oldest": lambda length, random: 0,
    "middle": lambda length, random: length // 2,
    "random": lambda length, random: int(random() * length),
    "mixed": lambda length, random: length - 1 if random() < 0.5 else int(random() * length),
}


def growing_tree(site: Site, pick: str = "mixed") -> Steps:
    """Like `dfs`, but a rule says which room of the list digs next."""
    rule, active = PICKS[pick], array("i", [site.first])
    site.dig(site.first, site.first)
    yield START, site.first
    while active:
        index = rule(len(active), site.random)
        if options := site.undug_around(active[index]):
            room = site.choose(options)
            site.dig(active[index], room)
            active.append(room)
            yield DIG, room
        else:
            yield GIVE_UP, active.pop(index)


PRIM = Script(
    "Prim's algorithm",
    [
        "put the first room on the frontier",
        "while the frontier is not empty:",
        "    take a random room; join it to the maze",
        "    put its new neighbors on the frontier",
    ],
    [
        Move("push", 0, "The frontier starts with {cell}, the room inside the entrance.", ENTERS),
        Move("pop", 2, "Chance takes {cell} from the frontier: dig it into the maze.", LEAVES),
        Move("push", 3, "{cell} now touches the maze, so it joins the frontier.", ENTERS),
    ],
    "list",
    "Frontier",
)


def prim(site: Site) -> Steps:
    """Add a random one of the rooms that touch the maze."""
    frontier, reached = [site.first], 2
    yield START, site.first
    while frontier:
        room = site.take(frontier)
        site.dig(site.choose(site.dug_around(room) or [room]), room)
        yield DIG, room
        for near in site.undug_around(room):
            site.undug[near] = False
            frontier.append(near)
            yield reached, near


HUNT_AND_KILL = Script(
    "Hunt and kill",
    [
        "dig the first room",
        "until every room is dug:",
        "    if this room has undug neighbors:",
        "        dig to a random one and move there",
        "    else:",
        "        hunt for the first undug room; join it",
    ],
    [
        Move("dig", 0, "Dig {cell}, the room inside the entrance."),
        Move("dig", 3, "Of the undug neighbors, chance picks {cell}: dig and move there."),
        Move("hunt", 5, "Stuck, so scan from the top: {cell} is the first undug room. Join it."),
    ],
    None,
)


def hunt_and_kill(site: Site) -> Steps:
    """Dig until stuck, then start again from the first undug room. It needs no stack."""
    prey = site.first
    move, hunted = START, 2
    while prey != -1:
        site.dig(site.choose(site.dug_around(prey) or [prey]), prey)
        yield move, prey
        move, room = hunted, prey
        while options := site.undug_around(room):
            behind, room = room, site.choose(options)
            site.dig(behind, room)
            yield DIG, room
        prey = site.undug.find(1, prey)
