"""Read the exercise cells of a saved notebook, with the verdicts that were saved under them."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from ...core.maze import MazeError

MAX_BYTES = 50 * 10**6
_FEEDBACK = re.compile(r"""(?m)^[^#\n]*\bfeedback\(\s*["']([^"'\n]+)["']""")
_CHECK = re.compile(r"""(?m)^[^#\n]*\bcheck\(\s*(\w+)\s*,\s*["'](\w+)["']""")
_HEADING = re.compile(r"(?m)^#+ +(.+)")


class ExerciseCell(NamedTuple):
    """A code cell that calls `feedback` or `check`."""

    name: str  # the name given to `feedback`, or the function and the task given to `check`
    id: str
    heading: str  # the nearest one above the cell
    source: str
    verdict: str  # the last one in its outputs, from the ✓ or ✗ on, or else ""
    error: str  # the name of the exception that the cell raised, or else ""


class Notebook(NamedTuple):
    """The parts of a saved notebook that show a student's progress."""

    path: Path
    title: str  # its first heading
    cells: list[ExerciseCell]

    @property
    def topic(self) -> str:
        """The title without the lesson's number, which differs between releases."""
        return self.title.lstrip("0123456789. ")


def read_notebook(path: Path) -> Notebook:
    """Return a notebook's title and exercise cells, or raise MazeError with the reason."""
    try:
        if not path.is_file():
            raise MazeError("it is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise MazeError(f"it is larger than {MAX_BYTES // 10**6} MB")
        data = path.read_bytes()
    except OSError as error:
        raise MazeError(f"it cannot be opened ({error.strerror})") from None
    try:
        return _parse(path, json.loads(data)["cells"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise MazeError("it is damaged, or it is not a notebook") from None


def _parse(path: Path, cells: list[dict[str, Any]]) -> Notebook:
    headings, exercises = [], []
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            headings += _HEADING.findall(source)
        elif cell["cell_type"] == "code" and (name := _exercise_name(source)):
            heading = headings[-1].strip() if headings else ""
            result = _result(cell.get("outputs", []))
            exercises.append(ExerciseCell(name, str(cell.get("id")), heading, source, *result))
    return Notebook(path, headings[0].strip() if headings else "", exercises)


def _exercise_name(source: str) -> str:
    match = _FEEDBACK.search(source) or _CHECK.search(source)
    return " ".join(match.groups()) if match else ""


def _result(outputs: list[dict[str, Any]]) -> tuple[str, str]:
    """Return the last verdict in a cell's outputs, and the name of the cell's exception."""
    verdict, error = "", ""
    for output in outputs:
        text = "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        start = max(map(text.rfind, ["✓ Right.", "✓ Passed.", "✗ Not yet."]))
        if start >= 0:
            verdict = text[start:]
        error = str(output.get("ename", error))
    return verdict, error
