"""Find the first wrong step in the replay of a search."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..core.maze import Cell, Maze
from ..core.measures import manhattan, measure
from ..running.faults import Symptom, returned_cells
from ..trace.maze_trace import MazeState, MazeTrace
from ..watching.interpret.observation import observation
from .trials import Trial

MAX_STEPS = 5000  # that are looked at


class BrokenRule(NamedTuple):
    """A step that a right search may not make, with a description such as "pushed (1, 2), …"."""

    step: int
    description: str


def pushes(trace: MazeTrace) -> list[MazeState]:
    """Return the steps that put a cell into the container."""
    return [state for state in trace[:MAX_STEPS] if state.change > 0]


def pops(trace: MazeTrace) -> list[MazeState]:
    """Return the steps that take a cell out of the container."""
    return [state for state in trace[:MAX_STEPS] if state.change < 0]


def first(states: list[MazeState]) -> int | None:
    """Return the number of the earliest of these steps, or None if there are none."""
    return min((state.step for state in states), default=None)


def repeated_pushes(trace: MazeTrace) -> list[MazeState]:
    """Return the pushes of an open cell that has been pushed before."""
    times, repeated = Counter[Cell](), []
    for state in pushes(trace):
        times[state.cell] += 1
        if times[state.cell] > 1 and trace.maze.is_open(state.cell):
            repeated.append(state)
    return repeated


def first_detour(trace: MazeTrace, trial: Trial) -> int | None:
    """Return the first step on a cell of the answer that is on no shortest path.

    A pop of such a cell as a dead end is preferred to its push.
    """
    maze = trace.maze
    from_start, from_goal = (
        measure(Maze(maze.grid, end, end)).distances for end in (maze.start, maze.goal)
    )
    detours = {
        cell for cell in trial.cells if from_start[cell] + from_goal[cell] > from_start[maze.goal]
    }
    given_up = [state for state in pops(trace) if state.is_dead_end and state.cell in detours]
    return first(given_up or [state for state in pushes(trace) if state.cell in detours])


def first_wrong_step(trace: MazeTrace, trial: Trial) -> int | None:
    """Return the first step that broke a rule of the search, or None if none did."""
    rule = first_broken_rule(trace, trial)
    return rule.step if rule else None


def first_broken_rule(trace: MazeTrace, trial: Trial) -> BrokenRule | None:
    """Return the first step that broke a rule and could have caused the wrong result."""
    broken = list(_push_of_wrong_cell(trace, trial))
    returns_its_stack = returned_cells(trial.run) == trace[-1].frontier
    has_arrived = any(state.cell == trace.maze.goal for state in pushes(trace))
    if trace.stack_is_route or returns_its_stack:
        # A search that makes its answer from other records may go on after the goal.
        must_stop = returns_its_stack or trial.symptom in (Symptom.GAVE_UP, Symptom.ENDLESS)
        stack = observation(trial.run).stack
        may_unwind = trial.symptom is not Symptom.GAVE_UP or bool(stack and stack.is_calls)
        broken += _against_the_route(trace, must_stop, must_stop or not has_arrived, may_unwind)
    elif trial.symptom is Symptom.GAVE_UP and not has_arrived:
        broken += _pops_that_miss_a_neighbor(trace)
    return min(broken, default=None)


def _push_of_wrong_cell(trace: MazeTrace, trial: Trial) -> Iterator[BrokenRule]:
    """Yield the first push of the cell that shows the fault, if that cell cannot be reached."""
    for state in pushes(trace):
        if trial.fault and state.cell == trial.fault.cell:
            if not trace.maze.is_open(state.cell):
                yield BrokenRule(state.step, f"pushed {state.cell}, which is not open")
            elif trial.symptom is Symptom.FALSE_YES and state.step:
                yield BrokenRule(state.step, f"pushed {state.cell}, which is cut off")
            return


def _pops_that_miss_a_neighbor(trace: MazeTrace) -> Iterator[BrokenRule]:
    """Yield each pop of a cell that has a neighbor which is never pushed."""
    maze = trace.maze
    pushed = {state.cell for state in pushes(trace)}
    for state in pops(trace):
        if maze.is_open(state.cell) and (missed := set(maze.neighbors(state.cell)) - pushed):
            description = f"removed {state.cell}, and its neighbor {min(missed)} was never added"
            yield BrokenRule(state.step, description)


def _against_the_route(
    trace: MazeTrace, must_stop: bool, must_try_all: bool, may_unwind: bool
) -> Iterator[BrokenRule]:
    """Yield the first step that a stack which holds the route may not make, if there is one."""
    maze, states = trace.maze, trace[:MAX_STEPS]
    last_push = max((state.step for state in pushes(trace)), default=0)
    route: list[Cell] = []
    pushed: set[Cell] = set()
    for state, following in zip(states, [*states[1:], None]):
        cell, description = state.cell, ""
        # A search may push a cell only to test it, or pop one only to look at it.
        is_undone = bool(following and (following.cell, -following.change) == (cell, state.change))
        if state.change > 0:
            if must_stop and maze.goal in pushed:
                description = f"went on to {cell}, although it had reached the goal"
            description = description or _wrong_push(maze, route, cell, is_undone)
            route.append(cell)
            pushed.add(cell)
        elif state.change < 0 and cell in route:
            route.remove(cell)
            # Pops after the last push may only read the route back, or return the answer.
            reads_back = may_unwind and maze.goal in pushed and state.step > last_push
            if maze.is_open(cell) and not (reads_back or is_undone or cell in route):
                description = _wrong_pop(maze, pushed, cell, must_stop, must_try_all)
        if description:
            yield BrokenRule(state.step, description)
            return


def _wrong_push(maze: Maze, route: list[Cell], cell: Cell, is_undone: bool) -> str:
    """Return what is wrong with a push onto a stack that holds the route, or ""."""
    if cell in route and not is_undone:
        return f"pushed {cell}, which was on its stack already"
    if not maze.is_open(cell) and not is_undone:
        return f"pushed {cell}, which is not open"
    if route and manhattan(route[-1], cell) != 1:
        return f"pushed {cell} onto {route[-1]}, which is not its neighbor"
    return ""


def _wrong_pop(
    maze: Maze, pushed: set[Cell], cell: Cell, must_stop: bool, must_try_all: bool
) -> str:
    """Return what is wrong with a pop from a stack that holds the route, or ""."""
    if cell == maze.goal:
        return f"popped the goal, {cell}, instead of returning the path" if must_stop else ""
    untried = [neighbor for neighbor in maze.neighbors(cell) if neighbor not in pushed]
    if untried and must_try_all:
        return f"popped {cell} before it had pushed the neighbor {untried[0]}"
    return ""
