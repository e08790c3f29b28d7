"""Mistakes of a search whose algorithm may be right, but which misuses its arguments."""

from itertools import takewhile

import numpy as np

from ...core.maze import OPEN, WALL, Grid, Maze
from ...running.arguments import TAKES_MAZE, search_arguments
from ...running.faults import path_fault
from ..parameters import Rebinding, globals_like
from ..suite import (
    FAR_CORNER,
    SMALL_DEAD_ENDS,
    SMALL_LOOP,
    STRAIGHT,
    from_rows,
    squared,
    symmetric_mazes,
)
from ..trials import SearchTester, Trial
from .base import SearchMistake, Wording, mostly


class UsesGlobalMaze(SearchMistake):
    name = "uses_global_maze"
    message = "Your function looks at a maze from the notebook, and not at the one it is given."
    hint = "What is its parameter called? Use that name everywhere, and pass it to each helper."

    def evidence(self, tester: SearchTester) -> list[Trial]:
        return tester.failed if self._global_maze(tester) else []

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        return trial

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        message = f"{self.message} It reads the global variable `{self._global_maze(tester)}`."
        return Wording(message, self.hint)

    def _global_maze(self, tester: SearchTester) -> str | None:
        """Return the global variable that the search reads in place of its argument, or None."""
        sample = tester.failed[:2] + tester.failed[-2:]
        for name in globals_like(tester.runner, sample[0].maze):
            for trial in sample:
                again = tester.retry(trial.maze, before=Rebinding(name, trial.maze))
                if again.fault != trial.fault:
                    return name
        # A list or an array need not be a maze, so it counts only if replacing it fixes the search.
        for as_grid in (_as_lists, _as_array):
            for name in globals_like(tester.runner, as_grid(sample[0].maze)):
                retries = (
                    tester.retry(trial.maze, before=Rebinding(name, as_grid(trial.maze)))
                    for trial in sample
                )
                if not any(again.fault for again in retries) and _needs_the_walls(tester, name):
                    return name
        return None


def _as_lists(maze: Maze) -> list[list[int]]:
    return maze.grid.tolist()


def _as_array(maze: Maze) -> Grid:
    return maze.grid.copy()


def _needs_the_walls(tester: SearchTester, name: str) -> bool:
    """Return whether the search fails when this variable holds a grid with no walls.

    A fresh grid also fixes a global table of visited cells, but such a table needs no walls.
    """
    no_walls = np.zeros_like(SMALL_LOOP.grid).tolist()
    return tester.retry(SMALL_LOOP, before=Rebinding(name, no_walls)).fault is not None


class KeepsState(SearchMistake):
    name = "keeps_state"
    message = "Your function works only once: a variable keeps its value from the previous call."
    hint = "Which lists or sets are global variables or default arguments? When are they created?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return failed trials that become right when data from earlier calls is removed."""
        sample = tester.failed[:2] + tester.failed[-2:]
        forgetting = tester.earlier_call(FAR_CORNER, then_forget=True)
        if any(tester.retry(trial.maze, before=forgetting).fault for trial in sample):
            return []
        remembering = tester.earlier_call(FAR_CORNER)
        return sample if tester.retry(sample[0].maze, before=remembering).fault else []

    def example(self, tester: SearchTester, trial: Trial) -> Trial:
        return trial


# Other arguments that a search may expect, as the student would write them in a wrapper.
OTHER_ARGUMENTS = [
    "maze.grid.tolist()",
    "maze.grid.copy()",
    "maze.grid.tolist(), *maze.start",
    "maze.grid.tolist(), maze.start[1], maze.start[0]",
    "*maze.start, maze.grid.tolist()",
    "maze, *maze.start",
    "maze, maze.start, maze.goal",
    "maze.grid.copy(), maze.start, maze.goal",
    "maze.start, maze.goal, maze.grid.tolist()",
]


