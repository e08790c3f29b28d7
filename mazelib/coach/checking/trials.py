"""Try a search on mazes, and look for the smallest on which it fails."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...maze import OPEN, WALL, Maze
from ...measures import measure
from ...words import pluralize
from ..running.arguments import search_arguments
from ..running.faults import Fault, Symptom, returned_cells, returned_path, search_fault
from ..running.job import Job, Run
from ..running.runner import Runner
from ..watching.follower import follower
from .memory import EarlierCall


class Trial(NamedTuple):
    """One run on one maze, and what was wrong with it."""

    maze: Maze
    run: Run
    fault: Fault | None
    moves: int | None  # of the shortest route

    @property
    def kind(self) -> Symptom | None:
        """The kind of fault."""
        return self.fault.symptom if self.fault else None

    @property
    def cells(self) -> list[tuple[int, int]]:
        """The cells that it returned."""
        return returned_cells(self.run) or []


class Bench:
    """Runs one search on any maze, and remembers the results."""

    def __init__(self, runner: Runner, form: str, shortest: bool) -> None:
        self.runner, self.form, self.shortest = runner, form, shortest
        self._trials: dict[Any, Trial] = {}
        self._is_endless = False
        self.is_spent = False  # a run has had to be killed, which is too slow to do often

    def trial(self, maze: Maze, **options: Any) -> Trial:
        """Run it on a small budget of lines, then on a large one, unless it has overrun that."""
        key = maze, *sorted(options.items())
        if key not in self._trials:
            cells = sum(int((m.grid == OPEN).sum()) for m in [maze, *options.get("before", ())])
            job = Job(
                search_arguments(self.form, maze),
                observer=follower(maze) if options.get("follow") else None,
                max_lines=3000 + 100 * cells,
                seconds=3 + cells / 2000,
                megabytes=500 + cells // 200,
                recursion_limit=1000 + 5 * cells,
            )
            for first in options.get("before", ()):
                before = EarlierCall(search_arguments(self.form, first), "forget" in options)
                job = replace(job, before=before)
            losses = self.runner.kills
            run = self.runner.run(job)
            was_killed = self.runner.kills > losses
            if run.ending == "stopped" and not self._is_endless and run.lines > job.max_lines:
                lines = 400_000 + min(4 * cells**3, 12_000_000 + 500 * cells)
                patient = self.runner.run(replace(job, max_lines=lines, seconds=2 * job.seconds))
                self._is_endless = patient.ending == "stopped"
                run = run if self._is_endless else patient
            self.is_spent |= (
                was_killed
                and run.ending != "returned"
                and (run.lines <= job.max_lines or self.runner.kills > 4)
            )
            fault = search_fault(run, maze)
            if self.shortest and not fault:
                fault = _length_fault(run, maze)
            self._trials[key] = Trial(maze, run, fault, measure(maze).route_length)
        return self._trials[key]

    def passes(self, mazes: Any) -> bool:
        """Is it right on all of these?"""
        return not self.is_spent and all(self.trial(maze).fault is None for maze in mazes)

    def followed(self, maze: Maze) -> Run:
        """A run in which its containers are followed."""
        return self.trial(maze, follow=True).run

    def shrink(self, trial: Trial) -> Trial:
        """Drop rows and columns, and wall cells up, for as long as the same fault remains."""
        tries = 60 if trial.kind is Symptom.ENDLESS else 250
        while True:
            for maze in _smaller(trial.maze):
                moves = measure(maze).route_length
                if (moves is None, moves == 0) != (trial.moves is None, trial.moves == 0):
                    continue
                if (tries := tries - 1) < 0 or self.is_spent:
                    return trial
                attempt = self.trial(maze)
                if (attempt.kind, attempt.run.error) == (trial.kind, trial.run.error):
                    trial = attempt
                    break
            else:
                return trial


def _length_fault(run: Run, maze: Maze) -> Fault | None:
    """None if no path is shorter. A search may aim for the nearest goal, or for the first."""
    if (path := returned_path(run)) is None:
        return None
    moves, measures = len(path) - 1, measure(maze)
    best = measures.route_length
    if moves == best or (path[-1] == maze.goal and moves == measures.distances[maze.goal]):
        return None
    return Fault(Symptom.TOO_LONG, f"took {pluralize(moves, 'move')}, where {best} would do")


def is_walled(maze: Maze) -> bool:
    """Is there a wall all the way round?"""
    return bool(maze.grid[[0, -1]].all() and maze.grid[:, [0, -1]].all())


def _smaller(maze: Maze) -> Iterator[Maze]:
    ends = np.array([maze.start, *maze.goals])
    for axis, length in enumerate(maze.grid.shape):
        for index in sorted(set(range(length)) - set(ends[:, axis].tolist())):
            moved = ends.copy()
            moved[:, axis] -= moved[:, axis] > index
            yield Maze(np.delete(maze.grid, index, axis), moved[0], moved[1:])
    for row, col in np.argwhere(maze.grid == OPEN).tolist():
        if (row, col) not in (maze.start, *maze.goals):
            grid = maze.grid.copy()
            grid[row, col] = WALL
            yield Maze(grid, maze.start, maze.goals)
