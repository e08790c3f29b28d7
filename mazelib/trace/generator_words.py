"""The pseudocode and the reasons of the generators."""

from dataclasses import replace

from ..maze import Cell
from ..measures import find_regions
from .narration import ENTERS, LEAVES, Narration, StepKind
from .trace import State


def narration_of(algorithm: str, pick: str | None, has_loops: bool) -> Narration:
    """A generator's words, for these options."""
    words = replace(NARRATIONS[algorithm], closing_line="open the exit")
    if pick is not None:
        words = replace(words, title=f"{words.title} ({pick})")
    if has_loops:
        loop = StepKind("open", len(words.source), "Open the wall at {cell}, which makes a loop.")
        source = [*words.source, "open some more walls, to make loops"]
        words = replace(words, source=source, kinds={**words.kinds, "loop": loop})
    return words


def _regions(state: State, _: int) -> list[list[Cell]]:
    """The open areas that hold a room. An entrance that no room has reached yet is not one."""
    regions = find_regions(state.grid)
    return [cells for cells in regions if any(row % 2 == col % 2 == 1 for row, col in cells)]


def _run(state: State, rooms: int) -> list[list[Cell]]:
    """The run that ends at the step's room. The step recorded how many rooms it has."""
    row, col = state.cell
    return [[(row, col - back) for back in range(2 * rooms - 1)]] if rooms else []


def _picked(state: State, index: int) -> list[list[Cell]]:
    """The room that was picked. A step that digs recorded its index in the list."""
    if state.action == "pop":
        return [[state.cell]]
    if state.action == "push" and state.step > 0:
        return [[state.trace[state.pushed_at[index]].cell]]
    return []


_FIRST = StepKind("dig", 0, "Dig {cell}, the first room.")
_JOINS = "The wall at {cell} parts two different regions: open it."
_LOOPS = "Both sides of {cell} are joined already, so opening it would make a loop."