class OtherSignature(SearchMistake):
    name = "other_signature"
    message = "Your function expects other arguments than the check gives it."
    hint = "A Maze is not a list. For its rows, begin with `grid = maze.grid.tolist()`."
    maze = from_rows("..S.# .#..# ##.G# #####")  # the start's mirror image, (2, 0), is a wall

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return a trial that crashes on its arguments' types, if others get it further."""
        trial = tester.trial(self.maze)
        if trial.run.error not in ("TypeError", "AttributeError", "ValueError"):
            return []
        indexes_the_maze = trial.run.error == "TypeError" and "'Maze'" in trial.run.why
        return [trial] if indexes_the_maze or self._expected_arguments(tester) else []

    def wording(self, tester: SearchTester, trial: Trial) -> Wording:
        given = "a Maze" if tester.form == TAKES_MAZE else "a list of rows and two (row, col) cells"
        message = f"{self.message} It is called with `{tester.form}`: {given}."
        if (arguments := self._expected_arguments(tester)) is None:
            return Wording(message, self.hint)
        hint = f"Check this in its place: `lambda maze: {tester.name}({arguments})`."
        if "goal" not in arguments:
            hint += " The start and the goal can be anywhere, so give it parameters for both."
        return Wording(message, hint)

    def _expected_arguments(self, tester: SearchTester) -> str | None:
        """Return the arguments with which the search runs the most lines and returns, or None."""
        best, most_lines = None, tester.trial(self.maze).run.lines
        for text in OTHER_ARGUMENTS:
            # The text itself is run, so that the hint is exactly what was tried.
            run = tester.retry(self.maze, arguments=eval(f"({text},)", {"maze": self.maze})).run
            if run.ending == "returned" and run.lines > most_lines:
                best, most_lines = text, run.lines
        return best


class InvertedMaze(Maze):
    """The same maze, but its grid has 1 for open and 0 for a wall."""

    @property
    def grid(self) -> Grid:
        return 1 - super().grid


class SwapsWallOpen(SearchMistake):
    name = "swaps_wall_open"
    message = "Your code takes 1 for an open cell and 0 for a wall. Here 0 is open and 1 is a wall."
    hint = "Find each place where your code reads or marks the grid. Which value is open there?"

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return the failed trials, if the search finds its way when 0 and 1 are swapped."""

        def gets_through(trial: Trial) -> bool:
            is_on_open_cells = len(trial.cells) > 1 and all(map(trial.maze.is_open, trial.cells))
            return is_on_open_cells or trial.run.value is True

        mazes = [*STRAIGHT.values(), *SMALL_DEAD_ENDS]
        if tester.passes(mazes):
            return []
        for maze in mazes:
            inverted = InvertedMaze(maze.grid, maze.start, maze.goal)
            trial = tester.retry(maze, arguments=search_arguments(tester.form, inverted))
            is_better = gets_through(trial) and not gets_through(tester.trial(maze))
            if trial.fault and not is_better:
                return []
        return [trial for trial in map(tester.trial, mazes) if trial.fault]


class SwapsRowCol(SearchMistake):
    name = "swaps_row_col"
    message = "Your code mixes up rows and columns."
    hint = (
        "A cell is (row, col), not (x, y). Which of the two does each index and each len() count?"
    )

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return failed trials, if their paths are right when transposed.

        They also count if the search is right on symmetric mazes, where the swap does no harm.
        """

        def is_transposed(trial: Trial) -> bool:
            transposed = [(col, row) for row, col in trial.cells]
            return bool(transposed) and path_fault(transposed, trial.maze) is None

        if shown := mostly(is_transposed, tester.failed_with_path):
            return shown
        blocked = [trial for trial in map(tester.trial, STRAIGHT.values()) if trial.fault]
        is_about_shape = len(blocked) > 1 or tester.passes(squared(trial.maze) for trial in blocked)
        return blocked if blocked and is_about_shape and tester.passes(symmetric_mazes()) else []


class FixedSize(SearchMistake):
    name = "fixed_size"
    message = "Your code assumes one size of maze, and fails on others."
    hint = (
        "Where do its numbers of rows and columns come from? Take them from the maze it is given."
    )
    side = 128  # larger than any size that a student would type in
    indexes = [1, 4, 8, 14, 21, 60, side - 3]

    def evidence(self, tester: SearchTester) -> list[Trial]:
        """Return failed trials, if in a large grid the search moves only near the first corner."""
        for axis in (0, 1):
            moves = (self._one_move(axis, index) for index in self.indexes)
            right = list(takewhile(lambda maze: tester.passes([maze]), moves))
            if right and self._is_stuck(tester.trial(self._one_move(axis, self.indexes[-1]))):
                # A size that is too large does harm only where it reads past the grid.
                reach = right[-1].goal[axis]
                return [
                    trial
                    for trial in tester.failed_with_path
                    if trial.maze.grid.shape[axis] > reach or trial.run.error == "IndexError"
                ]
        return []

    def _is_stuck(self, trial: Trial) -> bool:
        return trial.fault is not None and not trial.cells

    def _one_move(self, axis: int, index: int) -> Maze:
        """Return a large maze with only two open cells, at this index along the axis."""
        start, goal = (index, 1), (index + 1, 1)
        if axis == 1:
            start, goal = start[::-1], goal[::-1]
        grid = np.full((self.side, self.side), WALL)
        grid[start] = grid[goal] = OPEN
        return Maze(grid, start, goal)
