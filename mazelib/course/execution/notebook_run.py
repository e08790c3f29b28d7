"""Run a notebook for its marks: first the student's cells, and then the tests, in two shells."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from ...core.maze import MazeError
from ...running.process import Limits, Overrun, Process, StartError
from ..storage.notebooks import grade_id, without_hidden_tests
from ..storage.syntax import (
    DEFINITIONS,
    assigned_names,
    definitions,
    given_statements,
    identifiers,
    plain_cell,
)
from . import answers, shell, testing
from .answers import NOTHING_EXPORTED, AnswerReply, ExportedAnswers
from .later_cells import Definition, needed_from_later_cells
from .names import SharedNames, find_names
from .sandbox import Sandbox, make_sandbox
from .sanitize import sanitized_outputs
from .testing import LockedReply

CLOCK_FACTOR = 4  # a cell that waits may take this many times `cell_seconds` on the clock
NOTEBOOK_FACTOR = 60  # and all the student's cells together, with every new start
TEST_FACTOR = 4  # a test's own processor time, in which it also waits on each remote call
MAX_TEST_TEXT = 3000  # characters in one output of a test, which may print an answer's result
# A shell never sends these types. A short forged message with one could fill all of the memory.
_UNWANTED = dict.fromkeys(["range", "ndarray", "Maze", "Fraction"], lambda parts: None)


@dataclass(frozen=True)
class Conditions:
    """The student and the assignment of a notebook, and the files and limits for its run."""

    student: str
    assignment: str
    model: NotebookNode | None  # the source notebook, or None
    answer_files: dict[str, Path]  # the data files for the student's code, by their relative paths
    test_files: dict[str, Path]  # and those for the tests
    private: list[Path]
    readable: list[Path]
    network: bool
    cell_seconds: float
    test_seconds: float  # on the clock
    megabytes: int
    marking: int  # the course format whose rules for partial marks apply
    variables: dict[str, str]  # of the environment
    cancel: threading.Event | None = None


@dataclass
class CellResult:
    """The result of one code cell."""

    outputs: list[NotebookNode] = field(default_factory=list)
    stop_reason: str = ""  # what was done about it, if it passed a limit
    warnings: list[str] = field(default_factory=list)  # for the instructor
    points: float = 0  # that a test has earned
    marks: list[tuple[float, float]] = field(default_factory=list)  # (earned, out of), by call


class _LimitPassed(Exception):
    """A cell passed a limit, or ended its shell."""

    def __init__(self, index: int) -> None:
        self.index = index


def execute(notebook: NotebookNode, conditions: Conditions) -> dict[int, CellResult]:
    """Return the outcome of each cell of code, by its index. A locked cell is the instructor's."""
    cells = {index: cell for index, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    names = find_names(list(cells.values()), conditions.model)
    with TemporaryDirectory(prefix="mazelib-", ignore_cleanup_errors=True) as scratch:
        sandbox = _make_sandbox(Path(scratch), conditions)
        outcomes, exported = _run_answers(cells, names, sandbox, conditions)
        folder = _copy_files(conditions.test_files, Path(scratch, "tests"), conditions)
        tested = _run_tests(cells, names, exported, sandbox, folder, conditions)
    for index, outcome in tested.items():
        outcome.stop_reason = outcome.stop_reason or outcomes[index].stop_reason
    return outcomes | tested


def _make_sandbox(scratch: Path, conditions: Conditions) -> Sandbox:
    import matplotlib.font_manager  # which lists the machine's fonts, if nothing has done so yet

    home = scratch / "home"
    home.mkdir()
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):
        shutil.copyfile(fonts, home / fonts.name)
    folder = _copy_files(conditions.answer_files, scratch / "answers", conditions)
    rights = conditions.private, conditions.readable, conditions.network
    return make_sandbox(folder, home, conditions.variables, *rights)


def _copy_files(files: dict[str, Path], scratch: Path, conditions: Conditions) -> Path:
    """Return a new folder with copies of the files. `marks.whose` reads the id from its path."""
    folder = scratch / conditions.student / conditions.assignment
    folder.mkdir(parents=True)
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    return folder


