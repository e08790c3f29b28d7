"""Fingerprints of what a mark depends on, apart from the notebook and the text of the tests."""

import hashlib
from functools import cached_property
from pathlib import Path

from traitlets.config.loader import Config, PyFileConfigLoader

from ..storage.files import data_files, handed_in_files
from ..storage.folder import open_course
from ..storage.notebooks import fingerprint, read_notebook
from .names import find_names


def own_settings(course_folder: Path) -> Config:
    """Return the settings in the course's `nbgrader_config.py`."""
    return PyFileConfigLoader("nbgrader_config.py", str(course_folder)).load_config()


class Inputs:
    """The files and settings with which one assignment would be graded now."""

    def __init__(self, course_folder: Path, assignment: str) -> None:
        self.course_folder, self.assignment = course_folder, assignment
        self.source = course_folder / "source" / assignment
        self.marking = open_course(course_folder).marking_of(assignment)

    def fingerprints(self, student: str) -> dict[str, str]:
        """Return a fingerprint of each input. The keys are stored in graded notebooks."""
        files = handed_in_files(self.course_folder / "submitted" / student / self.assignment)
        return self._of_the_assignment | {"student's files": _fingerprint_of(files)}

    def change_since(self, stored: dict[str, str] | None, student: str) -> str | None:
        """Return a sentence on what has changed since these fingerprints were taken, or None."""
        if stored is None:  # earlier releases stored none, but kept a copy of each file
            changed = [] if self._has_same_files(student) else ["assignment's files"]
        else:
            now = self.fingerprints(student)
            changed = [name for name in now if now[name] != stored.get(name)]
        return f"The {changed[0]} have changed since it was graded." if changed else None

    def _has_same_files(self, student: str) -> bool:
        """Return whether the copies beside a graded notebook equal the assignment's files."""
        copies = data_files(self.course_folder / "autograded" / student / self.assignment)
        return all(
            path.read_bytes() == copies[name].read_bytes()
            for name, path in data_files(self.source).items()
            if name in copies
        )

    @cached_property
    def settings(self) -> Config:
        """The course's settings."""
        return own_settings(self.course_folder)

    @cached_property
    def _of_the_assignment(self) -> dict[str, str]:
        files, grading = data_files(self.source), self.settings.GuardedExecute
        for folder in grading.get("readable", []):
            readable = data_files(self.course_folder / folder)
            files |= {f"{folder}/{name}": path for name, path in readable.items()}
        names = []  # the model answers decide which of a student's names the tests get
        for model in filter(None, map(read_notebook, sorted(self.source.glob("*.ipynb")))):
            code = [cell for cell in model.cells if cell.cell_type == "code"]
            names += sorted(find_names(code, model).exported)
        return {
            "assignment's files": _fingerprint_of(files),
            "grading settings": fingerprint(repr(sorted(grading.items())).encode()),
            "names in the model answers": fingerprint(" ".join(names).encode()),
        }


def _fingerprint_of(files: dict[str, Path]) -> str:
    digests = []
    for name, path in files.items():
        with path.open("rb") as file:
            digests.append((name, hashlib.file_digest(file, "sha256").hexdigest()))
    return fingerprint(ascii(digests).encode())
