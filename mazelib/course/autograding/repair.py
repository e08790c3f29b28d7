"""Put a submitted notebook back into the shape of the release, and note what had changed.

Students copy, split, delete and retype cells, and some editors drop nbgrader's metadata.
"""

from copy import deepcopy
from pathlib import Path

import nbformat
from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution

from ..storage.folder import open_course
from ..storage.notebooks import fingerprint, first_line, grade_id, is_locked_code
from ..storage.syntax import statements


class RepairCells(NbGraderPreprocessor):  # type: ignore[misc]
    """The first step of autograding, which repairs the cells and records which file was graded."""

    def preprocess(
        self, nb: NotebookNode, resources: ResourcesDict
    ) -> tuple[NotebookNode, ResourcesDict]:
        context, course = resources["nbgrader"], open_course(Path())
        name = f"{context['notebook']}.ipynb"
        release = nbformat.read(course.released(context["assignment"])[0].with_name(name), 4)
        release.cells, warnings = repair(nb.cells, release.cells)
        release.metadata["mazelib"] = {
            "fingerprint": fingerprint(Path(resources["metadata"]["path"], name).read_bytes()),
            "format": course.format,
            "looks": warnings,
        }
        return release, resources


def repair(
    submitted: list[NotebookNode], released: list[NotebookNode]
) -> tuple[list[NotebookNode], list[str]]:
    """Return the student's cells with each released cell exactly once, and a list of warnings."""
    models = {grade_id(cell): cell for cell in released if grade_id(cell)}
    warnings = []
    for cell in submitted:
        name = grade_id(cell)
        if name in models and _is_edited_test(cell, models[name]):
            warnings.append(f"The student's changes to the cell {name} were left out.")
    names = _recognize(submitted, models)
    if names != [grade_id(cell) for cell in submitted]:
        warnings.append("Some cells had lost their metadata, and were recognized by their text.")
    cells = [_without_metadata(cell) for cell in submitted]
    if not any(first_line(cell) == first_line(released[0]) for cell in cells):
        warnings.append("The notebook lacks the assignment's title, and may be another notebook.")

    named_cells = list(zip(names, cells))
    for name, model in models.items():
        versions = [cell for cell_name, cell in named_cells if cell_name == name]
        if len(versions) > 1:
            warnings.append(f"The cell {name} was copied or split.")
        if versions:
            _merge(versions, model, cells)
        elif is_solution(model) or model.cell_type == "code":
            warnings.append(f"The cell {name} was deleted, and has been put back.")
    _restore_missing(cells, models)
    return cells, warnings + _find_written_answers(cells, models)


def _find_written_answers(cells: list[NotebookNode], models: dict[str, NotebookNode]) -> list[str]:
    """Fill each empty written answer from the cells beside it, and return a warning for each."""
    warnings = []
    for index, cell in enumerate(cells):
        if _is_written_answer(cell) and cell.source.strip() in ("", models[grade_id(cell)].source):
            cell.source = _prose_around(cells, index) or models[grade_id(cell)].source
            if cell.source != models[grade_id(cell)].source:
                warnings.append(f"The answer to {grade_id(cell)} was taken from a cell beside it.")
    return warnings


def _recognize(submitted: list[NotebookNode], models: dict[str, NotebookNode]) -> list[str]:
    """Return each cell's grade id, also where the cell has lost its metadata."""
    names = [grade_id(cell) for cell in submitted]
    for name, model in models.items():
        for index, cell in enumerate(submitted):
            if name not in names and not names[index] and _resembles(cell, model):
                names[index] = name
    return names


def _resembles(cell: NotebookNode, model: NotebookNode) -> bool:
    """Return whether a cell without metadata seems to be the student's copy of this model."""
    if is_locked_code(model):  # grading will overwrite it, so it must hold nothing else
        return cell.source.strip() == model.source.strip()
    has_same_id = "id" in model and cell.get("id") == model.id  # older notebooks have no ids
    if has_same_id and cell.cell_type == model.cell_type:
        return True
    return first_line(cell) == first_line(model)


def _merge(versions: list[NotebookNode], model: NotebookNode, cells: list[NotebookNode]) -> None:
    """Give one version the model's metadata. The others stay as the student's own cells."""
    changed = [cell for cell in versions if cell.source.strip() != model.source.strip()]
    chosen = versions[-1] if is_grade(model) else versions[0]
    if is_solution(model):
        text = "\n".join(dict.fromkeys(cell.source for cell in changed or versions))
        is_split = any(cell.source[:1].isspace() or not statements(cell.source) for cell in changed)
        if _is_written_answer(model) or len(changed) < 2 or (is_split and statements(text)):
            cells[:] = [cell for cell in cells if cell is chosen or cell not in versions]
            chosen.source = text
    source, attachments = chosen.source, chosen.get("attachments")
    chosen.clear()
    chosen.update(deepcopy(model), source=source)
    if attachments and model.cell_type == "markdown":
        chosen.attachments = attachments


def _restore_missing(cells: list[NotebookNode], models: dict[str, NotebookNode]) -> None:
    """Insert each missing cell after the one before it. A test also follows the student's cells."""
    position = 0
    for name, model in models.items():
        grade_ids = [grade_id(cell) for cell in cells]
        if name in grade_ids:
            position = grade_ids.index(name) + 1
            continue
        while is_grade(model) and position < len(cells) and not grade_ids[position]:
            position += 1
        cells.insert(position, deepcopy(model))
        position += 1


def _prose_around(cells: list[NotebookNode], index: int) -> str:
    """Return the text that the student has typed between a cell's two released neighbors."""
    released = [number for number, cell in enumerate(cells) if grade_id(cell)]
    first = max((number for number in released if number < index), default=-1) + 1
    end = min((number for number in released if number > index), default=len(cells))
    nearby = cells[first:index] + cells[index + 1 : end]
    prose = [cell for cell in nearby if cell.cell_type != "code" or not statements(cell.source)]
    return "\n\n".join(cell.source for cell in prose).strip()


def _without_metadata(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code":
        return nbformat.v4.new_code_cell(cell.source)
    return nbformat.v4.new_markdown_cell(cell.source, attachments=cell.get("attachments", {}))


def _is_edited_test(cell: NotebookNode, model: NotebookNode) -> bool:
    """Return whether the student edited a test. A test of an earlier release is not an edit."""
    is_same_release = cell.metadata.nbgrader.get("checksum") == model.metadata.nbgrader.checksum
    return is_locked_code(model) and is_same_release and cell.source.strip() != model.source.strip()


def _is_written_answer(cell: NotebookNode) -> bool:
    return is_solution(cell) and cell.cell_type == "markdown"