NARRATIONS = {
    "dfs": Narration(
        "Depth-first digging",
        [
            "dig the first room and push it",
            "while the stack is not empty:",
            "    if the top has undug rooms two away:",
            "        pick one, dig through to it, push it",
            "    else:",
            "        pop the top",
        ],
        {
            "start": StepKind("push", 0, "Dig {cell}, the first room, and push it.", ENTERS),
            "push": StepKind(
                "push",
                3,
                "Of the top's undug neighbors, chance picks {cell}: dig and push.",
                ENTERS,
            ),
            "pop": StepKind(
                "pop",
                5,
                "Every room next to {cell} is dug already: pop it.",
                LEAVES,
                is_dead_end=True,
            ),
        },
        "stack",
        stack_is_route=True,
    ),
    "growing_tree": Narration(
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
        {
            "start": StepKind("push", 0, "Dig {cell} and put it on the list.", ENTERS),
            "add": StepKind(
                "push", 4, "The picked room has an undug neighbor, {cell}: dig and list it.", ENTERS
            ),
            "remove": StepKind(
                "pop",
                6,
                "The rule picks {cell}, with nothing left to dig: drop it.",
                LEAVES,
                is_dead_end=True,
            ),
        },
        "list",
        "Active rooms",
        group_label="picked",
        groups=_picked,
    ),
    "prim": Narration(
        "Prim's algorithm",
        [
            "put the first room on the frontier",
            "while the frontier is not empty:",
            "    take a random room; join it to the maze",
            "    put its new neighbors on the frontier",
        ],
        {
            "start": StepKind(
                "push", 0, "The frontier starts with {cell}, the first room.", ENTERS
            ),
            "dig": StepKind(
                "pop", 2, "Chance takes {cell} from the frontier: dig it into the maze.", LEAVES
            ),
            "add": StepKind(
                "push", 3, "{cell} now touches the maze, so it joins the frontier.", ENTERS
            ),
        },
        "list",
        "Frontier",
    ),
    "hunt_and_kill": Narration(
        "Hunt and kill",
        [
            "dig the first room",
            "until every room is dug:",
            "    if this room has undug neighbors:",
            "        dig to a random one and move there",
            "    else:",
            "        hunt for the first undug room; join it",
        ],
        {
            "start": _FIRST,
            "dig": StepKind(
                "dig", 3, "Of the undug neighbors, chance picks {cell}: dig and move there."
            ),
            "hunt": StepKind(
                "hunt", 5, "Stuck, so scan from the top: {cell} is the first undug room. Join it."
            ),
        },
    ),
    "aldous_broder": Narration(
        "Aldous-Broder",
        [
            "dig the first room",
            "until every room is dug:",
            "    step to a random neighbor",
            "    if it is undug, dig the wall just crossed",
        ],
        {
            "start": _FIRST,
            "move": StepKind(
                "move", 2, "Wander to {cell}, which is dug already, so leave the wall as it is."
            ),
            "dig": StepKind(
                "dig", 3, "Wander to {cell} for the first time, so open the wall just crossed."
            ),
        },
    ),
    "wilson": Narration(
        "Wilson's algorithm",
        [
            "dig the first room",
            "for each undug room, start a walk there",
            "    until the walk meets the maze:",
            "        step to a random neighbor",
            "        if that makes a loop, erase the loop",
            "    dig the whole walk into the maze",
        ],
        {
            "start": StepKind("dig", 0, "Dig {cell}: the maze is one room so far."),
            "set out": StepKind(
                "push", 1, "{cell} is the first undug room: start a walk there.", ENTERS
            ),
            "wander": StepKind("push", 3, "The walk wanders to {cell}.", ENTERS),
            "erase": StepKind(
                "pop",
                4,
                "The walk has run into itself, and {cell} is on the loop: erase it.",
                LEAVES,
            ),
            "dig": StepKind(
                "dig", 5, "The walk has met the maze: dig back along it to {cell}.", LEAVES
            ),
        },
        "stack",
        "The walk",
        stack_is_route=True,
    ),
    "kruskal": Narration(
        "Kruskal's algorithm",
        [
            "every room starts as a region of its own",
            "for each inner wall, in random order:",
            "    if it parts two different regions:",
            "        open it: they are one region now",
            "    else:",
            "        keep it",
        ],
        {
            "dig rooms": StepKind(
                "dig", 0, "Dig out every room, from {cell} on: each is a region of its own."
            ),
            "open": StepKind("dig", 3, _JOINS),
            "keep": StepKind("keep", 5, _LOOPS),
        },
        group_label="region",
        groups=_regions,
    ),
    "eller": Narration(
        "Eller's algorithm",
        [
            "for each row: dig out its rooms",
            "    for each wall between two of them:",
            "        joined already: keep the wall",
            "        else, on heads or in the last row: open",
            "        on tails: keep it",
            "    each region opens downward at least once",
        ],
        {
            "dig row": StepKind(
                "dig",
                0,
                "Dig out the row of {cell}: a room not reached from above is a new region.",
            ),
            "keep": StepKind("keep", 2, _LOOPS),
            "open": StepKind("dig", 3, _JOINS),
            "tails": StepKind("keep", 4, "The coin says tails: keep the wall at {cell}."),
            "open down": StepKind(
                "dig", 5, "Open downward at {cell}, so that this region goes on in the next row."
            ),
        },
        group_label="region",
        groups=_regions,
    ),
    "binary_tree": Narration(
        "Binary tree",
        [
            "for each room, in reading order:",
            "    toss a coin (at an edge there is no choice)",
            "    heads: open the wall above",
            "    tails: open the wall to the left",
        ],
        {
            "dig": StepKind("dig", 0, "Dig {cell}, which has no room above it or to its left."),
            "open up": StepKind("dig", 2, "{cell} opens the wall above it."),
            "open left": StepKind("dig", 3, "{cell} opens the wall to its left."),
        },
    ),
    "sidewinder": Narration(
        "Sidewinder",
        [
            "for each room, in reading order:",
            "    toss a coin (the top row is one run)",
            "    heads: carry the run on to the right",
            "    tails, or at the right edge: end the run,",
            "        and open upward from one of its rooms",
        ],
        {
            "extend": StepKind("dig", 2, "The run goes on: {cell} opens the wall to its right."),
            "end top row": StepKind(
                "dig", 3, "The top row's run ends at {cell}, with no row above to open into."
            ),
            "end run": StepKind(
                "dig", 4, "The run ends at {cell}, and a random one of its rooms opens upward."
            ),
        },
        group_label="run",
        groups=_run,
    ),
    "division": Narration(
        "Recursive division",
        [
            "clear one big chamber and push it",
            "while the stack is not empty:",
            "    pop a chamber; wall it in two, with a gap",
            "    push each half that is no mere corridor",
        ],
        {
            "start": StepKind(
                "push", 0, "Clear one big chamber, with its corner at {cell}, and push it.", ENTERS
            ),
            "divide": StepKind(
                "pop", 2, "Pop the chamber at {cell} and build a wall across, with one gap.", LEAVES
            ),
            "corridor": StepKind(
                "pop",
                2,
                "The chamber at {cell} is only a corridor: there is no more to do.",
                LEAVES,
            ),
            "push": StepKind(
                "push", 3, "The half at {cell} is wide enough to divide again: push it.", ENTERS
            ),
        },
        "stack",
        "Chambers, by top left corner",
    ),
}
