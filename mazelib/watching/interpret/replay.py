"""Turn the pushes and pops of a student's function into a MazeTrace."""

import linecache
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from ...core.maze import OPEN, WALL, Cell, Maze
from ...core.measures import manhattan, measure
from ...running.faults import how_it_failed, path_fault, returned_path
from ...running.job import Location, Run
from ...trace.log import Edits, Log
from ...trace.maze_trace import MazeTrace
from ...trace.narration import ENTERS, LEAVES, Narration, StepKind
from ...trace.trace import Outcome
from ...trace.words import pluralize
from .listing import Listing
from .observation import Event, ObservedContainer, observation

STOPPED_STEPS, STOPPED_STEPS_PER_CELL = 2000, 10  # so many are shown of a run that was stopped
ENDINGS = {"crash": "The error was raised here.", "stop": "The run was stopped here."}
FAR = 30_000  # a cell further off the grid than this is stored as if it were here


def replay(
    name: str, run: Run, maze: Maze, digs: bool = False, tells_error: bool = True
) -> MazeTrace:
    """Return the run as a trace of its likeliest stack or, with none, of its path.

    Without `tells_error`, the last step only shows where an error was, as a report has told it.
    """
    path = None if digs else _path_in(run)
    seen = observation(run)
    stack, events = seen.stack, seen.stack.events if seen.stack else []
    if run.ending == "stopped":
        events = events[: STOPPED_STEPS + STOPPED_STEPS_PER_CELL * maze.grid.size]
    places = {event.place for event in events} | {*seen.functions[:1], *filter(None, [run.place])}
    listing = _listing_of(places)
    last_line = listing.index(run.place.file, run.place.line) if run.place else 0

    if stack:
        may_lead_to_goal = set() if digs else _pops_on_a_route(stack, events, maze, path)
        if stack.is_calls:
            events = _without_last_returns(stack, events, may_lead_to_goal, run)
        kinds = _step_kinds(stack, events, maze, digs, may_lead_to_goal, listing)
        cells = [event.cell for event in events]
    else:
        cells = list(path or [])
        reason = "No stack was seen. This is only a cell of the result: {cell}."
        kinds = [StepKind("result", last_line, reason)] * len(cells)
    reached = bool(stack) and {*cells} >= {maze.start, maze.goal}
    outcome, summary = _ending(run, maze, digs, path, reached)
    if run.ending != "returned":
        action = "crash" if run.ending == "crashed" else "stop"
        kinds.append(StepKind(action, last_line, summary if tells_error else ENDINGS[action]))
        cells.append(_last_pushed(events, maze.start))
    elif not kinds:
        kinds, cells = [StepKind("end", last_line, "No push of a cell was seen.")], [maze.start]

    words = _narration(name, listing, stack)
    code_of: dict[StepKind, int] = {}
    codes = [code_of.setdefault(kind, len(code_of)) for kind in kinds]
    log = Log(words, list(code_of), codes, _clamped(cells))
    edits = _infer_digging(maze, events, len(kinds) - 1) if digs else None
    return MazeTrace(maze, log, outcome, summary, path and _clamped(path), edits)


def _narration(name: str, listing: Listing, stack: ObservedContainer | None) -> Narration:
    """Return the title, the source code and the container's name that the steps are shown with."""
    source = listing.lines or ["(Python has no source text for this function)"]
    words = Narration(name, source, line_numbers=listing.numbers)
    if stack:
        label, is_route = _label(stack), stack.is_route
        words = replace(words, container=stack.kind, container_label=label, stack_is_route=is_route)
    return words


def _last_pushed(events: list[Event], default: Cell) -> Cell:
    """Return the cell that was pushed last, or the default if none was."""
    return next((event.cell for event in reversed(events) if event.change == ENTERS), default)


def _listing_of(places: set[Location]) -> Listing:
    for file in {place.file for place in places}:
        linecache.checkcache(file)  # as the child process did, since the file may have changed
    listing = Listing()
    listing.add_blocks((place.file, place.first_line) for place in places)
    return listing


def _path_in(run: Run) -> list[Cell] | None:
    """Return the path that the run returned, alone or as in `return path, steps`."""
    parts = run.value if isinstance(run.value, tuple) else ()
    paths = [returned_path(replace(run, value=value)) for value in (run.value, *parts)]
    return next((path for path in paths if path), None)


def _without_last_returns(
    calls: ObservedContainer, events: list[Event], may_lead_to_goal: set[int], run: Run
) -> list[Event]:
    """Return the events without the last returns that only pass up an answer or an error."""
    last = len(events) - 1
    while events[last].change == LEAVES:
        propagates_exception = run.ending != "returned" and last in calls.answers
        if last not in may_lead_to_goal and not propagates_exception:
            break
        last -= 1
    return events[: last + 1]


def _pops_on_a_route(
    stack: ObservedContainer, events: list[Event], maze: Maze, path: list[Cell] | None
) -> set[int]:
    """Return the indexes of the pops whose cell may have led to a goal: no dead ends."""
    found = set()
    on_path = set(path or ())
    last_push = max(index for index, event in enumerate(events) if event.change == ENTERS)
    goals = set(maze.goals)
    if goals.isdisjoint(event.cell for event in events):  # it may test for the goal before a push
        goals = {cell for goal in goals for cell in maze.neighbors(goal)}
    depth = depth_at_goal = 0
    for index, event in enumerate(events):
        if event.change == ENTERS:
            depth += 1
            if event.cell in goals:
                depth_at_goal = depth
            continue
        is_on_path = event.cell in on_path and (index > last_push or not stack.is_route)
        was_under_goal = depth <= depth_at_goal and (stack.is_route or event.cell in goals)
        if is_on_path or was_under_goal or index in stack.answers:
            found.add(index)
        depth -= 1
        depth_at_goal = min(depth_at_goal, depth)
    return found


