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

from nbgrader.utils import is_grade, is_locked, is_solution

from ...core.maze import MazeError
from ...running.process import Limits, Overrun, Process, StartError
from ..storage.notebooks import grade_id, without_hidden_tests
from ..storage.syntax import (
    DEFINITIONS,
    assigned_names,
    definitions,
    given_statements,
    plain_cell,
    words,
)
from . import answers, shell, testing
from .later_cells import Definition, needed_from_later_cells
from .names import SharedNames, find_names
from .sandbox import Sandbox, make_sandbox
from .sanitize import sanitized_outputs

CLOCK_FACTOR = 4  # a cell that waits may take this many times `cell_seconds` on the clock
NOTEBOOK_FACTOR = 60  # and all the student's cells together, with every new start
TEST_FACTOR = 4  # a test's own processor time, in which it also waits on each remote call
MAX_TEST_TEXT = 3000  # characters in one output of a test, which may print an answer's result
NOTHING_HANDED = {"answers": {}, "together": b"", "recursion_limit": 0}
# A few bytes that name one of these could fill this process's memory, and a shell sends none.
_UNWANTED = dict.fromkeys(["range", "ndarray", "Maze", "Fraction"], lambda parts: None)


@dataclass(frozen=True)
class Conditions:
    """Whose notebook it is, and what it may use."""

    student: str
    assignment: str
    model: Any  # the source notebook, or None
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
    """What came of one cell of code."""

    outputs: list[Any] = field(default_factory=list)
    stop_reason: str = ""  # what was done about it, if it ran away
    warnings: list[str] = field(default_factory=list)  # for the instructor
    points: float = 0  # that a test has earned
    marks: list[tuple[float, float]] = field(default_factory=list)  # (earned, out of), by call


class _RanAway(Exception):
    """A cell passed a limit, or ended its shell."""

    def __init__(self, index: int) -> None:
        self.index = index


def execute(notebook: Any, conditions: Conditions) -> dict[int, CellResult]:
    """Return the outcome of each cell of code, by its index. A locked cell is the instructor's."""
    cells = {index: cell for index, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    names = find_names(list(cells.values()), conditions.model)
    with TemporaryDirectory(prefix="mazelib-", ignore_cleanup_errors=True) as scratch:
        box = _make_sandbox(Path(scratch), conditions)
        outcomes, handed = _run_answers(cells, names, box, conditions)
        folder = _copy_files(conditions.test_files, Path(scratch, "tests"), conditions)
        tested = _run_tests(cells, names, handed, box, folder, conditions)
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
    cells: dict[int, Any], names: SharedNames, box: Sandbox, conditions: Conditions
) -> tuple[dict[int, CellResult], dict[int, Any]]:
    """Run the student's side, again after each runaway. Return what each locked cell is handed."""
    seconds = conditions.cell_seconds
    limits = Limits(seconds, conditions.megabytes, CLOCK_FACTOR * seconds, float("inf"))
    deadline = time.monotonic() + NOTEBOOK_FACTOR * seconds
    runaways: dict[int, int] = {}  # how often each cell has run away
    sources = {index: _students_view(cell) for index, cell in cells.items()}
    students = {index for index, cell in cells.items() if not is_locked(cell)}
    later = needed_from_later_cells(sources, students)
    while True:
        outcomes, handed = {}, {}
        try:
            with _shell(box, limits, conditions.cancel) as call:
                for index, cell in cells.items():
                    if time.monotonic() > deadline:
                        raise MazeError(f"Its cells ran for over {NOTEBOOK_FACTOR * seconds:g} s.")
                    count = runaways.get(index, 0)
                    if is_locked(cell):
                        found = count < 2 and call(index, answers.hand_over, names.handed)
                        handed[index] = _checked(found, names)
                    outcomes[index] = _run_cell(call, index, cells, count, names, later[index])
            return outcomes, handed
        except _RanAway as runaway:
            runaways[runaway.index] = runaways.get(runaway.index, 0) + 1


def _run_cell(
    call: Callable[..., Any],
    index: int,
    cells: dict[int, Any],
    runaways: int,
    names: SharedNames,
    later: list[Definition],
) -> CellResult:
    """Run one cell on the student's side. It has run away `runaways` times before."""
    if runaways > 1:  # even its definitions ran away
        return CellResult(stop_reason="left out")
    cell, outcome = cells[index], CellResult()
    source = _students_view(cell)
    if runaways:
        source, outcome.stop_reason = definitions(source), "graded on its definitions alone"
        later = [item for item in later if isinstance(item.statement, DEFINITIONS)]
    if not is_locked(cell):
        facts = call(index, answers.run_answer, index, source, names.handed, later)
        with suppress(TypeError, LookupError):  # the student's process may answer with anything
            outcome.outputs = sanitized_outputs(facts["outputs"])
            outcome.warnings = list(_warnings(index, cells, names, later, facts))
    elif is_grade(cell):
        call(index, answers.run_definitions, index, given_statements(source, names.handed))
    else:
        call(index, answers.run_given, index, source)
    return outcome


