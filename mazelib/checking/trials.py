"""Try a search on mazes, and look for the smallest on which it fails."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..core.maze import OPEN, WALL, Cell, Maze
from ..core.measures import measure
from ..running.arguments import search_arguments
from ..running.faults import Fault, Symptom, ending_fault, returned_cells, search_fault
from ..running.job import Job, Run
from ..running.runner import Runner
from ..trace.words import pluralize
from ..watching.interpret.function_recorder import observer_for
from ..watching.interpret.observation import Observation, observation
from .memory import EarlierCall

BASE_LINES = 400_000  # the full limit on the smallest maze
RETRY_LINES = 50_000  # in place of those, once the search has hung on some maze
MAX_KILLS = 4  # each costs a new process, so after these no more mazes are tried
LINES_A_SECOND, OBSERVED_LINES_A_SECOND = 2_000_000, 100_000
CELLS_PER_MEGABYTE = 200
USUAL_RECURSION_LIMIT, CALLS_PER_CELL = 1000, 5
SHRINK_TRIES, ENDLESS_SHRINK_TRIES = 250, 60


class Trial(NamedTuple):
    """One run on one maze, and what was wrong with it."""

    maze: Maze
    run: Run
    fault: Fault | None
    fewest_moves: int | None  # on the shortest path, or None if there is no path
    was_cut_short: bool  # it was stopped before its full limit of lines, so it may not be endless

    @property
    def symptom(self) -> Symptom | None:
        """The way in which the answer was wrong, or None if it was right."""
        return self.fault.symptom if self.fault else None

    @property
    def cells(self) -> list[Cell]:
        """The cells that the search returned."""
        return returned_cells(self.run) or []


class SearchTester:
    """Runs one search on any maze, and remembers the results.

    Once a run has used up its full limit of lines, the next ones get a short limit, to save time.
    `confirm` repeats such a run with more lines, before it is reported.
    """

    def __init__(self, runner: Runner, name: str, form: str, task: str) -> None:
        self.runner, self.name, self.form, self.task = runner, name, form, task
        self.mazes: list[Maze] = []  # those that the verdict rests on
        self.must_stop = False  # it has had to be killed, which is too slow to do often
        self._has_hung = False
        self._trials: dict[Maze, Trial] = {}
        self._observed: dict[Maze, Run] = {}

    @property
    def trials(self) -> list[Trial]:
        """The trials of `mazes`, the smallest first."""
        return sorted(map(self.trial, self.mazes), key=lambda trial: trial.maze.grid.size)

    @property
    def failed(self) -> list[Trial]:
        """The trials that went wrong."""
        return [trial for trial in self.trials if trial.fault]

    @property
    def failed_with_path(self) -> list[Trial]:
        """The trials that went wrong although there was a path of one move or more."""
        return [trial for trial in self.failed if trial.fewest_moves]

    def trial(self, maze: Maze) -> Trial:
        """Return the trial on a maze. The search runs only once on each maze."""
        if maze not in self._trials:
            self._trials[maze] = self._try(maze, _short_limit(maze) if self._has_hung else None)
        return self._trials[maze]

    def confirm(self, trial: Trial, extra_lines: int | None = None) -> Trial:
        """Return the trial, run again with more lines if it was cut short."""
        if trial.was_cut_short:
            max_lines = None if extra_lines is None else trial.run.lines + extra_lines
            trial = self._trials[trial.maze] = self._try(trial.maze, max_lines)
        return trial

    def retry(self, maze: Maze, **changes: Any) -> Trial:
        """Return a new trial on a maze, with changes to the fields of its Job."""
        hangs = self.trial(maze).run.ending == "stopped"
        return self._try(maze, _short_limit(maze) if hangs else None, **changes)

    def earlier_call(self, maze: Maze, then_forget: bool = False) -> EarlierCall:
        """Return a call on this maze, for a Job's `before`."""
        return EarlierCall(search_arguments(self.form, maze), then_forget)

    def passes(self, mazes: Iterable[Maze]) -> bool:
        """Return whether the search is right on all of these mazes."""
        return not self.must_stop and all(self.trial(maze).fault is None for maze in mazes)

    def observed_run(self, maze: Maze) -> Run:
        """Return a run on this maze in which the search's containers are recorded."""
        if maze not in self._observed:
            self._observed[maze] = self.retry(maze, observer=observer_for(maze)).run
        return self._observed[maze]

    def observe(self, maze: Maze) -> Observation:
        """Return what the search's containers did on a maze."""
        return observation(self.observed_run(maze))

    def reached(self, maze: Maze) -> set[Cell]:
        """Return the cells that were ever in the search's stack, if one was seen."""
        stack = self.observe(maze).stack
        return {event.cell for event in stack.events} if stack else set()

    def shrink(self, trial: Trial) -> Trial:
        """Return the trial on the smallest maze that is found to give the same fault."""
        tries = ENDLESS_SHRINK_TRIES if trial.symptom is Symptom.ENDLESS else SHRINK_TRIES
        smallest, candidates = trial, _smaller(trial.maze)
        while tries and not self.must_stop and (maze := next(candidates, None)):
            moves = _fewest_moves(maze)
            if (moves is None, moves == 0) == (trial.fewest_moves is None, trial.fewest_moves == 0):
                tries -= 1
                if fails_alike(self.trial(maze), trial):
                    smallest, candidates = self.trial(maze), _smaller(maze)
        smallest = self.confirm(smallest)
        return smallest if fails_alike(smallest, trial) else trial

    def _try(self, maze: Maze, max_lines: int | None, **changes: Any) -> Trial:
        """Run the search once and judge it. With `max_lines=None`, it gets its full limit."""
        cells = int((maze.grid == OPEN).sum())
        lines = max_lines or _full_limit(cells, self._has_hung)
        speed = OBSERVED_LINES_A_SECOND if "observer" in changes else LINES_A_SECOND
        job = Job(
            search_arguments(self.form, maze),
            max_lines=lines,
            seconds=Job.seconds + lines / speed,
            megabytes=Job.megabytes + cells // CELLS_PER_MEGABYTE,
            recursion_limit=USUAL_RECURSION_LIMIT + CALLS_PER_CELL * cells,
        )
        kills = self.runner.kills
        run = self.runner.run(replace(job, **changes))
        if self.runner.kills > kills and run.ending != "returned":
            is_stuck_in_c = run.lines <= _short_limit(maze)
            self.must_stop |= is_stuck_in_c or self.runner.kills > MAX_KILLS
        if max_lines is None and run.ending == "stopped":
            self._has_hung = True
        fault = _JUDGES.get(self.task, search_fault)(run, maze)
        was_cut_short = max_lines is not None and run.lines > max_lines
        return Trial(maze, run, fault, _fewest_moves(maze), was_cut_short)


