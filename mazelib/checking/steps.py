"""Find the first wrong step in the replay of a search."""

from collections import Counter

from ..core.maze import Cell, Maze
from ..core.measures import manhattan, measure
from ..running.faults import Symptom, returned_cells
from ..trace.maze_trace import MazeState, MazeTrace
from ..watching.interpret.observation import observation
from .trials import Trial

MAX_STEPS = 5000  # that are looked at


def pushes(trace: MazeTrace) -> list[MazeState]:
    """The steps that put a cell into the container."""
    return [state for state in trace[:MAX_STEPS] if state.change > 0]


def pops(trace: MazeTrace) -> list[MazeState]:
    """The steps that take a cell out."""
    return [state for state in trace[:MAX_STEPS] if state.change < 0]


def first(states: list[MazeState]) -> int | None:
    """The earliest of these steps, or None."""
    return min((state.step for state in states), default=None)


def repeated_pushes(trace: MazeTrace) -> list[MazeState]:
    """The pushes of an open cell that has been pushed before."""
    times, repeated = Counter[Cell](), []
    for state in pushes(trace):
        times[state.cell] += 1
        if times[state.cell] > 1 and trace.maze.is_open(state.cell):
            repeated.append(state)
    return repeated


def first_detour(trace: MazeTrace, trial: Trial) -> int | None:
    """Where it gives up, or else enters, a cell of its answer that is on no shortest path."""
    maze = trace.maze
    there, back = (measure(Maze(maze.grid, end, end)).distances for end in (maze.start, maze.goal))
    detours = {cell for cell in trial.cells if there[cell] + back[cell] > there[maze.goal]}
    given_up = [state for state in pops(trace) if state.is_dead_end and state.cell in detours]
    return first(given_up or [state for state in pushes(trace) if state.cell in detours])


def first_wrong_step(trace: MazeTrace, trial: Trial) -> int | None:
    """The first step that no search of this kind should make, whatever the cause."""
    wrong = []
    if trial.fault and trial.fault.cell:
        suspects = repeated_pushes(trace) if trial.symptom is Symptom.REPEAT else pushes(trace)
        wrong = [state for state in suspects if state.cell == trial.fault.cell]
    returns_its_stack = returned_cells(trial.run) == trace[-1].frontier
    if trace.stack_is_route or returns_its_stack:
        stack = observation(trial.run).stack
        wrong += _against_the_route(trace, is_calls=stack is not None and stack.is_calls)
    elif trial.symptom is Symptom.GAVE_UP:
        # In a list of places still to try, a pop is wrong only if a neighbor never follows it.
        pushed = {state.cell for state in pushes(trace)}
        wrong += [s for s in pops(trace) if not pushed.issuperset(trace.maze.neighbors(s.cell))]
    return first(wrong)


def _against_the_route(trace: MazeTrace, is_calls: bool) -> list[MazeState]:
    """The first step that a stack which holds the route should not make, if there is one."""
    maze, states = trace.maze, trace[:MAX_STEPS]
    route: list[Cell] = []
    pushed: set[Cell] = set()
    for state, following in zip(states, [*states[1:], None]):
        cell = state.cell
        # A search may push a cell only to test it, or pop one only to look at it.
        is_undone = following and (following.cell, following.change) == (cell, -state.change)
        if state.change > 0:
            is_new = maze.is_open(cell) and cell not in route
            follows_on = not route or manhattan(route[-1], cell) == 1
            if maze.goal in pushed or not follows_on or not (is_new or is_undone):
                return [state]
            route.append(cell)
            pushed.add(cell)
        elif is_calls and maze.goal in pushed:
            continue  # the calls have to return, to hand the result back
        elif state.change < 0 and cell in route:
            route.remove(cell)
            is_finished = cell != maze.goal and pushed.issuperset(maze.neighbors(cell))
            if maze.is_open(cell) and not (is_finished or is_undone or cell in route):
                return [state]
    return []
