"""Search a release for the solutions and the hidden tests."""

import html
import json
import re
import zipfile
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from ..storage.files import data_files
from ..storage.notebooks import grade_id, read_notebook, require_notebook, without_hidden_tests
from ..storage.syntax import defined_names, statements
from .forms import blank_form

REGIONS = ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME"]
DISTINCTIVE = 60  # characters, below which other code may be the same by chance
MOVE_IT = "Move the file out of the source folder."
_MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(REGIONS)})")


class Secret(NamedTuple):
    """The lines that the release has removed from one cell."""

    description: str  # such as "the solution of q1_answer"
    lines: list[str]  # as `_without_spacing` gives them
    names: set[str]  # the functions and classes that students must write in that cell


class ReleasedText(NamedTuple):
    """A cell or a file that students would get."""

    description: str
    text: str
    is_file: bool


def leaks(source: Path, release: Path) -> Iterator[str]:
    """Yield a sentence on each secret of the source folder that is in the release folder."""
    secrets, places = [], []
    for path in sorted(release.glob("*.ipynb")):
        notebook, model = require_notebook(path), require_notebook(source / path.name)
        released = {grade_id(cell): cell for cell in notebook.cells}
        for number, cell in enumerate(model.cells, 1):
            yield from _marker_mistakes(cell, f"The cell {grade_id(cell) or number} of {path.name}")
            if grade_id(cell) in released.keys() - {""}:
                secrets.append(_secret(cell, released[grade_id(cell)]))
        for number, cell in enumerate(notebook.cells, 1):
            text = cell.source + json.dumps(cell.metadata)
            name = grade_id(cell) or number
            places.append(ReleasedText(f"The cell {name} of {path.name}", text, is_file=False))
        metadata = json.dumps(notebook.metadata)
        places.append(ReleasedText(f"The metadata of {path.name}", metadata, is_file=False))
    places += [place for name, path in data_files(release).items() for place in _read(name, path)]
    for place in places:
        if found := _secret_in(place, [secret for secret in secrets if secret.lines]):
            remedy = MOVE_IT if place.is_file else "Take it out of there."
            yield f"{place.description} holds {found}, and students would get it. {remedy}"


def secret_files(source: Path) -> list[Path]:
    """Return the files that only hidden tests, mark schemes or written model answers name.

    Students have no use for these, so they are left out of the release.
    """
    public, secret = [], []
    for notebook in filter(None, map(read_notebook, source.glob("*.ipynb"))):
        for cell in notebook.cells:
            secret.append(cell.source)
            if cell.cell_type == "code" or not is_solution(cell):
                public.append(without_hidden_tests(cell.source))
            elif _MARKER.search(cell.source):
                public.append(re.sub("(?s)BEGIN SOLUTION.*?END SOLUTION", "", cell.source))
    files = list(data_files(source).values())
    unnamed = [path for path in files if not _is_mentioned(public, path)]
    modules = [path for path in files if path.suffix == ".py" and path not in unnamed]
    public += [path.read_text("utf-8", "replace") for path in modules]
    return [
        path for path in unnamed if _is_mentioned(secret, path) and not _is_mentioned(public, path)
    ]


def _is_mentioned(texts: list[str], path: Path) -> bool:
    """Return whether one of the texts has the file's name, or imports it."""
    pattern = rf"(?<![\w.-]){re.escape(path.name)}\b"
    if path.suffix == ".py":
        pattern += rf"|\b(import|from) [\w., ]*\b{re.escape(path.stem)}\b"
    return any(re.search(pattern, text) for text in texts)


