"""Turn what a student's function did into a Trace."""

import inspect
import linecache
from collections import Counter
from contextlib import suppress
from textwrap import dedent
from tokenize import TokenError

import numpy as np

from ...maze import OPEN, WALL, Cell, Maze
from ...measures import manhattan
from ...trace import Outcome, Trace
from ...trace.log import Edits, Log
from ...trace.narration import ENTERS, LEAVES, Container, Narration, StepKind
from ...words import pluralize
from ..running.faults import Symptom, how_it_failed, returned_path, search_fault
from ..running.job import Place, Run
from .observation import Event, Followed, observation
from .track import behavior

FAR = 30_000  # a cell further off the grid than this is stored as if it were here


def replay(name: str, run: Run, maze: Maze, digs: bool = False) -> Trace:
    """The run as a Trace of its likeliest stack or, with none, of the path that it returned."""
    path, seen = None if digs else returned_path(run), observation(run)
    stack = seen.followed[0] if seen.followed else _stand_in(seen.functions, path or [maze.start])
    events = stack.events[: 2000 + 10 * maze.grid.size if run.ending == "stopped" else None]
    container, is_route = behavior(events, reach=1 + digs)
    source, line_of = _listing(seen.functions, {place[:2] for _, _, place in events}, run.place)

    on_path, last_push = set(path or ()), max(i for i, e in enumerate(events) if e[0] == ENTERS)
    if stack.is_calls and path:  # the calls that return after the goal are no backtracking
        unwinding = (i for i in range(last_push + 1, len(events)) if events[i][1] in on_path)
        events = events[: next(unwinding, None)]
    moves: dict[StepKind, int] = {}
    steps, inside, popped = [], Counter[Cell](), set[Cell]()
    for index, (change, cell, place) in enumerate(events):
        inside[cell] += change
        following = events[index + 1] if index + 1 < len(events) else (LEAVES, None)
        if change == ENTERS:
            dead_end, words = False, _push_words(maze, cell, digs, inside[cell] > 1, cell in popped)
        else:
            dead_end = container == "stack" and not inside[cell]
            dead_end &= cell not in on_path or (is_route and index < last_push)
            dead_end &= following[:2] != (ENTERS, cell) if is_route else following[0] == LEAVES
            dead_end &= digs or (maze.is_open(cell) and cell not in maze.goals)
            words = ": it leads nowhere new" * dead_end
            popped.add(cell)
        action = "push" if change == ENTERS else "pop"
        reason = _verb(stack, container, action) + words + "."
        move = StepKind(action, line_of.get(place[::2], 0), reason, change, dead_end)
        steps.append(moves.setdefault(move, len(moves)))
    cells = [cell for _, cell, _ in events]

    outcome, summary = _ending(run, maze, digs)
    if run.ending != "returned":
        line = line_of.get(run.place[::2], 0) if run.place else 0
        action = "crash" if run.ending == "crashed" else "stop"
        steps.append(moves.setdefault(StepKind(action, line, lambda *_: summary), len(moves)))
        cells.append(events[min(last_push, len(events) - 1)][1])
    script = Narration(name, source, {}, container, _label(stack, container), is_route)
    log = Log(script, list(moves), steps, _near(cells))
    edits = _infer_digging(maze, events, len(steps) - 1) if digs else None
    return Trace(maze, log, outcome, summary, path and _near(path), edits)


def _stand_in(functions: list[Place], cells: list[Cell]) -> Followed:
    place = functions[0] if functions else Place("", 0, 0)
    return Followed("", [Event(ENTERS, cell, place) for cell in cells])


def _label(stack: Followed, container: Container) -> str:
    if stack.is_calls:
        return f"Calls of {stack.name}"
    if stack.variable == container:
        return ""
    return f"{container.capitalize()}: {stack.variable}" if stack.name else "The result"


def _near(cells: list[Cell]) -> list[Cell]:
    return [(max(-FAR, min(FAR, row)), max(-FAR, min(FAR, col))) for row, col in cells]


