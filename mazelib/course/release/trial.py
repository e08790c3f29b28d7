"""Make `nbgrader generate_assignment` test a release before it replaces the existing one."""

import logging
import re
import shutil
from collections.abc import Iterator
from copy import deepcopy
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from nbconvert.exporters import NotebookExporter
from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked, is_solution

from ...core.maze import MazeError
from ..execution.notebook_run import CellResult, execute
from ..guard import GuardedExecute
from ..storage.files import data_files, ignore_patterns
from ..storage.folder import Course, check_path, open_course
from ..storage.notebooks import grade_id, is_locked_code, require_notebook
from ..storage.syntax import assigned_names, defined_names, identifiers
from .forms import blank_form, without_trial_id
from .leaks import leaks, secret_files
from .mocking import REMEDY, SEED_REMEDY, patches, sets_seed

MODEL_STUDENT = "model"
_ERROR_NAME = re.compile(r"^[\w.]+: ", re.MULTILINE)


class KeepForms(ClearSolutions):  # type: ignore[misc]
    """Clears the solutions, but only empties the blanks of a form.

    nbgrader would wipe every answer cell that has no solution markers.
    """

    def preprocess(
        self, nb: NotebookNode, resources: ResourcesDict
    ) -> tuple[NotebookNode, ResourcesDict]:
        self._asked = _traced_names(nb.cells)
        return super().preprocess(nb, resources)

    def preprocess_cell(
        self, cell: NotebookNode, resources: ResourcesDict, index: int
    ) -> tuple[NotebookNode, ResourcesDict]:
        if cell.cell_type == "code":
            cell.source = without_trial_id(cell.source)
            if is_solution(cell) and (form := blank_form(cell.source, self._asked)):
                cell.source = form
                return cell, resources
        return super().preprocess_cell(cell, resources, index)


class DropUnusedPictures(NbGraderPreprocessor):  # type: ignore[misc]
    """Removes the pictures of a model answer. nbgrader removes only its text."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: ResourcesDict, index: int
    ) -> tuple[NotebookNode, ResourcesDict]:
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


class Releaser(NotebookExporter):
    """An exporter that tests the release when it is built.

    nbgrader's converter builds its exporter just before it deletes the existing release.
    """

    def __init__(self, parent: GenerateAssignment, **options: object) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        try:
            check_path(Path(parent.coursedir.root))
            course = open_course(Path(parent.coursedir.root))
            for name in parent.assignments:
                source = Path(name)
                if parent.force or not (course.folder / "release" / source.name).exists():
                    secret = ignore_patterns(name, secret_files(source))
                    parent.coursedir.ignore = [*parent.coursedir.ignore, *secret]
                    _try_out(course, source.name, parent)
        except MazeError as error:
            parent.log.error("%s\nNothing was released, and nothing has changed.", error)
            raise NbGraderException(str(error)) from None


def _try_out(course: Course, assignment: str, converter: GenerateAssignment) -> None:
    """Release into a scratch folder, with a copy of the gradebook, and grade the model answers."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        database = _release_into(Path(scratch), course, assignment, converter)
        folder = course.folder / "source" / assignment
        if found := list(leaks(folder, Path(scratch, assignment))):
            raise MazeError("\n  ".join([f"{assignment} would give answers away:", *found]))
        files = data_files(Path(scratch, assignment))
        if course.marking_of(assignment) < 4:  # as in grading
            files |= {path.relative_to(folder).as_posix(): path for path in secret_files(folder)}
        for path in sorted(Path(scratch, assignment).glob("*.ipynb")):
            source = folder / path.name
            notebook, model = require_notebook(path), require_notebook(source)
            with Gradebook(database) as gradebook:
                stored = gradebook.find_notebook(path.stem, assignment).source_cells
                tests = {cell.name: cell.source for cell in stored if cell.locked}
            converter.log.info("Grading the model answers of %s", path.name)
            blanks = _insert_model_answers(notebook, model, tests)
            problems = [*_stray_answers(notebook), *_patches(notebook)]
            guard = GuardedExecute(config=converter.config)
            conditions = guard.conditions(course, source, MODEL_STUDENT, files)
            outcomes = execute(notebook, conditions)
            for index, outcome in sorted(outcomes.items()):
                cell = notebook.cells[index]
                for problem in _problems(cell, outcome, blanks):
                    problems.append(f"{problem} {_remedy(cell, problem, folder)}".strip())
            if problems:
                raise MazeError("\n  ".join([f"{path.name} is not ready:", *problems]))