def _run_answers(
    cells: dict[int, NotebookNode], names: SharedNames, sandbox: Sandbox, conditions: Conditions
) -> tuple[dict[int, CellResult], dict[int, ExportedAnswers]]:
    """Run the student's shell. Return each cell's result, and the answers at each locked cell.

    After a cell passes a limit, the shell starts again from the first cell.
    """
    seconds = conditions.cell_seconds
    limits = Limits(seconds, conditions.megabytes, CLOCK_FACTOR * seconds, float("inf"))
    deadline = time.monotonic() + NOTEBOOK_FACTOR * seconds
    overruns: dict[int, int] = {}  # how often each cell has passed a limit
    sources = {index: _students_view(cell) for index, cell in cells.items()}
    students = {index for index, cell in cells.items() if not is_locked(cell)}
    later = needed_from_later_cells(sources, students)
    while True:
        outcomes, exported = {}, {}
        try:
            with _shell(sandbox, limits, conditions.cancel) as call:
                for index, cell in cells.items():
                    if time.monotonic() > deadline:
                        raise MazeError(f"Its cells ran for over {NOTEBOOK_FACTOR * seconds:g} s.")
                    count = overruns.get(index, 0)
                    if is_locked(cell):
                        exported[index] = NOTHING_EXPORTED
                        if count < 2:
                            reply = call(index, answers.export_answers, names.exported)
                            exported[index] = _validated(reply, names)
                    outcomes[index] = _run_cell(call, index, cells, count, names, later[index])
            return outcomes, exported
        except _LimitPassed as overrun:
            overruns[overrun.index] = overruns.get(overrun.index, 0) + 1


def _run_cell(
    call: Callable[..., Any],
    index: int,
    cells: dict[int, NotebookNode],
    overruns: int,
    names: SharedNames,
    later: list[Definition],
) -> CellResult:
    """Run one cell in the student's shell. It has passed a limit `overruns` times before."""
    if overruns > 1:  # even its definitions passed a limit
        return CellResult(stop_reason="left out")
    cell, outcome = cells[index], CellResult()
    source = _students_view(cell)
    if overruns:
        source, outcome.stop_reason = definitions(source), "graded on its definitions alone"
        later = [item for item in later if isinstance(item.statement, DEFINITIONS)]
    if not is_locked(cell):
        reply = call(index, answers.run_answer, index, source, names.exported, later)
        with suppress(TypeError, LookupError):  # the student's process may answer with anything
            outcome.outputs = sanitized_outputs(reply["outputs"])
            outcome.warnings = list(_warnings(index, cells, names, later, reply))
    elif is_grade(cell):
        call(index, answers.run_definitions, index, given_statements(source, names.exported))
    else:
        call(index, answers.run_given, index, source)
    return outcome


def _warnings(
    index: int,
    cells: dict[int, NotebookNode],
    names: SharedNames,
    later: list[Definition],
    reply: AnswerReply,
) -> Iterator[str]:
    """Yield a warning on each way in which a student's cell did not simply run in order."""
    cell = cells[index]
    subject = f"The cell {grade_id(cell) or index + 1}"
    if reply["went_on"] and is_solution(cell):
        yield f"{subject} raised an error, and the statements below the error were still run."
    tests = [number for number in cells if number > index and is_grade(cells[number])]
    for other, name, _ in later:
        if name in reply["defined_early"] and tests and other > tests[0]:
            yield f"{subject} uses {name}, which was taken from the later cell {other + 1}."
    tested = identifiers(cells[number].source for number in tests)
    answered = _answered_before(index, cells)
    for name in sorted(assigned_names(cell.source)):
        if name in reply["restored"]:
            yield f"{subject} replaces the function {name} with a value. The function was graded."
        elif name in answered & names.exported & tested and not is_solution(cell):
            yield f"{subject} replaces the answer {name}, and the later tests graded that."


def _answered_before(index: int, cells: dict[int, NotebookNode]) -> set[str]:
    """Return the names that the answer cells above this one define."""
    above = [cell for number, cell in cells.items() if number < index and is_solution(cell)]
    return {name for cell in above for name in assigned_names(cell.source)}


def _validated(exported: Any, names: SharedNames) -> ExportedAnswers:
    """Return only the answers that were asked for. The student's shell could export `marks` too."""
    try:
        found: dict[str, Any] = {
            name: dict(exported["answers"][name])
            for name in names.exported & exported["answers"].keys()
        }
        limit = int(exported["recursion_limit"])
        return {
            "answers": found,
            "together": bytes(exported["together"][:]),
            "recursion_limit": limit,
        }
    except (TypeError, ValueError, LookupError, AttributeError):
        return NOTHING_EXPORTED


