"""Check a maze generator, for the task "generator" of `check`."""

from typing import Any, NamedTuple

from ..core.maze import Cell, Maze
from ..running.arguments import generator_arguments
from ..running.faults import Symptom, grid_fault, returned_grid
from ..running.job import Job, Run
from ..running.runner import Runner
from .memory import EarlierCall
from .mistakes import GRID_MISTAKES, MISTAKES, OTHER, Mistake
from .report import Report, failure, refusal

SIZES = {
    "square": [(5, 5), (7, 7), (11, 11)],
    "wide": [(5, 7), (5, 13), (15, 21)],
    "tall": [(7, 5), (11, 7), (17, 9)],
}
SEEDS = range(5)
LINES, LINES_PER_PAIR_OF_CELLS = 300_000, 40  # a random walk may need quadratic time
RECURSION_NOTE = "Your generator is recursive. On a large maze it will raise RecursionError."


class Request(NamedTuple):
    """The maze that a generator is asked for."""

    rows: int
    cols: int
    seed: int


class MazeFlaw(NamedTuple):
    """A generated maze that is wrong, with the mistake that it shows."""

    request: Request
    run: Run
    mistake: Mistake
    description: str  # the rest of a sentence "It …"
    cells: list[Cell]


def check_generator(runner: Runner, name: str) -> Report:
    """Check that each maze is perfect, and that it follows from `rng` alone."""
    results = dict.fromkeys([*SIZES, "follows rng", "a second call"], False)
    flaws: list[MazeFlaw] = []
    for kind, sizes in SIZES.items():
        for request in [Request(rows, cols, seed) for rows, cols in sizes for seed in SEEDS]:
            run = _generate(runner, request)
            if (refused := refusal(run, results)) is not None:
                return refused
            if flaw := _flaw(request, run):
                flaws.append(flaw)
                break
        else:
            results[kind] = True
        if run.ending == "stopped":
            return _report(name, flaws[-1], OTHER, results)

    usual = [Request(11, 11, seed) for seed in SEEDS]
    first, *others = (_generate(runner, request).value for request in usual)
    # The Job's own seed gives other global random numbers, which must make no difference.
    is_repeatable = first == _generate(runner, usual[0], seed=1).value
    results["follows rng"] = is_repeatable and any(other != first for other in others)
    second = _generate(runner, usual[1], before=EarlierCall(generator_arguments(*usual[0])))
    results["a second call"] = _flaw(usual[1], second) is None
    if flaws:
        flaw = min(flaws, key=lambda flaw: flaw.request.rows * flaw.request.cols)
        return _report(name, flaw, _cause(runner, flaw, results["square"], is_repeatable), results)
    if not results["follows rng"]:
        symptom = "Every seed gave the same maze." if is_repeatable else "One seed gave two mazes."
        return failure(MISTAKES["ignores_rng"], symptom, results)
    if not results["a second call"]:
        symptom = f"The second maze from `{name}` was not perfect."
        return failure(MISTAKES["keeps_state"], symptom, results)
    total = len(SEEDS) * sum(map(len, SIZES.values()))
    notes = [RECURSION_NOTE] if run.recursed else []
    return Report(None, f"`{name}` made {total} perfect mazes.", results, notes=notes)


def _cause(runner: Runner, flaw: MazeFlaw, squares_are_right: bool, is_repeatable: bool) -> Mistake:
    """Return the mistake behind a flaw. `is_repeatable` means that a seed always gave one maze."""
    if squares_are_right and flaw.run.error == "IndexError":
        return MISTAKES["swaps_row_col"]
    # A large maze has new rooms, so a collection that keeps rooms between calls will grow.
    forgetting = EarlierCall(generator_arguments(41, 41, 0), then_forget=True)
    if is_repeatable and not _flaw(
        flaw.request, _generate(runner, flaw.request, before=forgetting)
    ):
        return MISTAKES["keeps_state"]
    return flaw.mistake


def _generate(runner: Runner, request: Request, **options: Any) -> Run:
    """Run the generator on a request. `options` are more fields of the Job."""
    max_lines = LINES + LINES_PER_PAIR_OF_CELLS * (request.rows * request.cols) ** 2
    return runner.run(Job(generator_arguments(*request), max_lines=max_lines, seconds=5, **options))


def _flaw(request: Request, run: Run) -> MazeFlaw | None:
    """Return what is wrong with a generated maze, or None if it is perfect."""
    if fault := grid_fault(run, request.rows, request.cols):
        names = {Symptom.WRONG_SIZE: "wrong_size", Symptom.SOLID: "sealed_region"}
        return MazeFlaw(
            request, run, MISTAKES[names.get(fault.symptom, "other")], fault.description, []
        )
    maze = Maze(returned_grid(run))
    for mistake in GRID_MISTAKES:
        if cells := mistake.cells(maze):
            return MazeFlaw(request, run, mistake, mistake.symptom, cells)
    return None


def _report(name: str, flaw: MazeFlaw, mistake: Mistake, results: dict[str, bool]) -> Report:
    symptom = f"For {flaw.request.rows} by {flaw.request.cols}, `{name}` {flaw.description}."
    report = failure(mistake, symptom, results, flaw.run)
    report.printed = flaw.run.printed
    if flaw.cells:
        report.maze, report.marked = Maze(returned_grid(flaw.run)), flaw.cells
    return report