def _release_into(
    scratch: Path, course: Course, assignment: str, converter: GenerateAssignment
) -> str:
    """Release into the scratch folder, and return the address of the gradebook's copy."""
    database = f"sqlite:///{scratch / 'gradebook.db'}"
    if (course.folder / "gradebook.db").exists():
        shutil.copyfile(course.folder / "gradebook.db", scratch / "gradebook.db")
    places = {"db_url": database, "release_directory": str(scratch), "assignment_id": assignment}
    coursedir = CourseDirectory(config=converter.config, **places)
    coursedir.ignore = converter.coursedir.ignore
    log, errors = logging.Logger("trial", logging.ERROR), BufferingHandler(capacity=1000)
    log.addHandler(errors)
    trial = GenerateAssignment(coursedir=coursedir, config=deepcopy(converter.config), log=log)
    trial.exporter_class, trial.force, trial.no_database = NotebookExporter, True, False
    trial.pre_convert_hook = trial.post_convert_hook = lambda **_: None
    try:
        trial.start()
    except NbGraderException:
        messages = [record.getMessage().strip() for record in errors.buffer]
        # A traceback ends with the error's name, and its message may have several lines.
        ends = [_ERROR_NAME.split(text)[-1] for text in messages if text.startswith("Traceback")]
        raise MazeError(" ".join((ends or messages)[0].split())) from None
    return database


def _insert_model_answers(
    notebook: NotebookNode, model: NotebookNode, tests: dict[str, str]
) -> set[str]:
    """Put the hidden tests and the model answers into a release. Return the names left blank."""
    answers = {grade_id(cell): cell.source for cell in model.cells if is_solution(cell)}
    blanks: set[str] = set()
    for cell in notebook.cells:
        if is_locked(cell):
            cell.source = tests[grade_id(cell)]
        elif is_solution(cell) and cell.cell_type == "code":
            if blank_form(cell.source, set()) == cell.source:
                blanks |= assigned_names(cell.source) - {"STUDENT_ID"}
            else:
                cell.source = answers.get(grade_id(cell), cell.source)
    return blanks


def _stray_answers(notebook: NotebookNode) -> Iterator[str]:
    """Yield a sentence on each ordinary cell that sets an answer, and so would release it."""
    code = {
        number: cell for number, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code"
    }
    answers = [assigned_names(cell.source) for cell in code.values() if is_solution(cell)]
    tested = identifiers(cell.source for cell in code.values() if is_locked(cell))
    for number, cell in code.items():
        names = assigned_names(cell.source) & set().union(*answers) & tested
        if names and not is_solution(cell) and not is_locked(cell):
            yield f"Cell {number} sets {min(names)}, and students would see it. Delete that cell."


def _patches(notebook: NotebookNode) -> Iterator[str]:
    """Yield a sentence on the first test that changes something which the answer will not see."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    answers = {name for cell in code if is_solution(cell) for name in defined_names(cell.source)}
    tests = list(filter(is_locked, code))
    for position, patch in patches([cell.source for cell in tests], answers):
        yield f"The cell {grade_id(tests[position])} changes `{patch}`. {REMEDY}"
        return


def _remedy(cell: NotebookNode, problem: str, source: Path) -> str:
    """Return a sentence on why a model answer may fail here and pass in a notebook, or ""."""
    for path in secret_files(source):
        if path.name in problem:
            return f"Only hidden tests name {path.name}. Name it in the question to hand it out."
    return SEED_REMEDY if is_locked(cell) and sets_seed(cell.source) else ""


def _problems(cell: NotebookNode, outcome: CellResult, blanks: set[str]) -> Iterator[str]:
    """Yield a sentence on what went wrong in a cell when the model answers were graded."""
    name = grade_id(cell) or "without an ID"
    errors = [output for output in outcome.outputs if output.output_type == "error"]
    if outcome.stop_reason:
        yield f"With the model answers, the cell {name} passes a limit of time or memory."
    elif errors and is_solution(cell):
        yield f"The model answer in {name} raises {errors[0].ename}: {errors[0].evalue}"
    elif is_grade(cell) and is_locked(cell):
        # A hand trace differs by student, and a blank has no model answer.
        is_trace = "for_trace(" in cell.source
        has_model = not is_trace and blanks.isdisjoint(identifiers([cell.source]))
        if errors and (is_trace or has_model):
            yield f"The model answer fails the test {name}: {' '.join(errors[0].traceback)}"
        else:
            yield from _wrong_points(name, float(cell.metadata.nbgrader.points), outcome, has_model)


def _wrong_points(name: str, points: float, outcome: CellResult, has_model: bool) -> Iterator[str]:
    """Yield a sentence if a test is not worth its points, or the model answer earns fewer."""
    asked = sum(out_of for _, out_of in outcome.marks)
    if outcome.marks and abs(asked - points) > 1e-6:
        yield (
            f"The test {name} has {points:g} points in nbgrader's panel, but {asked:g} in its "
            "call to marks. Make the two agree."
        )
    elif has_model and points - outcome.points > 1e-6:
        printed = " ".join(output.get("text", "") for output in outcome.outputs).strip()
        yield f"The model answer earns {outcome.points:g} of {points:g} in {name}. {printed}"


def _traced_names(cells: list[NotebookNode]) -> set[str]:
    """Return the names that the tests of hand traces use."""
    tests = [cell.source for cell in cells if is_locked_code(cell)]
    return identifiers(test for test in tests if "for_trace(" in test)
