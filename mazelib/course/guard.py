"""The step of `nbgrader autograde` that runs a notebook. Courses name it by this module's path."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

import nbformat
from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.api import Gradebook
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked
from traitlets import Bool, Float, Integer, List, Unicode

from ..core.maze import Maze
from ..running.process import python_environment
from .execution.inputs import Inputs
from .execution.notebook_run import CellResult, Conditions, execute
from .execution.sanitize import sanitize_cell, sanitized_outputs
from .marks import NOTE, note
from .storage.files import data_files, files_for_answers
from .storage.folder import Course, open_course
from .storage.notebooks import first_line, grade_id, read_notebook, without_hidden_tests


class GraderLock:
    """The lock that grading threads hold while they use nbgrader, which is not thread-safe.

    A thread releases it while its notebook runs. Setting `cancel` stops all the notebooks.
    """

    def __init__(self) -> None:
        self.lock, self.cancel = threading.Lock(), threading.Event()


GRADER_LOCK: ContextVar[GraderLock | None] = ContextVar("grader lock", default=None)


class GuardedExecute(NbGraderPreprocessor):  # type: ignore[misc]
    """Runs the student's cells in a sandbox, and the tests apart from them."""

    cell_seconds = Float(15, help="The processor time that a cell may take.").tag(config=True)
    megabytes = Integer(2000, help="The memory that a notebook may take.").tag(config=True)
    timeout = Float(300, allow_none=True, help="A test's seconds on the clock.").tag(config=True)
    readable = List(Unicode(), help="More folders that answers may read.").tag(config=True)
    network = Bool(False, help="Whether answers may open connections.").tag(config=True)

    def preprocess(
        self, nb: NotebookNode, resources: ResourcesDict
    ) -> tuple[NotebookNode, ResourcesDict]:
        context, course = resources["nbgrader"], open_course(Path())
        with Gradebook(context["db_url"]) as gradebook:
            released = gradebook.find_notebook(context["notebook"], context["assignment"])
            _check_locks(
                nb, {cell.name: cell.source for cell in released.source_cells if cell.locked}
            )
        source = course.folder / "source" / context["assignment"] / f"{context['notebook']}.ipynb"
        inputs = Inputs(course.folder, context["assignment"]).fingerprints(context["student"])
        files, warnings = files_for_answers(
            course.folder, context["assignment"], context["student"]
        )
        conditions = self.conditions(course, source, context["student"], files)
        with _without_grader_lock() as cancel:
            outcomes = execute(nb, replace(conditions, cancel=cancel))
        kept = {
            name: nb.metadata[name] for name in ("kernelspec", "mazelib") if name in nb.metadata
        }
        nb.metadata = nbformat.from_dict(kept | {"language_info": {"name": "python"}})
        if "mazelib" in nb.metadata:
            nb.metadata.mazelib.update(inputs=inputs, marking=conditions.marking)
            nb.metadata.mazelib["looks"] += warnings
        for index, cell in enumerate(nb.cells):
            if not is_locked(cell):
                sanitize_cell(cell)
            elif cell.metadata.get("jupyter", {}).get("source_hidden"):
                cell.source = first_line(cell)  # feedback pages cannot fold a cell
            elif course.format == 1:  # whose settings have no step that hides them in the feedback
                cell.source = without_hidden_tests(cell.source)
            if index in outcomes:
                cell.execution_count = index + 1
                cell.outputs = _outputs(cell, index, outcomes[index])
        return nb, resources

    def conditions(
        self, course: Course, source: Path, student: str, files: dict[str, Path]
    ) -> Conditions:
        """Return the conditions for a student's notebook, which has `files` beside it."""
        exchange = self.config.Exchange.get("root", course.folder)
        return Conditions(
            student=student,
            assignment=source.parent.name,
            model=read_notebook(source),
            answer_files=files,
            test_files=data_files(source.parent),
            private=[course.folder, Path(exchange)],
            readable=[course.folder / folder for folder in self.readable],
            network=self.network,
            cell_seconds=self.cell_seconds,
            test_seconds=self.timeout if self.timeout and self.timeout > 0 else float("inf"),
            megabytes=self.megabytes,
            marking=course.marking_of(source.parent.name),
            variables=python_environment() | {"NBGRADER_EXECUTION": "autograde"},
        )


@contextmanager
def _without_grader_lock() -> Iterator[threading.Event | None]:
    """Release the lock for the block, and yield the event that cancels grading, if any."""
    if (grader := GRADER_LOCK.get()) is None:
        yield None
        return
    grader.lock.release()
    try:
        yield grader.cancel
        if grader.cancel.is_set():  # the interrupt may have spoiled the run
            raise KeyboardInterrupt
    finally:
        grader.lock.acquire()
        # nbgrader is about to delete this variable, and another thread may have done so already.
        os.environ["NBGRADER_EXECUTION"] = "autograde"


def _check_locks(notebook: NotebookNode, locked: dict[str, str]) -> None:
    """Unlock each cell that the gradebook does not have. A student can write any metadata."""
    for cell in notebook.cells:
        if is_locked(cell) and cell.source != locked.get(grade_id(cell)):
            del cell.metadata["nbgrader"]


def _outputs(cell: NotebookNode, index: int, outcome: CellResult) -> list[NotebookNode]:
    """Return a cell's outputs and warnings. A test's last output is its points."""
    outputs = list(map(_with_maze_picture, outcome.outputs))
    warnings = list(outcome.warnings)
    if outcome.stop_reason:
        name = grade_id(cell) or index + 1
        warnings.append(f"The cell {name} ran away, and was {outcome.stop_reason}.")
    for warning in warnings:
        outputs.append(new_output("display_data", note(look=warning) | {"text/plain": warning}))
    if not (is_grade(cell) and is_locked(cell)):
        return outputs
    # nbgrader gives 0 for anything on stderr, and otherwise reads the points from the result.
    for output in outputs:
        if output.output_type == "stream":
            output.name = "stdout"
    if any(output.output_type == "error" for output in outputs):
        return outputs
    if outputs and outputs[-1].get("data", {}).get("text/plain") == str(outcome.points):
        outputs.pop()  # the cell's last value
    points = {"text/plain": str(outcome.points)}
    return [*outputs, new_output("execute_result", points, execution_count=index + 1)]


def _with_maze_picture(output: NotebookNode) -> NotebookNode:
    """Return the output, with a picture in place of a maze that a test has displayed."""
    if not (picture := output.get("data", {}).get(NOTE, {}).get("picture")):
        return output
    from ..view.plot import to_output  # Matplotlib is slow to load

    drawn = {"output_type": "display_data", "data": to_output(Maze(*picture))}
    return sanitized_outputs([drawn])[0]
