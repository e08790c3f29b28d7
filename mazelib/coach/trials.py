"""Try a search on mazes, and look for the smallest on which it fails."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..maze import OPEN, WALL, Maze
from ..measures import measure
from .faults import Fault, find_fault
from .job import Job, Run
from .runner import Runner


class Trial(NamedTuple):
    """One run on one maze, and what was wrong with it."""

    maze: Maze
    run: Run
    fault: Fault | None
    moves: int | None  # of the shortest route

    @property
    def kind(self) -> str:
        """The kind of fault. Endless recursion counts as never ending."""
        if self.run.error == "RecursionError":
            return "stopped"
        return self.fault.kind if self.fault else "right"

    @property
    def cells(self) -> list[tuple[int, int]]:
        """The cells that it returned."""
        return list(self.run.value or ()) if self.run.ending == "returned" else []


class Bench:
    """Runs one search on any maze, and remembers the results."""

    def __init__(self, runner: Runner, shortest: bool) -> None:
        self.runner, self.shortest = runner, shortest
        self._trials: dict[Any, Trial] = {}
        self._is_endless = False
        self.is_spent = False  # a run has had to be killed, which is too slow to do often

    def trial(self, maze: Maze, **options: Any) -> Trial:
        """Run it on a small budget of lines, then on a large one, unless it has overrun that."""
        key = maze, *sorted(options.items())
        if key not in self._trials:
            cells = sum(int((m.grid == OPEN).sum()) for m in [maze, *options.get("before", ())])
            job = Job("search", maze, 3000 + 100 * cells, depth=1000 + 5 * cells, **options)
            seconds, megabytes, losses = 3 + cells / 2000, 500 + cells // 200, self.runner.losses
            run = self.runner.run(job, seconds, megabytes)
            was_killed = self.runner.losses > losses
            if run.ending == "stopped" and not self._is_endless and run.lines > job.lines:
                lines = 400_000 + min(4 * cells**3, 12_000_000 + 500 * cells)
                patient = self.runner.run(job._replace(lines=lines), 2 * seconds, megabytes)
                self._is_endless = patient.ending == "stopped"
                run = run if self._is_endless else patient
            self.is_spent |= (
                was_killed
                and run.ending != "returned"
                and (run.lines <= job.lines or self.runner.losses > 4)
            )
            fault = find_fault(run, maze, self.shortest)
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
        tries = 60 if trial.kind == "stopped" else 250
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
