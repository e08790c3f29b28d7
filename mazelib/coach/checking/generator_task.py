"""The task "generator"."""

from typing import Any, NamedTuple

import numpy as np

from ...maze import OPEN, Cell, Maze
from ...measures import measure
from ...trace import as_cells
from ..running.arguments import generator_arguments
from ..running.faults import Symptom, grid_fault, returned_grid
from ..running.job import Job, Run
from ..running.runner import Runner
from .memory import EarlierCall
from .report import Report, failure, refusal


class Fault(NamedTuple):
    """A mistake's name, and words that go on from "It"."""

    kind: str
    words: str


SIZES = {
    "square": [(5, 5), (7, 7), (11, 11)],
    "wide": [(5, 7), (5, 13), (15, 21)],
    "tall": [(7, 5), (11, 7), (17, 9)],
}
SEEDS = range(5)
Subject = tuple[int, int, int]  # rows, cols and a seed
LARGE = (41, 41, 0)  # it has rooms that no earlier call in a lesson has dug
RECURSION_NOTE = "Your generator is recursive. On a large maze it will raise RecursionError."


def check_generator(runner: Runner, name: str) -> Report:
    """Check that each maze is perfect, and that it follows from `rng` alone."""
    results = dict.fromkeys([*SIZES, "follows rng", "a second call"], False)

    def dig(rows: int, cols: int, number: int, **options: Any) -> Run:
        lines = 300_000 + 40 * (rows * cols) ** 2
        arguments = generator_arguments(rows, cols, number)
        return runner.run(Job(arguments, max_lines=lines, seconds=5, **options))

    failed: list[tuple[Subject, Run, Fault]] = []
    for kind, sizes in SIZES.items():
        for subject in [(rows, cols, seed) for rows, cols in sizes for seed in SEEDS]:
            run = dig(*subject)
            if (refused := refusal(run, results)) is not None:
                return refused
            if fault := _fault(run, *subject[:2]):
                failed.append((subject, run, fault))
                break
        else:
            results[kind] = True
        if run.ending == "stopped":
            return failure("other", f"`{name}` {failed[-1][2].words}.", results)

    first, *others = (dig(11, 11, seed).value for seed in SEEDS)
    repeats = first == dig(11, 11, 0, seed=1).value
    results["follows rng"] = repeats and any(other != first for other in others)
    results["a second call"] = not _fault(
        dig(11, 11, 1, before=EarlierCall(generator_arguments(11, 11, 0))), 11, 11
    )
    if failed:
        (rows, cols, seed), run, fault = min(failed, key=lambda one: one[0][0] * one[0][1])
        mistake = fault.kind
        if results["square"] and run.error == "IndexError":
            mistake = "swaps_row_col"
        elif repeats and not _fault(
            dig(rows, cols, seed, before=EarlierCall(generator_arguments(*LARGE), True)), rows, cols
        ):
            mistake = "keeps_state"  # it came with a memory of calls in the notebook
        report = failure(
            mistake, f"For {rows} by {cols}, `{name}` {fault.words}.", results, run.error
        )
        if not grid_fault(run, rows, cols):
            report.maze = Maze(returned_grid(run))
            report.marked = _culprits(report.maze, fault.kind)
        return report
    if not results["follows rng"]:
        symptom = "Every seed gave the same maze." if repeats else "One seed gave two mazes."
        return failure("ignores_rng", symptom, results)
    if not results["a second call"]:
        return failure("keeps_state", f"The second maze from `{name}` was not perfect.", results)
    total = len(SEEDS) * sum(map(len, SIZES.values()))
    report = Report(None, f"`{name}` made {total} perfect mazes.", results)
    report.notes += [RECURSION_NOTE] * run.recursed
    return report


def _fault(run: Run, rows: int, cols: int) -> Fault | None:
    if fault := grid_fault(run, rows, cols):
        names = {Symptom.WRONG_SIZE: "wrong_size", Symptom.SOLID: "sealed_region"}
        return Fault(names.get(fault.symptom, "other"), fault.words)
    for kind, words in [
        ("broken_border", "left the marked gaps in the border"),
        ("has_loop", "made the marked loop"),
        ("sealed_region", "left the marked cells cut off, or never dug them"),
    ]:
        if _culprits(Maze(returned_grid(run)), kind):
            return Fault(kind, words)
    return None


def _culprits(maze: Maze, kind: str) -> list[Cell]:
    """The cells that show a fault of this kind, if the maze has it."""
    is_open = maze.grid == OPEN
    if kind == "broken_border":
        is_open[1:-1, 1:-1] = False
        return as_cells(np.argwhere(is_open)) if is_open.sum() not in (0, 2) else []
    if kind == "has_loop":
        return _loop(maze) if measure(maze).loops else []
    inner = as_cells(np.argwhere(is_open[1:-1, 1:-1]) + 1) or [maze.start]
    ends = dict.fromkeys([inner[0], inner[len(inner) // 2], inner[-1]])
    reached = max((measure(Maze(maze.grid, end, end)).distances >= 0 for end in ends), key=np.sum)
    sealed = is_open & ~reached
    # A maze that is dug cell by cell, and not by rooms, only has to fill the grid fairly well.
    is_by_rooms = not is_open[2:-1:2, 2:-1:2].any() and is_open[1::2, 1::2].size > 9
    if is_by_rooms or len(inner) < 0.35 * is_open[1:-1, 1:-1].size:
        sealed[1::2, 1::2] |= ~is_open[1::2, 1::2]
    return as_cells(np.argwhere(sealed))


def _loop(maze: Maze) -> list[Cell]:
    """The cells of one loop: a depth-first search finds it when it meets its own stack."""
    visited: set[Cell] = set()
    for root in as_cells(np.argwhere(maze.grid == OPEN)):
        stack = [] if root in visited else [root]
        while stack:
            visited.add(stack[-1])
            around = maze.neighbors(stack[-1])
            if back := [stack.index(cell) for cell in around if cell in stack[:-2]]:
                return stack[max(back) :]
            fresh = [cell for cell in around if cell not in visited]
            stack.append(fresh[0]) if fresh else stack.pop()
    return []
