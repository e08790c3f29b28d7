"""Mistakes in which cells a search treats as neighbors."""

from itertools import pairwise

from ...core.maze import DIRECTIONS, Cell, Maze
from ...core.measures import manhattan, measure
from ...running.faults import Symptom
from ...trace.maze_trace import MazeTrace
from ..steps import first, first_wrong_step, pushes
from ..suite import ONE_MOVE, STRAIGHT, is_one_area, is_walled
from ..trials import SearchTester, Trial
from .base import SearchMistake, Wording, mostly

MAZES_WATCHED = 6  # at most, since a run that is watched is slow


class NoBoundsCheck(SearchMistake):
    name = "no_bounds_check"
    message = "Your search looks past the last row or column."
    hint = "Not every maze has a wall around it. What must be true of a cell before you look it up?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the trials that leave the grid, where walls above and left rule out index -1."""

        def falls_off(trial: Trial) -> bool:
            if not (trial.maze.grid[0].all() and trial.maze.grid[:, 0].all()):
                return False
            if trial.run.error in ("IndexError", "KeyError"):
                return True
            return trial.symptom in (Symptom.OUTSIDE, Symptom.ENDLESS)

        return list(filter(falls_off, _only_at_edges(tester)))


class WrapsAroundEdge(SearchMistake):
    name = "wraps_around_edge"
    message = "Your search walks off one edge of the grid and comes out on the other side."
    hint = "What does Python give you for index -1? Which cells have a neighbor with that index?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the trials whose path wraps around, or else whose stack continues from -1."""

        def path_wraps(trial: Trial) -> bool:
            if any(min(cell) < 0 for cell in trial.cells):
                return True
            across = [(trial.maze.rows - 1, 0), (0, trial.maze.cols - 1)]
            for here, there in pairwise(trial.cells):
                jump = abs(here[0] - there[0]), abs(here[1] - there[1])
                if sum(jump) > 1 and jump in across:
                    return True
            return False

        def stack_wraps(trial: Trial) -> bool:
            lowest = min(map(min, tester.reached(trial.maze)), default=0)
            # A search may push index -1 only to test it.
            goes_on = lowest < -1 or (lowest < 0 and trial.run.error == "IndexError")
            return goes_on or _crosses_to_the_goal(tester, trial)

        at_edges = _only_at_edges(tester)
        wrapped = list(filter(path_wraps, at_edges))
        return wrapped or list(filter(stack_wraps, at_edges[:MAZES_WATCHED]))

    def wrong_step(self, trace: MazeTrace, trial: Trial) -> int | None:
        step = first_wrong_step(trace, trial)
        return step or first([state for state in pushes(trace) if min(state.cell) < 0])


class ThroughWall(SearchMistake):
    name = "through_wall"
    message = "Your search makes a move that is not allowed: onto a wall, over one, or diagonally."
    hint = "List the moves that your code tries from one cell. What does it check about each?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the trials whose paths have such moves, or that reach a goal behind walls."""

        def has_illegal_moves(trial: Trial) -> bool:
            if trial.symptom not in (Symptom.WALL, Symptom.JUMP):
                return False
            steps = pairwise([trial.maze.start, *trial.cells])
            return all(
                manhattan(here, there) <= 1 or _is_shortcut(trial.maze, here, there)
                for here, there in steps
            )

        paths = [trial for trial in tester.failed_with_path if trial.cells]
        narrow = [trial for trial in paths if not measure(trial.maze).loops]  # they have one route
        shown = [
            trial
            for trial in mostly(has_illegal_moves, narrow or paths)
            if not is_one_area(trial.cells, trial.maze)
        ]
        return shown or [trial for trial in tester.failed if _crosses_to_the_goal(tester, trial)]


class MissingDirection(SearchMistake):
    name = "missing_direction"
    message = "Your search does not move in one of the four directions."
    hint = (
        "Write out every neighbor that your code looks at from (5, 5). Are there four? "
        "If so, which condition rejects this one?"
    )

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the straight corridors in which the search does not make even one move."""
        blocked = [direction for direction, maze in STRAIGHT.items() if tester.trial(maze).fault]
        if len(blocked) == len(DIRECTIONS):
            return []
        trials = [tester.trial(ONE_MOVE[direction]) for direction in blocked]
        if any(
            not trial.fault or trial.maze.goal in tester.reached(trial.maze) for trial in trials
        ):
            return []
        return [tester.trial(STRAIGHT[direction]) for direction in blocked]

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        return trial

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        direction = next(direction for direction, maze in STRAIGHT.items() if maze == trial.maze)
        return Wording(f"{self.message} Here it has to go {direction}.", self.hint)


def _only_at_edges(tester: SearchTester) -> list[Trial]:
    """Return the failures on mazes with open edges, if there are none on mazes with a border."""
    if any(is_walled(trial.maze) for trial in tester.failed_with_path or tester.failed):
        return []
    return [trial for trial in tester.failed if not is_walled(trial.maze)]


def _crosses_to_the_goal(tester: SearchTester, trial: Trial) -> bool:
    """Return whether the search said True after it reached a goal that has no path to it."""
    ends = {trial.maze.start, trial.maze.goal}
    return trial.symptom is Symptom.FALSE_YES and ends <= tester.reached(trial.maze)


def _is_shortcut(maze: Maze, here: Cell, there: Cell) -> bool:
    """Return whether a move is diagonal, or jumps straight over a wall."""
    middle = (here[0] + there[0]) // 2, (here[1] + there[1]) // 2
    is_diagonal = abs(here[0] - there[0]) == 1
    return manhattan(here, there) == 2 and (is_diagonal or not maze.is_open(middle))
