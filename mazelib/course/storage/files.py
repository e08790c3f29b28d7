"""The files that lie beside a notebook, in an assignment's source or in a submission."""

import filecmp
import glob
import os
from collections.abc import Iterator
from pathlib import Path

MAX_WARNINGS = 5  # about one student's files
# Python, Jupyter and file managers leave these behind. They are never part of an assignment.
_JUNK_FILES = {"__pycache__", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db"}


def data_files(folder: Path) -> dict[str, Path]:
    """Return each file in or below the folder that is not a notebook, by its relative path."""
    paths = [path for path in _walk(folder) if path.is_file() and path.suffix != ".ipynb"]
    return {path.relative_to(folder).as_posix(): path for path in sorted(paths)}


def handed_in_files(folder: Path) -> dict[str, Path]:
    """Return the `data_files` of a submission, without its links."""
    return {name: path for name, path in data_files(folder).items() if not is_link(path)}


def files_for_answers(
    course: Path, assignment: str, student: str
) -> tuple[dict[str, Path], list[str]]:
    """Return the files that a student's code gets during grading, and warnings about them.

    nbgrader has copied the instructor's files over the student's. That is right for a data file,
    but a module that the student has changed is a part of their answer.
    """
    submitted, source = course / "submitted" / student / assignment, course / "source" / assignment
    files, given = data_files(course / "autograded" / student / assignment), data_files(source)
    released, warnings = data_files(course / "release" / assignment), []
    for link in links_in(submitted):
        name = link.relative_to(submitted).as_posix()
        warnings.append(f"{name} is a link, which was not followed.")
        if name not in given:
            files.pop(name, None)
    for name, path in handed_in_files(submitted).items():
        originals = [folder[name] for folder in (given, released) if name in folder]
        if originals and not any(filecmp.cmp(path, other, shallow=False) for other in originals):
            if path.suffix == ".py":
                files[name] = path
                warnings.append(f"Changed the module {name}. The student's version was graded.")
            else:
                warnings.append(f"Changed the file {name}. The assignment's version was used.")
    return files, warnings[:MAX_WARNINGS]


def links_in(folder: Path) -> list[Path]:
    """Return each link in or below the folder."""
    return sorted(filter(is_link, _walk(folder)))


def is_link(path: Path) -> bool:
    """Return whether reading this path would read something else, as with a link or a pipe."""
    return path.is_symlink() or (path.exists() and not path.is_file() and not path.is_dir())


def blocking_link(submission: Path) -> Path | None:
    """Return a link that takes the place of the submission's folder, notebook or timestamp."""
    paths = [submission.parent, submission, submission / "timestamp.txt"]
    return next(filter(is_link, [*paths, *submission.glob("*.ipynb")]), None)


def ignore_patterns(folder: str, paths: list[Path]) -> list[str]:
    """Return the patterns for nbgrader's `ignore` setting that match only these paths.

    nbgrader compares paths as strings, so `folder` must be written as nbgrader writes it.
    """
    return [glob.escape(f"{folder}{os.sep}{path.relative_to(folder)}") for path in paths]


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):  # it does not enter a link to a folder
        folders[:] = [name for name in folders if name not in _JUNK_FILES]
        yield from (Path(parent, name) for name in folders + files if name not in _JUNK_FILES)
