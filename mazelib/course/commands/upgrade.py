"""Bring a course of an earlier format up to date, and keep what the instructor has changed."""

import ast
import json
import re
import secrets
import shutil
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment

from ...core.maze import MazeError
from ...formats.files import write_text
from ..storage.folder import SAMPLE_KEY, TEMPLATES, Course, stock_assignments
from ..storage.notebooks import fingerprint, grade_id, is_locked_code
from ..storage.roster import Student, enroll
from ..storage.syntax import defined_names
from .exams import printed_exams
from .grading import LOG, convert

_FINGERPRINT_LENGTH = 12  # in format1_cells.json
_BACKED_UP = ["source", "release", "gradebook.db", "nbgrader_config.py", "course.json"]


def upgrade_course(course: Course, new_tests: Collection[str] = ()) -> list[str]:
    """Upgrade the course, which is safe to do again. Return a few lines on what was done.

    The assignments in `new_tests` also take today's tests and rules, which may change their marks.
    """
    if unknown := set(new_tests) - set(course.assignments()):
        raise MazeError(f"The course has no assignment {min(unknown)}.")
    config = _new_config((course.folder / "nbgrader_config.py").read_text("utf-8"))
    backup = course.folder / "backups" / datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
    backup.mkdir(parents=True)
    for path in filter(Path.exists, (course.folder / name for name in _BACKED_UP)):
        copy = shutil.copytree if path.is_dir() else shutil.copy2
        copy(path, backup / path.name)
    lines = [f"The course as it was is in {backup}."]
    write_text(course.folder / "nbgrader_config.py", config)
    with course.gradebook() as gradebook:
        # Enrolling again splits a name into the two parts that Formgrader shows.
        enroll(
            gradebook,
            [Student(student.id) for student in gradebook.students if not student.first_name],
        )
    for stock in stock_assignments():
        path = course.folder / "source" / stock.stem / stock.name
        if not _is_from_format_1(path):
            continue
        lines += _update_source(path, stock, course.key)
        lines += _release_again(course, stock.stem)
    if course.format == 1 and not stock_assignments():
        lines.append("To repair the stock assignments too, run this again from a checkout.")
    course = course.as_newest_format()
    if course.exam_secret == course.key:
        exams = tuple(sorted(printed_exams(course)))
        course = replace(course, exam_secret=secrets.token_hex(16), old_exams=exams)
        lines.append("New exams have a new secret, since students have seen the old one.")
        lines.append(f"These keep their mazes: {', '.join(exams) or 'none was found'}.")
        lines.append(f"To print any other old exam again, add: --key {course.key}")
    older = {name: number for name, number in course.marking.items() if name not in new_tests}
    course = replace(course, marking=older)
    course.save()
    for name in new_tests:
        lines += [_take_tests(course, name), *_release_again(course, name)]
        lines.append(f"To mark it by today's rules, run: mazelib course grade {name}")
    return lines


def _release_again(course: Course, assignment: str) -> list[str]:
    """Release an assignment again if it has been released, and return a line on the result."""
    if not (course.folder / "release" / assignment).exists():
        return []
    if convert(course, GenerateAssignment, assignment, force=True):
        return [f"Released {assignment} again: give students the new notebook."]
    return [f"Could not release {assignment} again. See {LOG}."]


def _take_tests(course: Course, assignment: str) -> str:
    """Put the current tests into a built-in assignment, except for those of a hand trace."""
    stock = next((path for path in stock_assignments() if path.stem == assignment), None)
    if stock is None:
        return f"{assignment} keeps its own tests."
    path = course.folder / "source" / assignment / stock.name
    notebook, new = nbformat.read(path, 4), _stock_cells(stock, course.key)
    by_hand = {_question(cell) for cell in new.values() if "for_trace(" in cell.source}
    for cell in filter(is_locked_code, notebook.cells):
        if grade_id(cell) in new and _question(cell) not in by_hand:
            cell.source = new[grade_id(cell)].source
    write_text(path, nbformat.writes(notebook) + "\n")
    return f"{assignment} has today's tests, in place of its own."


def _stock_cells(stock: Path, key: str) -> dict[str, NotebookNode]:
    cells = nbformat.reads(stock.read_text("utf-8").replace(SAMPLE_KEY, key), 4).cells
    return {grade_id(cell): cell for cell in cells}