def _marker_mistakes(cell: NotebookNode, description: str) -> Iterator[str]:
    """Yield a sentence on each marker that is misspelled or missing, so that nothing is cut out."""
    opened = set()
    for line in cell.source.split("\n"):
        if not (marker := _MARKER.search(line)):
            if meant := _marker_like(line):
                yield f"{description} has the line `{line.strip()}`. The marker must be `{meant}`."
        elif marker[1] == "BEGIN":
            opened.add(marker[2])
        elif marker[2] in opened:
            opened.remove(marker[2])
        else:
            yield f"{description} has {marker[0]}, but no BEGIN {marker[2]} marker above it."
    if is_grade(cell) and is_locked(cell) and statements(cell.source):
        says_hidden = re.search(r"(?im)^\s*#\W*hidden test", cell.source)
        if (says_hidden or "hidden" in grade_id(cell).lower()) and not _MARKER.search(cell.source):
            yield (
                f"{description} is called hidden, but students would see all of it. Put its tests "
                "between the markers ### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
            )


def _marker_like(line: str) -> str | None:
    """Return the marker that a comment was meant to be, if it is nearly one.

    >>> _marker_like("### Begin hiden test"), _marker_like("# More hidden tests")
    ('BEGIN HIDDEN TESTS', None)
    """
    first, _, rest = " ".join(re.findall("[A-Z]+", line.upper())).partition(" ")
    verbs = get_close_matches(first.replace("START", "BEGIN"), ["BEGIN", "END"], cutoff=0.75)
    regions = get_close_matches(rest, [*REGIONS, "HIDDEN"], cutoff=0.85)
    if line.lstrip().startswith(("#", "=")) and verbs and regions:
        return f"{verbs[0]} {next(region for region in REGIONS if region.startswith(regions[0]))}"
    return None


def _secret(model: NotebookNode, released: NotebookNode) -> Secret:
    """Return what the release has removed from a cell of the source."""
    kept = released.source.split("\n")
    removed = [line for line in model.source.split("\n") if line not in kept]
    if model.cell_type == "code":
        is_form = is_solution(model) and blank_form(released.source, set()) == released.source
        removed = [] if is_form else [line.partition("#")[0] for line in removed]
    lines = [
        _without_spacing(line)
        for line in removed
        if _without_spacing(line) and not _MARKER.search(line)
    ]
    if not is_solution(model):
        return Secret(f"the hidden part of {grade_id(model)}", lines, set())
    names = defined_names(model.source) if model.cell_type == "code" else set()
    return Secret(f"the solution of {grade_id(model)}", lines, names)


def _secret_in(place: ReleasedText, secrets: list[Secret]) -> str | None:
    """Return a description of the first secret that is in this cell or file, or None."""
    if place.is_file and (marker := _MARKER.search(place.text)):
        return f"the marker {marker[0]}, which works only in a notebook"
    plain = _without_spacing(place.text)
    for secret in secrets:
        named = [name for name in secret.names if re.search(rf"\b{name}\b", place.text)]
        is_distinctive = sum(map(len, secret.lines)) >= DISTINCTIVE
        is_test_in_file = place.is_file and secret.description.startswith("the hidden")
        has_every_line = all(line in plain for line in secret.lines)
        if has_every_line and (named or is_distinctive or is_test_in_file):
            return secret.description
        for name in named:
            if place.is_file and re.search(rf'(?m)(^|")(def|class) {name}\b', place.text):
                return f"a definition of {name}, which students must write"
    return None


def _without_spacing(text: str) -> str:
    """Return the text without spaces and quotes, which an editor or a file format may change."""
    return re.sub(r"""[\s"'\\]""", "", text)


def _read(name: str, path: Path) -> Iterator[ReleasedText]:
    """Yield the text of a released file, or of each file in it if it is a zip."""
    contents = {f"The file {name}": path.read_bytes()}
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            contents = {
                f"{part}, in the file {name},": archive.read(part) for part in archive.namelist()
            }
    for description, data in contents.items():
        text = data.replace(b"\0", b"").decode(errors="ignore")  # this also finds code in UTF-16
        if path.suffix == ".html":  # as a notebook's export, in which each word has its own tag
            text = html.unescape(re.sub("<[^>]*>", "", text))
        yield ReleasedText(description, text, is_file=True)