def _warnings(
    index: int, cells: dict[int, Any], names: SharedNames, later: list[Definition], facts: Any
) -> Iterator[str]:
    """Yield a sentence on each way in which a student's cell did not simply run in its turn."""
    cell = cells[index]
    subject = f"The cell {grade_id(cell) or index + 1}"
    if facts["went_on"] and is_solution(cell):
        yield f"{subject} raised an error, and the statements below the error were still run."
    tests = [number for number in cells if number > index and is_grade(cells[number])]
    for other, name, _ in later:
        if name in facts["borrowed"] and tests and other > tests[0]:
            yield f"{subject} uses {name}, which was taken from the later cell {other + 1}."
    tested = words(cells[number].source for number in tests)
    answered = _answered_before(index, cells)
    for name in sorted(assigned_names(cell.source)):
        if name in facts["restored"]:
            yield f"{subject} replaces the function {name} with a value. The function was graded."
        elif name in answered & names.handed & tested and not is_solution(cell):
            yield f"{subject} replaces the answer {name}, and the later tests graded that."


def _answered_before(index: int, cells: dict[int, Any]) -> set[str]:
    """Return the names that the answer cells above this one define."""
    above = [cell for number, cell in cells.items() if number < index and is_solution(cell)]
    return {name for cell in above for name in assigned_names(cell.source)}


def _checked(handed: Any, names: SharedNames) -> dict[str, Any]:
    """Return only the names that were asked for. The student's shell could name `marks` too."""
    try:
        found = {
            name: dict(handed["answers"][name]) for name in names.handed & handed["answers"].keys()
        }
        limit = int(handed["recursion_limit"])
        return {
            "answers": found,
            "together": bytes(handed["together"][:]),
            "recursion_limit": limit,
        }
    except (TypeError, ValueError, LookupError, AttributeError):
        return NOTHING_HANDED


def _run_tests(
    cells: dict[int, Any],
    names: SharedNames,
    handed: dict[int, Any],
    box: Sandbox,
    folder: Path,
    conditions: Conditions,
) -> dict[int, CellResult]:
    """Run the instructor's side, and again without each cell that runs away."""
    seconds, megabytes = conditions.cell_seconds, conditions.megabytes
    limits = Limits(TEST_FACTOR * seconds, megabytes, conditions.test_seconds, float("inf"))
    theirs = {
        index: plain_cell(cell.source) for index, cell in cells.items() if not is_locked(cell)
    }
    setup = testing.Setup(box, theirs, names, seconds, megabytes, conditions.marking)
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
                        facts = call(index, testing.run_locked, index, *texts, handed[index])
                        if facts["start_error"]:
                            raise StartError(facts["start_error"])
                        outcomes[index] = _outcome(cell, facts, conditions.marking)
            return outcomes | stopped
        except _RanAway as runaway:
            if runaway.index < 0:
                raise StartError("The process for the tests could not be started.") from None
            stopped[runaway.index] = CellResult(stop_reason="stopped")


def _in_released_order(cells: dict[int, Any], model: Any) -> list[int]:
    """Return the locked cells in their released order.

    A student could move one, so that a test meets another test's cases.
    """
    locked = {grade_id(cell): index for index, cell in cells.items() if is_locked(cell)}
    order = [grade_id(cell) for cell in model.cells] if model else []
    if not locked.keys() <= set(order):  # the source has changed since the release
        return list(locked.values())
    return [locked[name] for name in order if name in locked]


def _students_view(cell: Any) -> str:
    """Return a cell's code without its hidden tests."""
    return plain_cell(without_hidden_tests(cell.source) if is_locked(cell) else cell.source)


def _outcome(cell: Any, facts: dict[str, Any], marking: int) -> CellResult:
    outputs = sanitized_outputs(facts["outputs"], keeps_notes=True)
    for output in outputs if is_grade(cell) else []:
        holder, key = (
            (output, "text") if "text" in output else (output.get("data", {}), "text/plain")
        )
        if len(holder.get(key, "")) > MAX_TEST_TEXT:
            holder[key] = holder[key][:MAX_TEST_TEXT] + " …\n"
    outcome = CellResult(outputs, "stopped" if facts["was_stopped"] else "", marks=facts["marks"])
    if is_grade(cell) and not facts["has_error"]:
        most = float(cell.metadata.nbgrader.points)
        outcome.points = min(most, max(0.0, _points(facts, most, marking < 3)))
    return outcome


def _points(facts: dict[str, Any], most: float, has_old_marking: bool) -> float:
    """Return what `marks` gave, or else the last value if it is a number, or else all points."""
    number = facts["number"]
    if facts["marks"] and (number is None or not has_old_marking):
        return round(sum(earned for earned, _ in facts["marks"]), 9)
    if number is not None:
        return number
    return 0 if facts["is_false"] and not has_old_marking else most


@contextmanager
def _shell(place: Sandbox, limits: Limits, cancel: Any) -> Iterator[Callable[..., Any]]:
    """Start a shell. `call(index, function, *arguments)` runs a function there, for that cell."""
    process = Process(shell.__name__, *place, cancel)

    def call(index: int, function: Any, *arguments: Any) -> Any:
        # A shell that has stopped reading must not hold this thread up.
        threading.Thread(target=process.send, args=[(function, arguments)], daemon=True).start()
        try:
            return process.receive(limits, _UNWANTED)
        except (Overrun, EOFError):
            raise _RanAway(index) from None

    try:
        yield call
    finally:
        process.kill()