@lru_cache(maxsize=512)  # every check tries the same mazes, and some of them several times
def _fewest_moves(maze: Maze) -> int | None:
    """Return the length of the shortest path, or None if there is no path."""
    return measure(maze).route_length


def _full_limit(open_cells: int, has_hung: bool) -> int:
    """Return enough lines for cubic time on a small maze, or for linear time on a large one."""
    base = RETRY_LINES if has_hung else BASE_LINES
    return base + min(4 * open_cells**3, 12_000_000 + 500 * open_cells)


def _short_limit(maze: Maze) -> int:
    """Return enough lines for a search that handles each cell a few times."""
    return 3000 + 100 * int((maze.grid == OPEN).sum())


def fails_alike(first: Trial, second: Trial) -> bool:
    """Return whether two trials have the same symptom and the same exception."""
    return first.symptom is second.symptom and first.run.error == second.run.error


def _shortest_fault(run: Run, maze: Maze) -> Fault | None:
    """Return what is wrong, or None if no path to the nearest or the first goal is shorter."""
    fault, path = search_fault(run, maze), returned_cells(run)
    if fault or not path:
        return fault
    moves, measures = len(path) - 1, measure(maze)
    best = measures.route_length
    if moves == best or (path[-1] == maze.goal and moves == measures.distances[maze.goal]):
        return None
    return Fault(Symptom.TOO_LONG, f"took {pluralize(moves, 'move')}, where {best} would do")


def _reachable_fault(run: Run, maze: Maze) -> Fault | None:
    """Return what is wrong, or None if it says rightly whether there is a path."""
    if fault := ending_fault(run):
        return fault
    if run.value not in (True, False, None):
        return Fault(Symptom.WRONG_TYPE, f"returned {run.shown}. It should return True or False")
    if run.value and _fewest_moves(maze) is None:
        return Fault(Symptom.FALSE_YES, f"returned {run.shown}", maze.goal)
    if not run.value and measure(maze).distances[maze.goal] >= 0:
        return Fault(Symptom.GAVE_UP, f"returned {run.shown}, but there is a path")
    return None


_JUDGES = {"shortest": _shortest_fault, "reachable": _reachable_fault}


def _smaller(maze: Maze) -> Iterator[Maze]:
    """Yield the maze without each row or column in turn, and then with each cell as a wall."""
    ends = np.array([maze.start, *maze.goals])
    for axis, length in enumerate(maze.grid.shape):
        for index in sorted(set(range(length)) - set(ends[:, axis].tolist())):
            moved = ends.copy()
            moved[ends[:, axis] > index, axis] -= 1
            yield Maze(np.delete(maze.grid, index, axis), moved[0], moved[1:])
    for row, col in np.argwhere(maze.grid == OPEN).tolist():
        if (row, col) not in (maze.start, *maze.goals):
            grid = maze.grid.copy()
            grid[row, col] = WALL
            yield Maze(grid, maze.start, maze.goals)
