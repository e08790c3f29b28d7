"""Read a notebook, and tell nbgrader's kinds of cell apart."""

import hashlib
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import is_locked


def read_notebook(path: Path) -> Any:
    """A notebook, or None if it is missing or damaged."""
    try:
        return nbformat.convert(nbformat.reader.reads(path.read_text("utf-8")), 4)
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError):
        return None


def has_run(notebook: Any) -> bool:
    """Autograding first saves a notebook without outputs, which an interruption leaves behind."""
    if notebook is None:
        return False
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    return not code or any(cell.execution_count for cell in code)


def grade_id(cell: Any) -> str:
    """The name by which nbgrader knows a cell, or "" for a cell that the student added."""
    return cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")


def is_locked_code(cell: Any) -> bool:
    """Is it the instructor's code, such as a test?"""
    return cell.cell_type == "code" and is_locked(cell)


def first_line(cell: Any) -> str:
    """A cell's first line of text. That of a notebook's first cell is the notebook's title."""
    return cell.source.strip().split("\n")[0]


def fingerprint(data: bytes) -> str:
    """A short text that changes whenever a file does."""
    return hashlib.sha256(data).hexdigest()
