"""Read a notebook, and tell nbgrader's kinds of cell apart."""

import hashlib
import re
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import is_locked

MAX_BYTES = 30 * 10**6  # of one notebook
MAX_CELLS = 1000
_HIDDEN = re.compile(r"^.*BEGIN (HIDDEN TESTS|MARK SCHEME)(?s:.*?)(END \1.*\n?|\Z)", re.MULTILINE)


def read_notebook(path: Path) -> Any:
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


def without_hidden_tests(source: str) -> str:
    """Return a locked cell's text, as students have it.

    >>> without_hidden_tests("f(1)\\n### BEGIN HIDDEN TESTS\\nf(2)\\n### END HIDDEN TESTS")
    'f(1)\\n'
    """
    return _HIDDEN.sub("", source)


def has_run(notebook: Any) -> bool:
    """Return whether a graded notebook has run. nbgrader first saves one without outputs."""
    if notebook is None:
        return False
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    return not code or any(cell.execution_count for cell in code)


def grade_id(cell: Any) -> str:
    """Return the name by which nbgrader knows a cell, or "" for a cell that the student added."""
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")


def is_locked_code(cell: Any) -> bool:
    """Return whether it is the instructor's code, such as a test."""
    return cell.cell_type == "code" and is_locked(cell)


def first_line(cell: Any) -> str:
    """Return a cell's first line of text.

    That of a notebook's first cell is the notebook's title.
    """
    return cell.source.strip().split("\n")[0]


def question_titles(cells: list[Any]) -> list[str]:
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
