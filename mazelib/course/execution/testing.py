"""The functions that run in the tests' shell. It runs the locked cells, and no student's code."""

import linecache
import sys
import traceback
from contextlib import suppress
from numbers import Real
from typing import NamedTuple, TypedDict

from ...checking.report import Report
from ...core.maze import Maze
from ...running.process import StartError
from ...running.runner import Runner
from ...running.values import MAX_MESSAGE, describe
from .. import marks
from ..storage.syntax import identifiers
from . import proxy
from .answer_proxies import Answers
from .answers import ExportedAnswers
from .confined_child import confine_children
from .names import SharedNames
from .proxy import RunEnded
from .sandbox import Sandbox
from .shell import cell_file, register_source, the_shell

_answers: Answers


class Setup(NamedTuple):
    """The settings that the tests' shell needs before its first cell."""

    sandbox: Sandbox  # for the student's functions
    cells: dict[int, str]  # the student's code, which a message may quote
    names: SharedNames
    seconds: float  # these two limits are for a function that a test calls by itself
    megabytes: int
    marking: int


class LockedReply(TypedDict):
    """The result of one locked cell."""

    outputs: list[dict[str, object]]
    has_error: bool
    start_error: str  # why a child process could not be started, or ""
    was_stopped: bool  # whether the student's code passed a limit
    is_false: bool  # whether the cell's last value is False or a failed report
    number: float | None  # the cell's last value, if that is a number
    marks: list[tuple[float, float]]  # the points that each call to `marks` gave, and out of what


def prepare(setup: Setup) -> None:
    """Set up this shell to run tests."""
    global _answers
    shell = the_shell()
    marks.marking = setup.marking
    confine_children(setup.sandbox)
    Runner.settings.run_driver = proxy.drive
    Runner.settings.idle_children = []
    Runner.settings.earlier_runs = {}
    # Matplotlib is slow to load, so the grading process draws the mazes for all the students.
    shell.display_formatter.mimebundle_formatter.for_type(Maze, _maze_note)
    _answers = Answers(shell.user_ns, setup.names, setup.seconds, setup.megabytes)
    for index, source in setup.cells.items():
        register_source(cell_file(index), shell.transform_cell(source))
    # A message quotes the line that the child names, and it could name the model solution's file.
    linecache.updatecache = lambda filename, module_globals=None: []
    vars(shell)["showtraceback"] = lambda *_, **__: None  # it would quote hidden tests
    for statement in setup.names.imports:
        with suppress(Exception):
            exec(statement, shell.user_ns)


def run_locked(index: int, source: str, listing: str, exported: ExportedAnswers) -> LockedReply:
    """Run a locked cell on the student's answers. `listing` is the text that students have."""
    shell = the_shell()
    _answers.update(exported)
    marks.given.clear()
    operators = _answers.rules.operators
    proxy.asked_operators = set()
    for name in identifiers([source]):
        proxy.asked_operators.update(operators.get(name, []))
    if listing != source:  # from now on, an answer could print the hidden cases that it has seen
        vars(sys.stdout)["hides_answers"] = True
    result = shell.run(index, source, listing)
    error = result.error_before_exec or result.error_in_exec
    if error is not None:
        shell.outputs.append(_error_output(error, index, source))
    value = result.result
    return {
        "outputs": shell.outputs,
        "has_error": error is not None,
        "start_error": next(iter(StartError.raised), ""),
        "was_stopped": isinstance(error, RunEnded),
        "is_false": value is False or (isinstance(value, Report) and not value),
        "number": float(value) if isinstance(value, Real) and not isinstance(value, bool) else None,
        "marks": list(marks.given),
    }


def _maze_note(maze: Maze) -> dict[str, object]:
    return marks.note(picture=[maze.grid.tolist(), maze.start, maze.goals])


def _error_output(error: BaseException, index: int, source: str) -> dict[str, object]:
    """Return an error as an output. A failed `assert` is shown with its own line of code."""
    name = type(error).__name__[:MAX_MESSAGE]
    message = describe(error, "{message}") if error.args else ""
    if isinstance(error, RunEnded):
        name, message = "RuntimeError", f"This test was stopped: your code {error.run.why:.300}."
    lines = [f"{name}: {message}" if message else name]
    places = traceback.walk_tb(error.__traceback__)
    numbers = [line for frame, line in places if frame.f_code.co_filename == cell_file(index)]
    if numbers:
        line = the_shell().transform_cell(source).split("\n")[numbers[-1] - 1].strip()
        if line.startswith("assert"):
            lines.insert(0, line)
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}
