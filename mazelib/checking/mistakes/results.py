"""Mistakes in what a search returns, and in its special cases."""

from collections import Counter
from collections.abc import Callable

from ...core.maze import Cell, Maze
from ...core.measures import measure
from ...running.faults import Symptom, path_fault
from ...trace.maze_trace import MazeTrace
from ..steps import first, first_detour, first_wrong_step, pops
from ..suite import SMALL_LOOP, from_rows, is_one_area, walled
from ..trials import SearchTester, Trial
from .base import SearchMistake, Wording, mostly

MAZES_WATCHED = 8  # at most, since a run that is watched is slow


class MissesGoal(SearchMistake):
    name = "misses_goal"
    message = "Your search gets to the goal, but goes on as if it were any other cell."
    hint = "Print both sides of your goal condition. Is it == between two (row, col) tuples?"
    goals = [walled(from_rows(rows)) for rows in ["SG. ### .##", "S.G ### .##", "S.. ### G##"]]
    shorter = walled(from_rows("S.# ### G##"))

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return a trial, if the search walks a whole corridor alike wherever the goal is."""
        near, far, cut_off = map(tester.trial, self.goals)
        runs = {
            (trial.run.lines, trial.run.shown, trial.run.printed) for trial in (near, far, cut_off)
        }
        if len(runs) > 1 or not near.fault or near.symptom is Symptom.ENDLESS:
            return []
        reached = tester.reached(far.maze)
        goes_to_the_end = far.run.lines > tester.trial(self.shorter).run.lines
        return [near] if goes_to_the_end and (far.maze.goal in reached or not reached) else []

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        pop = first([state for state in pops(trace) if state.cell == trace.maze.goal])
        return min(filter(None, [pop, first_wrong_step(trace, trial)]), default=None)


class ReturnsNoPath(SearchMistake):
    name = "returns_no_path"
    message = "Your function does not return the path."
    hint = "What value does each `return` give to its caller, and what does the caller do with it?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return failed trials, if the search returns no cells even when it reaches the goal."""

        def lacks_the_path(trial: Trial) -> bool:
            if trial.symptom is Symptom.WRONG_TYPE and trial.run.value is not False:
                return tester.task != "reachable"
            says_no = trial.symptom in (Symptom.GAVE_UP, Symptom.WRONG_TYPE)
            return says_no and _arrives(tester, trial.maze)

        if any(
            trial.cells or not trial.fault
            for trial in tester.trials
            if (trial.fewest_moves or 0) > 1
        ):
            return []
        return mostly(lacks_the_path, tester.failed_with_path[:MAZES_WATCHED])

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        """Return the first wrong step, but not a pop of the goal, which may only read the path."""
        step = first_wrong_step(trace, trial)
        return None if step is None or trace[step].cell == trace.maze.goal else step

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        hint = self.hint
        if trial.run.printed:
            hint = f"Printing shows a value to you, but not to the caller. {hint}"
        if tester.task == "reachable":
            return Wording("Your function does not return True when it gets to the goal.", hint)
        if trial.run.value is None and not trial.run.printed:
            hint += " A list's reverse() method returns None."
        if trial.run.value == []:
            hint = "The list that it returns is empty by then. When do cells go in, and come out?"
        if trial.run.value is True:
            hint += ' If True or False is all that you need, check it with the task "reachable".'
        return Wording(self.message, hint)


class ReversedPath(SearchMistake):
    name = "reversed_path"
    message = "Your path is backwards: it runs from the goal to the start."
    hint = "Which cell goes into your result first? A stack pops the newest cell first (LIFO)."

    def evidence(self, tester: SearchTester) -> list[Trial]:
        # With an end missing as well, a path of one or two cells has no direction.
        return _fixed_by(lambda path, maze: _with_ends(path[::-1], maze), tester, min_cells=3)

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        return None


class MissingEndpoint(SearchMistake):
    name = "missing_endpoint"
    message = "Your path leaves out the start or the goal. It must include both."
    hint = "Look at the first and the last iteration of the loop that builds the path."

    def evidence(self, tester: SearchTester) -> list[Trial]:
        return _fixed_by(_with_ends, tester, min_cells=1)

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        return None


class NotShortest(SearchMistake):
    name = "not_shortest"
    message = "Your path is valid, but there is a shorter one."
    hint = "In which order must cells be explored, so that the first arrival is the quickest?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        is_all = all(trial.symptom is Symptom.TOO_LONG for trial in tester.failed_with_path)
        return tester.failed_with_path if is_all else []

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        return first_detour(trace, trial)