def _run_tests(
    cells: dict[int, NotebookNode],
    names: SharedNames,
    exported: dict[int, ExportedAnswers],
    sandbox: Sandbox,
    folder: Path,
    conditions: Conditions,
) -> dict[int, CellResult]:
    """Run the tests' shell. After a cell passes a limit, start again without that cell."""
    seconds, megabytes = conditions.cell_seconds, conditions.megabytes
    limits = Limits(TEST_FACTOR * seconds, megabytes, conditions.test_seconds, float("inf"))
    students_code = {
        index: plain_cell(cell.source) for index, cell in cells.items() if not is_locked(cell)
    }
    setup = testing.Setup(sandbox, students_code, names, seconds, megabytes, conditions.marking)
    place = Sandbox(str(folder), conditions.variables)
    stopped: dict[int, CellResult] = {}
    while True:
        outcomes = {}
        try:
            with _shell(place, limits, conditions.cancel) as call:
                call(-1, testing.prepare, setup)
                for index in _in_released_order(cells, conditions.model):
                    if index not in stopped:
                        cell = cells[index]
                        texts = plain_cell(cell.source), _students_view(cell)
                        reply = call(index, testing.run_locked, index, *texts, exported[index])
                        if reply["start_error"]:
                            raise StartError(reply["start_error"])
                        outcomes[index] = _locked_cell_result(cell, reply, conditions.marking)
            return outcomes | stopped
        except _LimitPassed as overrun:
            if overrun.index < 0:
                raise StartError("The process for the tests could not be started.") from None
            stopped[overrun.index] = CellResult(stop_reason="stopped")


def _in_released_order(cells: dict[int, NotebookNode], model: NotebookNode | None) -> list[int]:
    """Return the locked cells in their released order.

    A student could move one, so that a test meets another test's cases.
    """
    locked = {grade_id(cell): index for index, cell in cells.items() if is_locked(cell)}
    order = [grade_id(cell) for cell in model.cells] if model else []
    if not locked.keys() <= set(order):  # the source has changed since the release
        return list(locked.values())
    return [locked[name] for name in order if name in locked]


def _students_view(cell: NotebookNode) -> str:
    """Return a cell's code without its hidden tests."""
    return plain_cell(without_hidden_tests(cell.source) if is_locked(cell) else cell.source)


def _locked_cell_result(cell: NotebookNode, reply: LockedReply, marking: int) -> CellResult:
    """Return the result of a locked cell, from the reply of the tests' shell."""
    outputs = sanitized_outputs(reply["outputs"], keeps_notes=True)
    if is_grade(cell):
        for output in outputs:
            _shorten(output)
    outcome = CellResult(outputs, "stopped" if reply["was_stopped"] else "", marks=reply["marks"])
    if is_grade(cell) and not reply["has_error"]:
        most = float(cell.metadata.nbgrader.points)
        outcome.points = min(most, max(0.0, _points(reply, most, marking < 3)))
    return outcome


def _shorten(output: NotebookNode) -> None:
    """Cut the text of a test's output to MAX_TEST_TEXT characters."""
    if "text" in output:
        holder, key = output, "text"
    else:
        holder, key = output.get("data", {}), "text/plain"
    if len(holder.get(key, "")) > MAX_TEST_TEXT:
        holder[key] = holder[key][:MAX_TEST_TEXT] + " …\n"


def _points(reply: LockedReply, most: float, has_old_marking: bool) -> float:
    """Return what `marks` gave, or else the last value if it is a number, or else all points."""
    number = reply["number"]
    if reply["marks"] and (number is None or not has_old_marking):
        return round(sum(earned for earned, _ in reply["marks"]), 9)
    if number is not None:
        return number
    return 0 if reply["is_false"] and not has_old_marking else most


@contextmanager
def _shell(
    place: Sandbox, limits: Limits, cancel: threading.Event | None
) -> Iterator[Callable[..., Any]]:
    """Start a shell. `call(index, function, *arguments)` runs a function there, for that cell."""
    process = Process(shell.__name__, *place, cancel)

    def call(index: int, function: Callable[..., object], *arguments: object) -> Any:
        # A shell that has stopped reading must not block this thread.
        threading.Thread(target=process.send, args=[(function, arguments)], daemon=True).start()
        try:
            return process.receive(limits, _UNWANTED)
        except (Overrun, EOFError):
            raise _LimitPassed(index) from None

    try:
        yield call
    finally:
        process.kill()
