"""Read and write files: mazes, and any file that must be written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..core.maze import Maze, MazeError, require_maze
from .reading import MAX_BYTES, check_length, parse

PathLike = str | os.PathLike[str]
ANY_WRITER = 0o222  # the permission bits, which os.access ignores for an administrator


def load(
    path: PathLike,
    *,
    start: object = None,
    goal: object = None,
    wall: object = None,
    encoding: str | None = None,
) -> Maze:
    """Read a maze from a file. Its content tells the format, whatever its name.

    >>> _ = Path("tiny.txt").write_text("S.#\\n#.G")
    >>> load("tiny.txt")
    <Maze 2x3, start (0, 0), goal (1, 2)>
    """
    data = read_file(path)
    try:
        return parse(data, start=start, goal=goal, wall=wall, encoding=encoding)
    except MazeError as error:
        raise MazeError(f"{path}: {error}") from None


def save(maze: Any, path: PathLike) -> None:
    """Write a maze that `load` reads back: as numbers for a `.csv`, and otherwise as text.

    >>> save(Maze([[0, 0], [1, 0]]), "tiny.csv")
    >>> print(Path("tiny.csv").read_text(), end="")
    S,0
    1,G
    """
    is_editor = hasattr(maze, "undo")  # importing Editor would load the widgets
    maze = require_maze(maze.maze if is_editor else maze)
    suffix = as_path(path).suffix.lower()
    if suffix in (".png", ".jpg", ".svg", ".pdf", ".gif", ".html", ".xlsx", ".ipynb"):
        raise MazeError(f"save writes text or CSV, not {suffix}. For a picture, use export.")
    text = str(maze)
    if suffix == ".csv":
        text = "\n".join(map(",".join, text.replace("#", "1").replace(".", "0").split("\n")))
    write_text(path, text + "\n")


def as_path(path: PathLike) -> Path:
    """Return a file's name as a Path, or raise MazeError if it is something else."""
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise MazeError(f"Expected the name of a file, such as 'maze.txt', not {path!r:.60}.")
    if "\n" in str(path):
        raise MazeError("This is several lines of text, not a file's name. Use parse(text).")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~draft.txt")


def read_file(path: PathLike) -> bytes:
    """Return a file's bytes, or raise a MazeError that names the cause."""
    file = as_path(path)
    try:
        if file.is_dir():
            raise MazeError(f"{path} is a folder. Name a file inside it.")
        size = file.stat().st_size
        check_length(size)
        with file.open("rb") as stream:
            return stream.read(size or MAX_BYTES + 1)  # a pipe has no size
    except FileNotFoundError:
        folder = file.absolute().parent
        raise MazeError(f"There is no file {path}: it was not found in {folder}.") from None
    except OSError as error:
        raise MazeError(f"Cannot read {path}: {error.strerror}.") from None


def write_text(path: PathLike, text: str) -> None:
    """Write a file in UTF-8. If that fails, the file is left as it was."""
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path to write to, which replaces the file when the block succeeds."""
    file = as_path(path).resolve()
    draft = file.parent / f".draft-{secrets.token_hex(4)}{file.suffix}"
    try:
        if file.exists() and not file.is_file():
            raise MazeError(f"Cannot write {path}: it is a folder or a device, not a file.")
        if file.exists() and not (os.access(file, os.W_OK) and file.stat().st_mode & ANY_WRITER):
            raise MazeError(f"Cannot write {path}: it is read-only. Choose another name.")
        if not file.parent.is_dir():
            raise MazeError(f"Cannot write {path}: there is no folder {file.parent}.")
        try:
            yield draft
            if file.exists():
                shutil.copymode(file, draft)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise MazeError(f"Cannot write {path}: {error.strerror or error}.") from None
