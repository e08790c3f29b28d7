"""Name the mistake behind wrong answers, from where a search fails and where it does not.

Each rule gives the trials that show its mistake, or none. The first rule that fits wins.
"""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ...maze import Cell, Maze
from ...measures import manhattan, measure
from ...trace.narration import ENTERS
from ..running.faults import Symptom, path_fault
from ..watching.observation import observation
from .depth import orders
from .suite import FAR_CORNER, SMALL_LOOP, STRAIGHT, mirrors, squared, suite
from .trials import Bench, Trial, is_walled


class Doctor:
    """Holds the trials of a search that has failed."""

    def __init__(self, bench: Bench, trials: list[Trial]) -> None:
        self.bench, self.trials = bench, sorted(trials, key=lambda trial: trial.maze.grid.size)
        self.failed = [trial for trial in self.trials if trial.fault]
        self.with_path = [trial for trial in self.failed if trial.moves]
        self.endless = [trial for trial in self.failed if trial.kind == Symptom.ENDLESS]

    def diagnose(self) -> tuple[str, Trial]:
        """The mistake's name, and the smallest trial that shows it."""
        rules = [
            self.keeps_state,
            self.returns_no_path,
            self.reversed_path,
            self.missing_endpoint,
            self.not_shortest,
            self.unmarks_on_backtrack,
            self.no_bounds_check,
            self.wraps_around_edge,
            self.mishandles_no_path,
            self.mishandles_start_is_goal,
            self.swaps_row_col,
            self.through_wall,
            self.never_marks_visited,
            self.missing_direction,
            self.keeps_dead_ends,
            self.never_backtracks,
        ]
        for rule in [self.mishandles_no_path] if self.bench.is_spent else rules:
            if shown := rule():
                return rule.__name__, shown[0]
        return "other", (self.with_path or self.failed)[0]

    def keeps_state(self) -> list[Trial]:
        """It came with a memory of calls in the notebook, and is right once that is emptied."""
        sample = self.failed[:2] + self.failed[-2:]
        again = (self.bench.trial(t.maze, before=(FAR_CORNER,), forget=True) for t in sample)
        is_cured = all(trial.fault is None for trial in again)
        return (
            sample
            if is_cured and self.bench.trial(sample[0].maze, before=(FAR_CORNER,)).fault
            else []
        )

    def returns_no_path(self) -> list[Trial]:
        if any(trial.cells for trial in self.trials if trial.moves):
            return []
        return self._mostly(
            lambda trial: (
                (trial.kind == Symptom.WRONG_TYPE and trial.run.shown != "False")
                or (trial.kind == Symptom.GAVE_UP and self._arrives(trial))
            ),
            among=self.with_path[:8],
        )

    def reversed_path(self) -> list[Trial]:
        return self._mended_by(lambda path, maze: _with_ends(path[::-1], maze), longer_than=2)

    def missing_endpoint(self) -> list[Trial]:
        return self._mended_by(_with_ends, longer_than=0)

    def not_shortest(self) -> list[Trial]:
        return (
            self.with_path
            if all(trial.kind == Symptom.TOO_LONG for trial in self.with_path)
            else []
        )

    def unmarks_on_backtrack(self) -> list[Trial]:
        """It ends on small mazes but not in open areas, or pushes again what it has popped."""
        if not self.endless:
            return []
        small = [SMALL_LOOP, *suite()["corridors"], *suite()["dead ends"][:4]]
        if all(self.bench.trial(maze).kind != Symptom.ENDLESS for maze in small):
            return [t for t in self.endless if is_walled(t.maze) and measure(t.maze).loops > 9]
        sample = self.endless[:3] + self.endless[-2:]
        if any(self._revisits(trial) == "while held" for trial in sample):
            return []
        return list(filter(self._revisits, sample))

    def no_bounds_check(self) -> list[Trial]:
        return [
            trial
            for trial in self._only_at_edges()
            if (trial.maze.grid[0].all() and trial.maze.grid[:, 0].all())
            and (
                trial.run.error in ("IndexError", "KeyError")
                or trial.kind in (Symptom.OUTSIDE, Symptom.ENDLESS)
            )
        ]

    def wraps_around_edge(self) -> list[Trial]:
        def wraps(trial: Trial) -> bool:
            across = trial.maze.rows - 1, trial.maze.cols - 1
            jumps = (np.abs(np.subtract(*pair)) for pair in pairwise(trial.cells))
            return any(min(cell) < 0 for cell in trial.cells) or any(
                jump.sum() > 1 and (jump == across).any() for jump in jumps
            )

        def falls_off(trial: Trial) -> bool:  # it goes on from index -1, until it crashes or hangs
            run = self.bench.followed(trial.maze)
            off = [min(cell) for one in observation(run).followed[:1] for _, cell, _ in one.events]
            return min(off, default=0) < (0 if run.error == "IndexError" else -1)

        at_edges = self._only_at_edges()
        return list(filter(wraps, at_edges)) or list(filter(falls_off, at_edges[:6]))

    def mishandles_no_path(self) -> list[Trial]:
        return [] if self.with_path else [trial for trial in self.failed if trial.moves is None]

    def mishandles_start_is_goal(self) -> list[Trial]:
        return [] if self.with_path else self.failed

    def swaps_row_col(self) -> list[Trial]:
        """It fails on plain mazes, but not on those that a swap leaves the same."""
        if swapped := self._mended_by(lambda path, _: [cell[::-1] for cell in path], 0):
            return swapped
        blocked = [trial for trial in map(self.bench.trial, STRAIGHT.values()) if trial.fault]
        is_about_shape = len(blocked) > 1 or self.bench.passes(squared(t.maze) for t in blocked)
        return blocked if blocked and is_about_shape and self.bench.passes(mirrors()) else []

    def through_wall(self) -> list[Trial]:
        def cheats(trial: Trial) -> bool:
            if trial.kind not in (Symptom.WALL, Symptom.JUMP):
                return False
            steps = pairwise([trial.maze.start, *trial.cells])
            return all(manhattan(a, b) <= 1 or _is_shortcut(trial.maze, a, b) for a, b in steps)

        paths = [trial for trial in self.with_path if trial.cells]
        narrow = [trial for trial in paths if not measure(trial.maze).loops]  # no luck in these
        shown = self._mostly(cheats, among=narrow or paths)
        return [trial for trial in shown if not _is_explored(trial)]

    def never_marks_visited(self) -> list[Trial]:
        suspects = [
            trial for trial in self.with_path if trial.kind in (Symptom.ENDLESS, Symptom.GAVE_UP)
        ]
        suspects.sort(key=lambda trial: trial.kind != Symptom.ENDLESS)
        return [trial for trial in suspects[:3] if self._revisits(trial)]

    def missing_direction(self) -> list[Trial]:
        blocked = [trial for trial in map(self.bench.trial, STRAIGHT.values()) if trial.fault]
        return blocked if len(blocked) < 4 and not any(map(self._arrives, blocked)) else []

    def keeps_dead_ends(self) -> list[Trial]:
        explored = self._mostly(_is_explored, among=self.with_path)
        return [
            t
            for t in explored
            if len(set(t.cells)) > (t.moves or 0) + 1 and not measure(t.maze).loops
        ]

    def never_backtracks(self) -> list[Trial]:
        """It is right where there is no choice, and elsewhere it makes one walk into a dead end."""

        def walks_once(trial: Trial) -> bool:
            return any(
                all(manhattan(*pair) == 1 for pair in pairwise(order))
                and set(trial.maze.neighbors(order[-1])) <= set(order)
                and trial.maze.goal not in order
                for order in orders(self.bench.followed(trial.maze), trial.maze).values()
            )

        sample = self.with_path[:: len(self.with_path) // 10 + 1]
        return sample * (self.bench.passes(suite()["corridors"]) and all(map(walks_once, sample)))

    def _mostly(self, shows: Callable[[Trial], bool], among: list[Trial]) -> list[Trial]:
        shown = list(filter(shows, among))
        return shown if len(shown) > 0.6 * len(among) else []

    def _mended_by(
        self, mend: Callable[[list[Cell], Maze], list[Cell]], longer_than: int
    ) -> list[Trial]:
        """The trials whose path this change makes valid, if it does so for most."""
        paths = [trial for trial in self.with_path if len(trial.cells) > longer_than]
        return self._mostly(
            lambda t: (
                t.kind not in (Symptom.TOO_LONG, Symptom.WRONG_TYPE)
                and not path_fault(mend(t.cells, t.maze), t.maze)
            ),
            paths if 2 * len(paths) > len(self.with_path) else [],
        )

    def _only_at_edges(self) -> list[Trial]:
        if any(is_walled(trial.maze) for trial in self.with_path):
            return []
        at_edges = [trial for trial in self.failed if not is_walled(trial.maze)]
        return at_edges if self.with_path or len(at_edges) == len(self.failed) else []

    def _arrives(self, trial: Trial) -> bool:
        """Did it reach the goal, or else print something with no stack to be seen?"""
        run = self.bench.followed(trial.maze)
        reached = {cell for one in observation(run).followed[:1] for _, cell, _ in one.events}
        beside = (
            run.printed and trial.moves and reached & set(trial.maze.neighbors(trial.maze.goal))
        )
        return bool(trial.maze.goal in reached or beside or (run.printed and not reached))

    def _revisits(self, trial: Trial) -> str:
        """How open cells come back many times: "after a pop", "while held", or "" if none does."""
        for stack in observation(self.bench.followed(trial.maze)).followed[:1]:
            events = [event for event in stack.events if trial.maze.is_open(event[1])]
            pushes = Counter(cell for change, cell, _ in events if change == ENTERS)
            often = [cell for cell, times in pushes.items() if times > 12]
            held, most = Counter[Cell](), 0
            for change, cell, _ in events:
                held[cell] += change
                most = max(most, held[cell])
            if often and most == 1 and stack.is_route:
                return "after a pop"
            if len(often) > 1 and (stack.is_one_object or most > 1):
                return "while held"
        return ""


def _with_ends(path: list[Cell], maze: Maze) -> list[Cell]:
    return [maze.start] * (path[0] != maze.start) + path + [maze.goal] * (path[-1] != maze.goal)


def _is_shortcut(maze: Maze, one: Cell, other: Cell) -> bool:
    """Is the step diagonal, or straight over a wall?"""
    middle = (one[0] + other[0]) // 2, (one[1] + other[1]) // 2
    return manhattan(one, other) == 2 and (abs(one[0] - other[0]) == 1 or not maze.is_open(middle))


def _is_explored(trial: Trial) -> bool:
    """Are the returned cells one open area that reaches from the start to the goal?"""
    maze, grid = trial.maze, np.ones_like(trial.maze.grid)
    if not trial.cells or not all(map(maze.is_open, trial.cells)):
        return False
    grid[tuple(np.transpose([maze.start, maze.goal, *trial.cells]))] = 0
    return measure(Maze(grid, maze.start, maze.goal)).regions == 1
