"""Tell a student what is wrong with their function."""

from collections.abc import Iterable

from ..core.maze import Maze, MazeError, require_maze
from ..running.arguments import GENERATOR, SEARCH, fitting_form
from ..running.pickling import name_of
from ..running.runner import Runner
from .generator_task import check_generator
from .mistakes import OTHER
from .report import LIBRARY_USED, MEASURE_NOTE, Report
from .search_task import check_search
from .stack_task import check_stack
from .trials import SearchTester

TASKS = ["dfs", "path", "shortest", "reachable", "generator", "stack"]


def check(
    function: object, task: str = "dfs", mazes: Iterable[Maze] | Maze | None = None
) -> Report:
    """Run a function on many mazes, and on `mazes`, and return a report that names its mistake.

    The tasks are "dfs", "path" (any), "shortest", "reachable" (True or False), "generator" and
    "stack" (a class).

    >>> check(lambda maze: True, "path").mistake
    'returns_no_path'
    """
    if task not in TASKS:
        raise MazeError(f"There is no task {task!r}. Choose from: {', '.join(TASKS)}.")
    if not isinstance(mazes, Iterable):
        mazes = [] if mazes is None else [mazes]
    extra = [require_maze(maze) for maze in mazes]
    if extra and task in ("generator", "stack"):
        raise MazeError(f"The task {task!r} is not run on mazes. Leave mazes= out.")
    name = name_of(function)
    if task == "stack" and not isinstance(function, type):
        raise MazeError(
            f"Expected a class, not {type(function).__name__}. "
            "Give its name alone, without ( ) after it."
        )
    form = fitting_form(function, {"stack": ["()"], "generator": GENERATOR}.get(task, SEARCH))
    with Runner(function) as runner:
        if task == "stack":
            report = check_stack(runner, name)
        elif task == "generator":
            report = check_generator(runner, name)
        else:
            report = check_search(SearchTester(runner, name, form, task), extra)
    if runner.used_measure:
        if task == "reachable":  # `measure` gives the whole answer to this task
            report = Report(OTHER.name, LIBRARY_USED, dict.fromkeys(report.results, False))
        else:
            report.notes.append(MEASURE_NOTE)
    report.task = task
    return report