def _is_from_format_1(path: Path) -> bool:
    """Return whether it is a stock assignment of format 1, whose tests are not isolated."""
    return (
        path.stem in _format_1_cells() and path.is_file() and b"isolate(" not in path.read_bytes()
    )


def _format_1_cells() -> dict[str, dict[str, str]]:
    return json.loads((TEMPLATES / "format1_cells.json").read_bytes())


def _new_config(text: str) -> str:
    """Return the current settings, followed by whatever the instructor added to the old file."""
    if "mazelib.course.config" in text:
        return text
    old = (TEMPLATES / "format1_config.txt").read_text("utf-8")
    ours = {ast.unparse(statement) for statement in ast.parse(old).body}
    try:
        statements = ast.parse(text).body
    except SyntaxError as error:
        raise MazeError(f"nbgrader_config.py, line {error.lineno}: {error.msg}.") from None
    lines = dict(enumerate(text.split("\n"), 1))
    is_edited = any(ast.unparse(statement) not in ours for statement in statements)
    for statement in statements:
        code = ast.unparse(statement)
        is_setting = code.startswith(("c.", "c = "))
        if code in ours and (is_setting or not is_edited):  # their settings may need our imports
            for number in range(statement.lineno, (statement.end_lineno or 0) + 1):
                lines.pop(number, None)
    our_comments = {line for line in old.split("\n") if line.startswith("#")}
    theirs = "\n".join(line for line in lines.values() if line not in our_comments)
    new = (TEMPLATES / "nbgrader_config.txt").read_text("utf-8") + theirs.strip()
    return re.sub(r"\n{3,}", "\n\n", new).strip() + "\n"


def _update_source(path: Path, stock: Path, key: str) -> list[str]:
    """Replace the cells that the instructor has not edited, and return a line on the result.

    The code cells of one question are replaced together, or not at all.
    """
    notebook, new = nbformat.read(path, 4), _stock_cells(stock, key)
    old = _format_1_cells()[stock.stem]

    def is_edited_cell(cell: NotebookNode) -> bool:
        text = re.sub(rf'(?<=KEY = "){re.escape(key)}', SAMPLE_KEY, cell.source.strip())
        if grade_id(cell) in new and cell.source == new[grade_id(cell)].source:
            return False
        return fingerprint(text.encode())[:_FINGERPRINT_LENGTH] != old.get(grade_id(cell))

    edited = [cell for cell in notebook.cells if is_edited_cell(cell)]
    kept = _questions_to_keep(notebook.cells, edited, set(new))
    for cell in notebook.cells:
        model = new.get(grade_id(cell))
        if model is None or model.source in cell.source:
            continue
        if grade_id(cell) == "setup":  # it holds the tests, so their own lines go below ours
            cell.source = f"{model.source}\n\n{cell.source}" if cell in edited else model.source
            cell.metadata = model.metadata
        elif cell not in edited and _question(cell) not in kept:
            cell.source = model.source
    write_text(path, nbformat.writes(notebook) + "\n")
    if names := sorted(kept | {grade_id(cell) for cell in edited if grade_id(cell) in new}):
        return [f"Repaired {stock.stem}, but left what you edited: {', '.join(names)}."]
    return [f"Repaired {stock.stem}."]


def _questions_to_keep(
    cells: list[NotebookNode], edited: list[NotebookNode], stock_ids: set[str]
) -> set[str]:
    """Return the questions whose code the instructor has edited, or whose tests that code calls."""
    their_code = [cell for cell in edited if cell.cell_type == "code"]
    their_words = set(re.findall(r"\w+", " ".join(cell.source for cell in their_code)))
    kept = {_question(cell) for cell in their_code if grade_id(cell) in stock_ids}
    for cell in cells:
        is_answer = cell.metadata.get("nbgrader", {}).get("solution")
        is_stock_code = cell.cell_type == "code" and grade_id(cell) in stock_ids
        if is_stock_code and not is_answer and defined_names(cell.source) & their_words:
            kept.add(_question(cell))
    return kept


def _question(cell: NotebookNode) -> str:
    """Return the question that a cell belongs to, such as "q1" for the cell "q1_answer"."""
    return grade_id(cell).split("_")[0]
