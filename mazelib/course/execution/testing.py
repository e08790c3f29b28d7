"""What runs in the instructor's shell: the locked cells, and none of the student's code."""

import linecache
import sys
import traceback
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

from ...checking.report import Report
from ...core.maze import Maze
from ...running.process import StartError
from ...running.runner import Runner
from ...running.values import MAX_MESSAGE, describe
from .. import marks
from ..storage.syntax import words
from . import proxy
from .answer_proxies import Answers
from .confined_child import confine_children
from .names import SharedNames
from .proxy import Ended
from .sandbox import Sandbox
from .shell import cell_file, remember, the_shell

_answers: Answers


class Setup(NamedTuple):
    """What the instructor's shell must know before its first cell."""

    sandbox: Sandbox  # for the student's functions
    cells: dict[int, str]  # the student's code, which a message may quote
    names: SharedNames
    seconds: float  # these two limits are for a function that a test calls by itself
    megabytes: int
    marking: int


def prepare(setup: Setup) -> None:
    """Make this shell the instructor's."""
    global _answers
    shell = the_shell()
    marks.marking = setup.marking
    confine_children(setup.sandbox)
    Runner.run_driver = proxy.drive
    Runner.idle_children, Runner.earlier_runs = [], {}
    # Matplotlib is slow to load, so the grading process draws the mazes for all the students.
    shell.display_formatter.mimebundle_formatter.for_type(Maze, _maze_note)
    _answers = Answers(shell.user_ns, setup.names, setup.seconds, setup.megabytes)
    for index, source in setup.cells.items():
        remember(cell_file(index), shell.transform_cell(source))
    # A message quotes the line that the child names, and it could name the model solution's file.
    linecache.updatecache = lambda filename, module_globals=None: []
    vars(shell)["showtraceback"] = lambda *_, **__: None  # it would quote hidden tests
    for statement in setup.names.imports:
        with suppress(Exception):
            exec(statement, shell.user_ns)


def run_locked(index: int, source: str, listing: str, handed: dict[str, Any]) -> dict[str, Any]:
    """Run a locked cell on the student's answers. `listing` is the text that students have."""
    shell = the_shell()
    _answers.take_over(handed)
    marks.given.clear()
    operators = _answers.rules.operators
    proxy.asked_operators = {
        method for name in words([source]) for method in operators.get(name, [])
    }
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
        "was_stopped": isinstance(error, Ended),
        "is_false": value is False or (isinstance(value, Report) and not value),
        "number": float(value) if isinstance(value, Real) and not isinstance(value, bool) else None,
        "marks": [tuple(mark) for mark in marks.given],
    }


def _maze_note(maze: Maze) -> dict[str, Any]:
    return marks.note(picture=[maze.grid.tolist(), maze.start, maze.goals])


def _error_output(error: BaseException, index: int, source: str) -> dict[str, Any]:
    """Return the error, and for an `assert` its one line, which is the case that failed."""
    name = type(error).__name__[:MAX_MESSAGE]
    message = describe(error, "{message}") if error.args else ""
    if isinstance(error, Ended):
        name, message = "RuntimeError", f"This test was stopped: your code {error.run.why:.300}."
    lines = [f"{name}: {message}" if message else name]
    places = traceback.walk_tb(error.__traceback__)
    numbers = [line for frame, line in places if frame.f_code.co_filename == cell_file(index)]
    if numbers:
        line = the_shell().transform_cell(source).split("\n")[numbers[-1] - 1].strip()
        if line.startswith("assert"):
            lines.insert(0, line)
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}
