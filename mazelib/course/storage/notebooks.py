"""Read a notebook, and tell nbgrader's kinds of cell apart."""

import hashlib
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_locked

from ...core.maze import MazeError

MAX_BYTES = 30 * 10**6  # of one notebook
MAX_CELLS = 1000
_HIDDEN = re.compile(r"^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)(END \1.*\n?|\Z)", re.MULTILINE)


def read_notebook(path: Path) -> NotebookNode | None:
    """Return a notebook, or None if it is missing or damaged."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
        is_whole = all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells)
    except (
        OSError,
        ValueError,
        AttributeError,
        TypeError,
        RecursionError,
        nbformat.ValidationError,
    ):
        return None
    return notebook if is_whole else None


def require_notebook(path: Path) -> NotebookNode:
    """Return a notebook, or raise MazeError if it is missing or damaged."""
    notebook = read_notebook(path)
    if notebook is None:
        raise MazeError(f"{path} is missing, or is damaged.")
    return notebook


def without_hidden_tests(source: str) -> str:
    """Return a locked cell's text, as students have it.

    >>> without_hidden_tests("f(1)\\n### BEGIN HIDDEN TESTS\\nf(2)\\n### END HIDDEN TESTS")
    'f(1)\\n'
    """
    return _HIDDEN.sub("", source)


def has_run(notebook: NotebookNode) -> bool:
    """Return whether a graded notebook has run. nbgrader first saves one without outputs."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    return not code or any(cell.execution_count for cell in code)


def grade_id(cell: NotebookNode) -> str:
    """Return the name by which nbgrader knows a cell, or "" for a cell that the student added."""
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")


def is_locked_code(cell: NotebookNode) -> bool:
    """Return whether a cell is the instructor's code, such as a test."""
    return cell.cell_type == "code" and is_locked(cell)


def first_line(cell: NotebookNode) -> str:
    """Return a cell's first line of text. In a notebook's first cell, this is the title."""
    return cell.source.strip().split("\n")[0]


def question_titles(cells: list[NotebookNode]) -> list[str]:
    """Return, for each cell, the instructor's last heading above it, without its points."""
    titles, title = [], ""
    for cell in cells:
        if cell.cell_type == "markdown" and is_locked(cell):
            headings = re.findall(
                r"^#+ +(.*?)(?: \([\d.]+ points?\))? *$", cell.source, re.MULTILINE
            )
            title = headings[-1] if headings else title
        titles.append(title)
    return titles


def fingerprint(data: bytes) -> str:
    """Return a short string that changes whenever the data does."""
    return hashlib.sha256(data).hexdigest()
