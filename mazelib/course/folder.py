"""A course folder: nbgrader's own layout, and `course.json` with the key."""

import json
import re
import secrets
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from ..formats.files import read_file, write_text
from ..maze import MazeError
from .roster import Student

FORMAT = 1
SAMPLE_KEY = "sample-key"  # what the sources hold in place of a course's own


def init(folder: Path, key: str | None, students: list[Student]) -> list[str]:
    """Make a course in a new or empty folder, and give the names of its assignments."""
    from nbgrader.api import Gradebook

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise MazeError(f"{folder} exists and is not empty. Name a new folder for the course.")
    key = secrets.token_hex(4) if key is None else key
    if not re.fullmatch(r"[\w.-]+", key):
        raise MazeError(f"The key {key!r} may have only letters, digits, '.', '_' and '-'.")
    sources = _sources()
    for source in sources:
        copy = folder / "source" / source.stem / source.name
        copy.parent.mkdir(parents=True)
        write_text(copy, source.read_text(encoding="utf-8").replace(SAMPLE_KEY, key))
    (folder / "exchange").mkdir()
    config = files(__package__).joinpath("templates", "nbgrader_config.txt")
    write_text(folder / "nbgrader_config.py", config.read_text(encoding="utf-8"))
    write_text(folder / "course.json", json.dumps({"format": FORMAT, "key": key}) + "\n")
    with Gradebook(database(folder), "mazes") as gradebook:
        for student in students:
            gradebook.add_student(student.id, last_name=student.name)
    return [source.stem for source in sources]


def read_key(folder: Path) -> str:
    """The course's key, or an error if the folder is no course."""
    if not (folder / "course.json").is_file():
        raise MazeError(f"{folder.absolute()} is not a course. Make one with: mazelib course init")
    try:
        settings = json.loads(read_file(folder / "course.json"))
        version, key = settings["format"], str(settings["key"])
    except (ValueError, KeyError, TypeError):
        raise MazeError(
            f"{folder / 'course.json'} is damaged: it needs a format and a key."
        ) from None
    if version != FORMAT:
        raise MazeError(f"{folder} has format {version}, from a later mazelib. Upgrade mazelib.")
    return key


def database(folder: Path) -> str:
    """The address of the course's gradebook."""
    return f"sqlite:///{folder.absolute() / 'gradebook.db'}"


def write_page(path: Path, template: str, **facts: Any) -> None:
    """Fill in a template, in which every name stays text."""
    templates = Environment(loader=PackageLoader("mazelib.course"), autoescape=True)
    write_text(path, templates.get_template(template).render(**facts))


def _sources() -> list[Path]:
    for checkout in [Path(__file__).parents[2], Path.cwd()]:
        if sources := sorted((checkout / "notebooks" / "assignments").glob("*.ipynb")):
            return sources
    raise MazeError(
        "The assignments hold solutions, so they are not installed with the library. "
        "Run this command in a checkout of the repository."
    )