def _step_kinds(
    stack: ObservedContainer,
    events: list[Event],
    maze: Maze,
    digs: bool,
    may_lead_to_goal: set[int],
    listing: Listing,
) -> list[StepKind]:
    """Return the StepKind of each push and pop, with its line and its sentence."""
    kinds = []
    kind_of, push_verb, pop_verb = cache(StepKind), _push_verb(stack), _pop_verb(stack)
    held: Counter[Cell] = Counter()
    for index, (change, cell, place, _) in enumerate(events):
        line = listing.index(place.file, place.line)
        if change == ENTERS:
            reason = f"{push_verb}{_about(maze, cell, digs, held)}."
            kinds.append(kind_of("push", line, reason))
            held[cell] += 1
            continue
        held[cell] -= 1
        following = events[index + 1] if index + 1 < len(events) else None
        is_dead_end = stack.kind == "stack" and not held[cell] and index not in may_lead_to_goal
        # On a route it may be put straight back. Otherwise, what is pushed next comes from it.
        is_push_next = following and following.change == ENTERS
        if following and is_push_next and (following.cell == cell or not stack.is_route):
            is_dead_end = False
        if is_dead_end and not digs:
            is_dead_end = maze.is_open(cell) and all(near in held for near in maze.neighbors(cell))
        reason = pop_verb + (": it leads nowhere new." if is_dead_end else ".")
        kinds.append(kind_of("pop", line, reason, is_dead_end))
    return kinds


def _label(stack: ObservedContainer) -> str:
    if stack.is_calls:
        return f"Calls of {stack.name}"
    return "" if stack.variable == stack.kind else f"{stack.kind.capitalize()}: {stack.variable}"


def _clamped(cells: list[Cell]) -> list[Cell]:
    return [(max(-FAR, min(FAR, row)), max(-FAR, min(FAR, col))) for row, col in cells]


def _push_verb(stack: ObservedContainer) -> str:
    if stack.is_calls:
        return f"Call {stack.name} on {{cell}}"
    return {"stack": "Push {cell}", "queue": "Enqueue {cell}"}.get(stack.kind, "Add {cell}")


def _pop_verb(stack: ObservedContainer) -> str:
    if stack.is_calls:
        return "The call on {cell} returns"
    verbs = {"stack": "Pop {cell}", "queue": "Dequeue {cell}, the oldest entry"}
    return verbs.get(stack.kind, "Remove {cell}")


def _about(maze: Maze, cell: Cell, digs: bool, held: Counter[Cell]) -> str:
    """Return a clause about a cell that is being pushed, such as ", which is a wall"."""
    if not maze.in_bounds(cell):
        return ", which is outside the grid"
    if not digs and not maze.is_open(cell):
        return ", which is a wall"
    if cell in held:
        return ", which is in there already" if held[cell] else ", which was in there before"
    if not digs and cell in (maze.start, maze.goal):
        return ", the start" if cell == maze.start else ", the goal"
    return ", reached for the first time"


def _ending(
    run: Run, maze: Maze, digs: bool, path: list[Cell] | None, reached: bool
) -> tuple[Outcome, str]:
    """Return a run's outcome and summary. `reached` says whether it pushed start and goal."""
    if run.ending != "returned":
        return run.ending, f"It {how_it_failed(run)}."
    if digs:
        return "carved", "It returned this grid."
    if path:
        if fault := path_fault(path, maze):
            return "found", f"It {fault.description}."
        return "found", f"It returned a path of {pluralize(len(path), 'cell')}."
    answer = run.value[0] if isinstance(run.value, tuple) and run.value else run.value
    is_negative = not answer or answer == -1
    if measure(maze).distances[maze.goal] < 0:
        if is_negative:
            return "no_path", f"It returned {run.shown}, and indeed there is no path."
        return "finished", f"It returned {run.shown}. There is no path."
    if reached:
        return "found", f"It reached the goal, and returned {run.shown}."
    if answer is True:
        return "found", f"It returned {run.shown}, and indeed there is a path."
    if is_negative and not (answer is None and (run.printed or run.changed_arguments)):
        return "no_path", f"It returned {run.shown}, but there is a path."
    return "finished", f"It returned {run.shown}."  # its answer may be in what it printed


def dug_at(events: list[Event], shape: tuple[int, ...]) -> dict[Cell, int]:
    """Return the step at which a generator first pushed each cell, or a cell just past it."""
    steps: dict[Cell, int] = {}
    stack: list[Cell] = []
    for step, event in enumerate(events):
        if event.change == LEAVES:
            stack.pop()
            continue
        cell = event.cell
        behind = stack[-1] if stack and manhattan(stack[-1], cell) == 2 else cell
        for row, col in [cell, ((cell[0] + behind[0]) // 2, (cell[1] + behind[1]) // 2)]:
            if 0 <= row < shape[0] and 0 <= col < shape[1]:
                steps.setdefault((row, col), step)
        stack.append(cell)
    return steps


def _infer_digging(maze: Maze, events: list[Event], last_step: int) -> Edits:
    """Return edits that open each cell when it is pushed, and the rest at the last step."""
    when = np.full(maze.grid.shape, last_step, np.int32)
    for cell, step in dug_at(events, maze.grid.shape).items():
        when[cell] = step
    places = np.flatnonzero(maze.grid == OPEN).astype(np.int32)
    places = places[when.ravel()[places].argsort()]
    solid = np.full_like(maze.grid, WALL)
    return Edits(solid, when.ravel()[places], places, np.full(len(places), OPEN, np.int8))