def _verb(stack: Followed, container: Container, action: str) -> str:
    if not stack.name:
        return "No stack could be followed, so this is only the result: {cell}"
    if stack.is_calls:
        return (
            f"Call {stack.name} on {{cell}}" if action == "push" else "The call on {cell} returns"
        )
    if container == "stack":
        return f"{action.capitalize()} {{cell}}"
    oldest = ", the oldest entry" * (container == "queue")
    return "Add {cell}" if action == "push" else f"Take out {{cell}}{oldest}"


def _push_words(maze: Maze, cell: Cell, digs: bool, is_inside: bool, was_inside: bool) -> str:
    if not maze.in_bounds(cell):
        return ", which is outside the grid"
    if not digs and not maze.is_open(cell):
        return ", which is a wall"
    if is_inside or was_inside:
        return ", which is in there already" if is_inside else ", which has had its turn before"
    if not digs and cell in (maze.start, maze.goal):
        return ", the start" if cell == maze.start else ", the goal"
    return ", reached for the first time"


def _ending(run: Run, maze: Maze, digs: bool) -> tuple[Outcome, str]:
    if run.ending != "returned":
        return run.ending, f"It {how_it_failed(run)}."
    if digs:
        return "carved", "It returned this grid."
    path = returned_path(run)
    outcome: Outcome = "found" if path else "no_path"
    if fault := search_fault(run, maze):
        return "gave_up" if fault.symptom is Symptom.WRONG_TYPE else outcome, f"It {fault.words}."
    if path is None:
        return outcome, f"It returned {run.shown}, and indeed there is no path."
    return outcome, f"It returned a route of {pluralize(len(path), 'cell')}."


def _listing(
    functions: list[Place], active: set[tuple[str, int]], last: Place | None
) -> tuple[list[str], dict[tuple[str, int], int]]:
    """The source of the functions that matter, and where each of their lines is in it."""
    source: list[str] = []
    line_of: dict[tuple[str, int], int] = {}
    for file, first in sorted(active | {place[:2] for place in [*functions[:1], last] if place}):
        block = []
        if (file, first) not in line_of:  # or it is inside one that is listed
            with suppress(SyntaxError, TokenError):
                block = inspect.getblock(linecache.getlines(file)[first - 1 :])
        source += [""] * bool(source and block)
        line_of |= {(file, first + index): len(source) + index for index in range(len(block))}
        source += dedent("".join(block)).expandtabs(4).split("\n")[: len(block)]
    return source or ["(Python has no source text for this function)"], line_of


def dug_at(events: list[Event], shape: tuple[int, ...]) -> dict[Cell, int]:
    """The step at which a generator first pushed each cell, or pushed past it."""
    steps: dict[Cell, int] = {}
    stack: list[Cell] = []
    for step, (change, cell, _) in enumerate(events):
        if change == LEAVES:
            stack.pop()
            continue
        behind = stack[-1] if stack and manhattan(stack[-1], cell) == 2 else cell
        for row, col in [cell, ((cell[0] + behind[0]) // 2, (cell[1] + behind[1]) // 2)]:
            if 0 <= row < shape[0] and 0 <= col < shape[1]:
                steps.setdefault((row, col), step)
        stack.append(cell)
    return steps


def _infer_digging(maze: Maze, events: list[Event], last_step: int) -> Edits:
    """Open each cell as it is pushed, with the wall behind it, and the rest at the last step."""
    when = np.full(maze.grid.shape, last_step, np.int32)
    for cell, step in dug_at(events, maze.grid.shape).items():
        when[cell] = step
    places = np.flatnonzero(maze.grid == OPEN).astype(np.int32)
    places = places[when.ravel()[places].argsort()]
    solid = np.full_like(maze.grid, WALL)
    return Edits(solid, when.ravel()[places], places, np.full(len(places), OPEN, np.int8))