class StackIsNotRoute(SearchMistake):
    name = "stack_is_not_route"
    message = "Your function returns its stack, but it pushes several neighbors of one cell."
    hint = (
        "A stack is the path only if each cell is pushed onto its own neighbor. "
        "What should your loop over the neighbors do, once it has pushed one?"
    )

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the trials whose path is the stack, and jumps between two neighbors of a cell."""

        def has_siblings(trial: Trial) -> bool:
            if not trial.fault or trial.symptom is not Symptom.JUMP:
                return False
            jump = trial.cells.index(trial.fault.cell or trial.maze.start)
            pair = set(trial.cells[jump - 1 : jump + 1])
            return any(pair <= set(trial.maze.neighbors(cell)) for cell in trial.cells[:jump])

        shown = mostly(has_siblings, tester.failed_with_path)
        return shown if shown and _returns_its_stack(tester, shown[0]) else []


class KeepsDeadEnds(SearchMistake):
    name = "keeps_dead_ends"
    message = "Your function returns the cells that it visited, not the path."
    hint = "What should happen to a cell in your result once it turns out to be a dead end?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the trials that give a connected area with more cells than the only route."""
        areas = mostly(lambda trial: is_one_area(trial.cells, trial.maze), tester.failed_with_path)
        with_one_route = [trial for trial in areas if not measure(trial.maze).loops]
        shown = [
            trial
            for trial in with_one_route
            if len(set(trial.cells)) > (trial.fewest_moves or 0) + 1
        ]
        return [] if shown and _returns_its_stack(tester, shown[0]) else shown

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        return first_detour(trace, trial)


class MishandlesNoPath(SearchMistake):
    name = "mishandles_no_path"
    message = "Your function goes wrong when there is no path."
    hint = "What does your stack or queue hold once everything has been tried? What runs next?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        return (
            []
            if tester.failed_with_path
            else [trial for trial in tester.failed if trial.fewest_moves is None]
        )

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        right = "False" if tester.task == "reachable" else "None"
        hint = self.hint
        if trial.symptom is Symptom.FALSE_YES:
            hint = "Which `return` does it reach on this maze? Is it at the goal by then?"
        return Wording(f"{self.message} It should return {right}.", hint)


class MishandlesStartIsGoal(SearchMistake):
    name = "mishandles_start_is_goal"
    message = "Your function goes wrong when the start is the goal. That path has one cell."
    hint = "When does your code first ask whether it is at the goal?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        return tester.failed if all(trial.fewest_moves == 0 for trial in tester.failed) else []


def _arrives(tester: SearchTester, maze: Maze) -> bool:
    """Return whether the search seems to have reached the goal.

    It has if it pushed the goal, or if it printed something and got next to the goal. Where no
    stack was seen, printing is enough.
    """
    reached = tester.reached(maze)
    is_near = not reached or not reached.isdisjoint(maze.neighbors(maze.goal))
    return maze.goal in reached or (is_near and bool(tester.trial(maze).run.printed))


def _returns_its_stack(tester: SearchTester, trial: Trial) -> bool:
    """Return whether the result is what was left in the container that the search pops from."""
    stack, emptied = tester.observe(trial.maze).stack, tester.observe(SMALL_LOOP).stack
    if not (stack and emptied and stack.name == emptied.name and emptied.was_popped):
        return False
    left: Counter[Cell] = Counter()
    for event in stack.events:
        left[event.cell] += event.change
    return left == Counter(trial.cells)


def _fixed_by(
    fix: Callable[[list[Cell], Maze], list[Cell]], tester: SearchTester, min_cells: int
) -> list[Trial]:
    """Return the trials whose path becomes valid with this change, if that is true of most."""

    def is_fixed(trial: Trial) -> bool:
        is_about_ends = trial.symptom is Symptom.WRONG_END
        return is_about_ends and path_fault(fix(trial.cells, trial.maze), trial.maze) is None

    paths = [trial for trial in tester.failed_with_path if len(trial.cells) >= min_cells]
    return mostly(is_fixed, paths) if 2 * len(paths) > len(tester.failed_with_path) else []


def _with_ends(path: list[Cell], maze: Maze) -> list[Cell]:
    """Return the path with the start and the goal added, where they are missing."""
    if path[0] != maze.start:
        path = [maze.start, *path]
    if path[-1] != maze.goal:
        path = [*path, maze.goal]
    return path
