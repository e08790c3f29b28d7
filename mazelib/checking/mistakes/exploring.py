"""Mistakes in how a search marks cells and backtracks."""

from collections import Counter
from enum import Enum
from itertools import pairwise

from ...core.maze import Cell, Maze
from ...core.measures import manhattan, measure
from ...running.faults import Symptom, path_fault
from ...trace.maze_trace import MazeTrace
from ..orders import orders
from ..steps import first, repeated_pushes
from ..suite import SMALL_DEAD_ENDS, SMALL_LOOP, is_walled, suite
from ..trials import SearchTester, Trial
from .base import SearchMistake, mostly

OFTEN = 12  # more pushes of one cell than its four neighbors can account for
FIRST_REPEATS = 200  # among which the push of a dead end is looked for
WALKS_WATCHED = 10  # at most, since a run that is watched is slow
OPEN_AREA_LOOPS = 9  # with more loops than this, there are too many routes to try them all


class StartNotMarked(SearchMistake):
    name = "start_not_marked"
    message = "Your search does not mark the start as visited, so it comes back to it."
    hint = "Every other cell is marked when it is reached. What is marked before the first move?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return failed trials, if only the start comes twice in their paths or in the stack."""

        def passes_the_start(trial: Trial) -> bool:
            path, start = trial.cells, trial.maze.start
            if trial.symptom is not Symptom.REPEAT or path.count(start) != 2 or path[1] == start:
                return False
            rest = path[path.index(start, 1) :]
            return len(set(path)) == len(path) - 1 and path_fault(rest, trial.maze) is None

        repeats = [trial for trial in tester.failed_with_path if trial.symptom is Symptom.REPEAT]
        if not all(map(passes_the_start, repeats)):
            return []
        if repeats:
            return mostly(passes_the_start, tester.failed_with_path)
        # If the start gets a parent, the chain of parents becomes a cycle.
        endless = mostly(lambda trial: trial.symptom is Symptom.ENDLESS, tester.failed_with_path)
        if endless and (stack := tester.observe(SMALL_LOOP).stack):
            times = Counter(stack.pushed)
            if times.pop(SMALL_LOOP.start, 0) == 2 and set(times.values()) == {1}:
                return endless
        return []

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        return first([state for state in repeated_pushes(trace) if state.cell == trace.maze.start])


class UnmarksOnBacktrack(SearchMistake):
    name = "unmarks_on_backtrack"
    message = "Your search forgets its dead ends, so it explores the same cells again and again."
    hint = "A cell led nowhere once. Can it lead anywhere when you reach it from another side?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return endless trials, if only open areas cause them or dead ends are pushed again."""
        endless = [trial for trial in tester.failed if trial.symptom is Symptom.ENDLESS]
        if not endless:
            return []
        small = [SMALL_LOOP, *suite()["corridors"], *SMALL_DEAD_ENDS]
        if all(tester.trial(maze).symptom is not Symptom.ENDLESS for maze in small):
            walled = [trial for trial in endless if is_walled(trial.maze)]
            return [trial for trial in walled if measure(trial.maze).loops > OPEN_AREA_LOOPS]
        endless.sort(key=lambda trial: trial.fewest_moves is None)  # one with a path is clearer
        sample = endless[:3] + endless[-2:]
        if any(_revisits(tester, trial.maze) is Revisit.WHILE_ON_THE_STACK for trial in sample):
            return []
        return [trial for trial in sample if _revisits(tester, trial.maze)]

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        needs_room = measure(trial.maze).loops > 0
        return trial if needs_room else tester.shrink(trial)

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        again = repeated_pushes(trace)[:FIRST_REPEATS]
        dead_ends = [state for state in again if state.cell in trace[state.step - 1].dead_ends]
        return first(dead_ends or again)


class NeverMarksVisited(SearchMistake):
    name = "never_marks_visited"
    message = "Your search goes round in circles: it returns to cells that it has already visited."
    hint = "Where does your code mark a cell as visited, and where does it check that mark?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return a few failed trials in which the search pushes the same cells many times."""
        endless = [trial for trial in tester.failed if trial.symptom is Symptom.ENDLESS]
        gave_up = [trial for trial in tester.failed_with_path if trial.symptom is Symptom.GAVE_UP]
        with_path = [trial for trial in endless if trial.fewest_moves]
        suspects = endless[:2] + with_path[:2] + gave_up[:2]
        return [trial for trial in suspects if _revisits(tester, trial.maze)]

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        return first(repeated_pushes(trace))


class NeverBacktracks(SearchMistake):
    name = "never_backtracks"
    message = "Your search does not backtrack: it gets no further than the first dead end."
    hint = "At a dead end, which cell is the last that may still have an untried direction?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return failed trials, if the search is right in corridors but stops at a dead end."""

        def walks_once(maze: Maze) -> bool:
            return any(
                all(manhattan(*pair) == 1 for pair in pairwise(order))
                and set(maze.neighbors(order[-1])) <= set(order)
                and maze.goal not in order
                for order in orders(tester.observe(maze), maze).values()
            )

        sample = tester.failed_with_path[:: len(tester.failed_with_path) // WALKS_WATCHED + 1]
        if any(trial.run.recursed and trial.run.error == "TypeError" for trial in sample):
            return []  # a call did come back from the dead end, but with a result of the wrong type
        if tester.passes(suite()["corridors"]) and all(walks_once(trial.maze) for trial in sample):
            return sample
        return []


class Revisit(Enum):
    """The ways in which a search can come back to a cell."""

    AFTER_A_POP = 1
    WHILE_ON_THE_STACK = 2


def _revisits(tester: SearchTester, maze: Maze) -> Revisit | None:
    """Return how the search comes back to open cells many times, or None if it does not."""
    stack = tester.observe(maze).stack
    if stack is None:
        return None
    times = Counter(filter(maze.is_open, stack.pushed))
    often = [cell for cell in times if times[cell] > OFTEN]
    copies, most_copies = Counter[Cell](), 0
    for event in stack.events:
        if maze.is_open(event.cell):
            copies[event.cell] += event.change
            most_copies = max(most_copies, copies[event.cell])
    if often and most_copies == 1 and stack.is_route:
        return Revisit.AFTER_A_POP
    if len(often) > 1 and (stack.is_one_object or most_copies > 1):
        return Revisit.WHILE_ON_THE_STACK
    return None
